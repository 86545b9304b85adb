/**
 * How often a reworded task finds the commit that did it, among episodes seeded from history.
 *
 *   episodes [--cache FOLDER] [--misses] PATH...
 *
 * Each path is a clone of a repository that `episodes/paraphrases.json` names; it is left as it is.
 * A task is asked at its commit's parent, with the context that a solve would gather there. The
 * tasks of the other repositories stand for unrelated ones.
 */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createSyntax } from '../../src/code/syntax/syntax';
import { DEFAULT_CONFIG } from '../../src/library/config';
import { catalogueOf, volumeOf } from '../../src/library/episodes/catalogue';
import { openMemory } from '../../src/library/episodes/memory';
import { seedFromCommits } from '../../src/library/episodes/seed';
import { gatherContext } from '../../src/solve/context/gather';
import { situationIn } from '../../src/solve/guidance';
import { openHistory } from '../../src/workspace/history';
import { openWorkspace } from '../../src/workspace/workspace';
import { git } from '../support/repository';
import PARAPHRASES from './episodes/paraphrases.json';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cache: { type: 'string', default: join(tmpdir(), 'grpo-episodes-bench') },
    misses: { type: 'boolean', default: false },
  },
});
const { signal } = new AbortController();
const config = DEFAULT_CONFIG.episodes;
const syntax = createSyntax();
const now = () => new Date();

async function seededFrom(root: string) {
  const stored = { catalogue: catalogueOf([]), problems: [] };
  const store = {
    load: async () => stored,
    change: async (change) => void (stored.catalogue = catalogueOf([volumeOf(change([]).put)])),
  };
  await seedFromCommits({ history: openHistory({ root }), store, config, now, signal });
  const memory = await openMemory({ store, config, now, onNotice: console.error });
  return { memory, size: stored.catalogue.outlines.length };
}

/** Each task with its context. Gathering is most of the time, so it is done once. */
async function questionsFor(original: string) {
  const name = basename(original);
  const root = join(options.cache, name);
  if (existsSync(`${root}.json`)) return JSON.parse(readFileSync(`${root}.json`, 'utf8'));

  mkdirSync(options.cache, { recursive: true });
  if (!existsSync(root)) git(options.cache, 'clone', '--quiet', original, root);
  const workspace = openWorkspace({ root, cacheFolder: `${root}-slots`, env: process.env });
  const questions = [];

  async function ask(revision: string, tasks: string[], commit?: string) {
    git(root, 'checkout', '--quiet', '--force', '--detach', revision);
    const snapshot = await workspace.snapshot({});
    for (const task of tasks) {
      const budgetTokens = DEFAULT_CONFIG.contextTokens;
      const request = { snapshot, syntax, task, targets: [], files: [], budgetTokens };
      questions.push({ commit, task, context: await gatherContext(request) });
    }
    await snapshot.close();
  }

  for (const [commit, task] of Object.entries<string>(PARAPHRASES[name])) {
    await ask(`${commit}^`, [task], commit);
  }
  const others = Object.entries(PARAPHRASES).filter(([other]) => other !== name);
  await ask(
    git(original, 'rev-parse', 'HEAD').trim(),
    others.flatMap(([, tasks]) => Object.values(tasks).slice(0, 10)),
  );
  writeFileSync(`${root}.json`, JSON.stringify(questions));
  return questions;
}

const rows = {};
for (const root of positionals.map((path) => resolve(path))) {
  const { memory, size } = await seededFrom(root);
  const row = { episodes: size, tasks: 0, found: 0, 'only others': 0, unrelated: 0, shown: 0 };

  for (const { commit, task, context } of await questionsFor(root)) {
    const situation = situationIn({ statement: { task, context }, testbed: { targets: [] } }, '');
    const recalled = await memory.recall(situation, { promoted: [], alreadyShown: [], signal });
    if (!commit) {
      row.unrelated++;
      row.shown += Number(recalled.length > 0);
      continue;
    }
    const isFound = recalled.some(({ episode }) => episode.commit.startsWith(commit));
    row.tasks++;
    row.found += Number(isFound);
    row['only others'] += Number(!isFound && recalled.length > 0);
    if (options.misses && !isFound)
      console.log(
        commit,
        task,
        recalled.map(({ why }) => why),
      );
  }
  rows[basename(root)] = row;
}
console.table(rows);
