/**
 * How often selection picks a right patch, among patches that all pass the visible tests.
 *
 *   selection [--groups 14] [--review] PATH[=TEST COMMAND]...
 *
 * Each path is a clone with its dependencies installed; it is copied, and left as it is. `--review`
 * asks the model that GRPO_MODEL names. Results are kept in `--cache`, so a run can be resumed.
 */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { settingsFromEnvironment } from '../../src/app/compose';
import { mean } from '../../src/base/statistics';
import { decodeBytes, versionedJson } from '../../src/base/store/versioned';
import { createSyntax } from '../../src/code/syntax/syntax';
import { DEFAULT_CONFIG } from '../../src/library/config';
import { createModels } from '../../src/models/connect';
import { profileOf } from '../../src/models/settings';
import { linesIn } from '../../src/solve/scoring/attempt';
import { writeStatement } from '../../src/solve/statement';
import { percent } from '../../src/training/figures';
import { openCopy } from './context/undone-commits';
import { atParent, groupOf, readCommit, signal } from './selection/groups';
import { examine, reviewed, winnerOf } from './selection/steps';
import { openLedger } from './support/ledger';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    groups: { type: 'string', default: '14' },
    review: { type: 'boolean', default: false },
    'request-timeout': { type: 'string', default: '300' },
    cache: { type: 'string', default: join(tmpdir(), 'grpo-selection-bench') },
  },
});
const syntax = createSyntax();

async function examineCommit(copy, commit: string, command?: string) {
  const read = await readCommit(copy, commit, syntax);
  // With fewer, the test runs seldom end in a group.
  if (read.misses.length < 3) return undefined;
  return atParent(copy, { commit, command }, async (testbed) => {
    const group = await groupOf(read, testbed);
    if (!group) return undefined;
    const profile = profileOf({}, 200_000);
    const request = { task: group.task };
    const config = DEFAULT_CONFIG;
    return {
      commit,
      isRight: group.members.map(({ isRight }) => isRight),
      statement: await writeStatement({ request, testbed, syntax, profile, config }),
      ...(await examine(group, testbed)),
    };
  });
}

/** From the newest small commits that give one. */
async function groupsIn(path: string, command?: string) {
  const copy = openCopy(resolve(path), options.cache);
  const groups = [];
  for (const { commit, task } of copy.commits()) {
    if (groups.length === Number(options.groups)) break;
    const file = `${copy.root}-${commit}.json`;
    if (!existsSync(file)) {
      const group = await examineCommit(copy, commit, command);
      writeFileSync(file, versionedJson({ group }));
      console.error(`${group?.finalists.length ?? 0} patches: ${task}`);
    }
    const { group } = decodeBytes(JSON.parse(readFileSync(file, 'utf8')));
    if (group) groups.push(group);
  }
  return groups;
}

async function withReviews(groups) {
  const { cache: cacheFolder, 'request-timeout': timeout } = options;
  const { env } = process;
  const settings = { ...settingsFromEnvironment(env), requestTimeoutSeconds: Number(timeout) };
  const models = await createModels(settings, { cacheFolder, bundleFolder: '', env }).connect({
    signal,
    confirmDownload: async () => false,
    onProgress: () => undefined,
    onNotice: console.error,
  });
  const once = await openLedger(join(cacheFolder, 'reviews.jsonl'));
  const model = models.reflector;
  return Promise.all(
    groups.map(async (group) => ({
      ...group,
      byReview: await once(group.commit, () => reviewed(group.finalists, { ...group, model })),
    })),
  ).finally(() => models.close());
}

/** For each way of choosing, the chance that it picks the right patch of a group. */
function chances({ isRight, finalists, byRivals, byReview }) {
  const sizes = finalists.map(({ attempt }) => linesIn(attempt.patch));
  const ofSize = (size: number) => mean(isRight.filter((_, i) => sizes[i] === size).map(Number));
  const checksAnd = (...steps) => {
    const objections = ({ index, attempt }) => [
      ...attempt.objections,
      ...steps.flatMap((step) => step[index]),
    ];
    return Number(isRight[winnerOf(finalists, objections)]);
  };
  return {
    random: mean(isRight.map(Number)),
    smallest: ofSize(Math.min(...sizes)),
    largest: ofSize(Math.max(...sizes)),
    checks: checksAnd(),
    '+ tests': checksAnd(byRivals),
    ...(byReview && { '+ review': checksAnd(byReview), '+ both': checksAnd(byRivals, byReview) }),
  };
}

function summary(groups) {
  const rows = groups.map(chances);
  const shares = Object.keys(rows[0]).map((way) => [
    way,
    percent(mean(rows.map((row) => row[way]))),
  ]);
  return { groups: groups.length, ...Object.fromEntries(shares) };
}

const table = {};
const all = [];
for (const argument of positionals) {
  const [, path, command] = /^([^=]*)(?:=(.*))?$/.exec(argument)!;
  const mined = await groupsIn(path, command);
  const groups = options.review ? await withReviews(mined) : mined;
  table[basename(path)] = summary(groups);
  all.push(...groups);
}
console.table({ ...table, all: summary(all) });
