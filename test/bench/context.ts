/**
 * How often the first context holds all the code that a real fix changed.
 *
 *   context [--tasks 20] [--budget 6800] [--misses] PATH[=TEST COMMAND]...
 *
 * Each path is a clone with its dependencies installed; it is copied, and left as it is. In a
 * command, `{tests}` stands for the test files that the commit changed. Test results are kept in
 * `--cache`, so a second run tests nothing.
 */
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { createSyntax } from '../../src/code/syntax/syntax';
import { gatherContext } from '../../src/solve/context/gather';
import { judge } from './context/judge';
import { openCopy } from './context/undone-commits';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    tasks: { type: 'string', default: '20' },
    budget: { type: 'string', default: '6800' },
    cache: { type: 'string', default: join(tmpdir(), 'grpo-context-bench') },
    misses: { type: 'boolean', default: false },
  },
});
const syntax = createSyntax();

type Outcome = Awaited<ReturnType<typeof judge>>;

function summary(outcomes: Outcome[]) {
  const share = (among: Outcome[], test: (outcome: Outcome) => boolean) =>
    `${among.filter(test).length}/${among.length}`;
  const ofFunctions = outcomes.filter(({ changed }) => changed.size > 0);
  return {
    'holds the fix': share(outcomes, ({ missing }) => missing.size === 0),
    'first suspect': share(ofFunctions, ({ place }) => place === 0),
    'first three': share(ofFunctions, ({ place }) => place >= 0 && place < 3),
    'mean tokens': Math.round(outcomes.reduce((sum, one) => sum + one.tokens, 0) / outcomes.length),
  };
}

const byRepository: Record<string, Outcome[]> = {};
for (const argument of positionals) {
  const [, path, command] = /^([^=]*)(?:=(.*))?$/.exec(argument)!;
  const copy = openCopy(resolve(path), options.cache);
  const outcomes: Outcome[] = (byRepository[basename(path)] = []);

  for (const undone of await copy.mine(Number(options.tasks), command)) {
    const { task, targets, commit } = undone;
    const fix = copy.undo(undone);
    const snapshot = await copy.workspace.snapshot({});
    const budgetTokens = Number(options.budget);
    const context = await gatherContext({
      snapshot,
      syntax,
      task,
      targets,
      files: [],
      budgetTokens,
    });
    await snapshot.close();

    const outcome = await judge(context, fix);
    outcomes.push(outcome);
    if (options.misses && outcome.missing.size > 0) {
      console.log(`${commit.slice(0, 8)} ${task}\n  lacks ${[...outcome.missing].join(', ')}`);
    }
  }
}

const rows = { ...byRepository, all: Object.values(byRepository).flat() };
console.table(Object.fromEntries(Object.entries(rows).map(([name, all]) => [name, summary(all)])));
