/** Makes a group of patches out of a real commit: its own, and near misses that only its tests can tell. */
import { applyPatch, structuredPatch } from 'diff';
import { Fault } from '../../../src/base/fault';
import { layered, patchKey, type Patch } from '../../../src/base/patch';
import { seededRandom, shuffled } from '../../../src/base/random';
import { isTestPath } from '../../../src/base/source-kinds';
import { rewritten } from '../../../src/code/syntax/breaking/function-body';
import type { Syntax } from '../../../src/code/syntax/syntax';
import { DEFAULT_CONFIG } from '../../../src/library/config';
import { takeBaseline } from '../../../src/solve/scoring/baseline';
import type { Testbed } from '../../../src/solve/scoring/testbed';
import { brokenIn, statusesIn } from '../../../src/testing/comparison';
import { openSuite } from '../../../src/testing/suite';
import type { TestResult } from '../../../src/testing/test-run';
import { git } from '../../support/repository';
import type { openCopy } from '../context/undone-commits';

type Copy = ReturnType<typeof openCopy>;

export interface PatchGroup {
  task: string;
  hiddenTests: Patch;
  /** In a seeded order. `passes` holds the hidden tests that the patch turns green. */
  members: { patch: Patch; isRight: boolean; passes: TestResult[] }[];
}

const MOST_WRONG = 3;
const MOST_TRIED = 10;
export const signal = new AbortController().signal;

/** `undefined` where the commit's parent cannot be tested with today's tools. */
export async function atParent<T>(
  copy: Copy,
  { commit, command }: { commit: string; command?: string },
  use: (testbed: Testbed) => Promise<T>,
) {
  git(copy.root, 'checkout', '--quiet', '--force', '--detach', `${commit}^`);
  const snapshot = await copy.workspace.snapshot({});
  try {
    const config = { ...DEFAULT_CONFIG.tests, command, timeoutSeconds: 120 };
    const slots = await copy.workspace.openSlots(snapshot, { ...config, confine: true });
    const suite = await openSuite({ snapshot, slots, config, env: process.env });
    return await use({ snapshot, suite, baseline: await takeBaseline(suite, signal), targets: [] });
  } catch (error) {
    if (!(error instanceof Fault) || error.kind !== 'tests') throw error;
    console.error(error.message);
    return undefined;
  } finally {
    await snapshot.close();
  }
}

/** The commit's source change, its tests, and the near misses that are worth a test run. */
export async function readCommit({ root }: Copy, commit: string, syntax: Syntax) {
  const paths = git(root, 'diff', '--name-only', '--no-renames', `${commit}^`, commit)
    .split('\n')
    .filter(Boolean);
  const at = (revision: string, path: string) =>
    git(root, 'ls-tree', revision, '--', path)
      ? Buffer.from(git(root, 'show', `${revision}:${path}`))
      : null;
  const patchOf = (some: string[]) =>
    some.map((path) => ({ path, before: at(`${commit}^`, path), after: at(commit, path) }));

  const right = patchOf(paths.filter((path) => /\.(py|go|[jt]s)$/.test(path) && !isTestPath(path)));
  const notes = git(root, 'diff', '-U0', `${commit}^`, commit, '--', ':(icase)change*');
  const task = [
    git(root, 'log', '-1', '--format=%B', commit),
    ...(notes.match(/(?<=^\+)[^+\n].*/gm) ?? []),
  ]
    .join('\n')
    .replace(/^[\w-]+-by:.*\n/gim, '')
    .trim();

  const misses: Patch[] = [];
  for (const change of right) {
    for (const text of await nearMisses(change, syntax)) {
      const patch = layered(right, [{ ...change, after: Buffer.from(text) }]);
      misses.push(patch.filter(({ before, after }) => String(before) !== String(after)));
    }
  }
  const distinct = new Map(misses.map((patch) => [patchKey(patch), patch]));
  const worthTrying = [...distinct.values()].filter((patch) => patch.length > 0);
  return {
    task,
    right,
    hiddenTests: patchOf(paths.filter(isTestPath)),
    misses: shuffled(worthTrying, seededRandom(commit)).slice(0, MOST_TRIED),
  };
}

/** The file with one hunk of the change left out, or with one slip in a line that it adds. */
async function nearMisses({ path, before, after }: Patch[number], syntax: Syntax) {
  if (!before || !after) return [];
  const [old, fixed] = [String(before), String(after)];
  const diff = structuredPatch(path, path, old, fixed, '', '', { context: 0 });
  const incomplete = diff.hunks.map((left) =>
    applyPatch(old, { ...diff, hunks: diff.hunks.filter((hunk) => hunk !== left) }),
  );

  const isAdded = (line: number) =>
    diff.hunks.some(({ newStart, newLines }) => line >= newStart && line < newStart + newLines);
  const slipped = (await syntax.bodies(path, fixed))
    .flatMap(({ mutations }) => mutations)
    .filter(({ start }) => isAdded(fixed.slice(0, start).split('\n').length))
    .map((mutation) => rewritten(fixed, mutation));
  return [...incomplete, ...slipped].filter((text) => text !== false);
}

/** `undefined` unless the real patch and at least one wrong one pass all of the parent's tests. */
export async function groupOf(
  { task, right, hiddenTests, misses }: Awaited<ReturnType<typeof readCommit>>,
  { suite, baseline }: Testbed,
): Promise<PatchGroup | undefined> {
  const passesVisible = async (patch: Patch) =>
    brokenIn(await suite.run({ patch, signal }), baseline.run.results).length === 0;
  const passingAmong = async (patch: Patch, only: TestResult[]) => {
    const run = await suite.run({ patch: layered(patch, hiddenTests), only, signal });
    const statuses = statusesIn(run);
    return only.filter(({ id }) => statuses.get(id) === 'passed');
  };

  const whole = await suite.run({ patch: layered(right, hiddenTests), signal });
  const green = whole.results.filter(({ kind, status }) => kind === 'test' && status === 'passed');
  const before = statusesIn(await suite.run({ patch: hiddenTests, signal }));
  const targets = green.filter(({ id }) => before.get(id) !== 'passed');
  if (targets.length === 0) return undefined;

  const wrong: PatchGroup['members'] = [];
  for (const patch of misses) {
    if (wrong.length === MOST_WRONG) break;
    const passes = await passingAmong(patch, targets);
    if (passes.length < targets.length && (await passesVisible(patch))) {
      wrong.push({ patch, isRight: false, passes });
    }
  }
  if (wrong.length === 0 || !(await passesVisible(right))) return undefined;

  const members = [{ patch: right, isRight: true, passes: targets }, ...wrong];
  return { task, hiddenTests, members: shuffled(members, seededRandom(task)) };
}
