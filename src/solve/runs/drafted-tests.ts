import { Fault } from '../../base/fault';
import { carriedTo, type Patch } from '../../base/patch';
import { decode } from '../../base/text/encoding';
import { listSome } from '../../base/text/text';
import { brokenIn, isInFile } from '../../testing/comparison';
import { failureMessage } from '../../testing/failures';
import type { TestResult, TestRun } from '../../testing/test-run';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import { encodeLike } from '../../workspace/snapshot/unsaved';
import { nearestPatch } from './nearest-patch';

export interface TestFile {
  readonly path: string;
  readonly text: string;
  /** The user's version of the file that it adds to. Absent for a new file. */
  readonly before?: string;
}

/** The tests that were drafted for a task, with the user's edits. Each solve of it takes them up. */
export interface KeptDraft {
  /** It stays the same through edits. */
  readonly id: string;
  readonly files: readonly TestFile[];
  readonly approved: boolean;
}

const MALFORMED =
  /\b(?:Indentation|Tab)Error\b|\bSyntaxError\b(?!.*\b[Ee]xport)|\bsyntax error\b|Transform failed/;

/** A name that the test file itself neither defines nor imports. */
const UNBOUND = /\b(?:ReferenceError|NameError)\b/;

/** A package, as opposed to a relative path that the task may be about to create. */
const MISSING_PACKAGE = /(?:Cannot find (?:module|package)|No module named) '(?![./])([^'./]+)'/;

export function asPatch(files: readonly TestFile[]): Patch {
  return files.map(({ path, text, before }) => {
    const original = before === undefined ? undefined : Buffer.from(before);
    return { path, before: original ?? null, after: encodeLike(text, original) };
  });
}

/** With the line endings that they were tested with. */
export function asFiles(patch: Patch): TestFile[] {
  return patch.map(({ path, before, after }) => ({
    path,
    text: decode(after ?? new Uint8Array()),
    ...(before && { before: decode(before) }),
  }));
}

/**
 * The tests that a tree lacks, moved onto what the user has changed in their files since. Those
 * that have been applied are ordinary tests, and the user's version counts.
 */
export async function lackingIn(
  tree: Snapshot,
  tests: readonly TestFile[],
): Promise<{ readonly files: TestFile[]; readonly conflicts: string[] }> {
  const files: TestFile[] = [];
  const conflicts: string[] = [];
  for (const change of asPatch(tests)) {
    const before = (await tree.read(change.path)) ?? null;
    const isApplied = change.before
      ? (await nearestPatch([[], [change]], tree)).patch.length > 0
      : before !== null;
    if (isApplied) continue;

    const after = carriedTo(before, change);
    if (after) files.push(...asFiles([{ ...change, before, after }]));
    else conflicts.push(change.path);
  }
  return { files, conflicts };
}

/** For a draft that needs mending when nobody is there to mend it. */
export function unfitDraft(objection: string): Fault {
  return new Fault(
    'usage',
    `The tests that were drafted for this task cannot judge it now. ${objection}`,
    'Solve it at a terminal to edit them, or pass --redraft.',
  );
}

/** The failing tests of a run that were not failing at baseline. */
export function newFailures(run: TestRun, baseline: readonly TestResult[]): TestResult[] {
  const known = new Set(baseline.filter(({ status }) => status === 'failed').map(({ id }) => id));
  return run.results.filter(({ id, status }) => status === 'failed' && !known.has(id));
}

/** Why a draft does not fail for the right reason, which is that the task is not done yet. */
export function wrongReason(
  run: TestRun,
  options: {
    readonly draft: Patch;
    readonly baseline: readonly TestResult[];
    readonly task: string;
  },
): string | undefined {
  const { draft, baseline, task } = options;
  const failures = newFailures(run, baseline);
  if (failures.length === 0) {
    return run.end === 'complete'
      ? 'No new test failed: either they pass already, or the test command does not pick the file up.'
      : 'The test run did not finish with it.';
  }

  const isOwnFault = ({ failure = '' }: TestResult): boolean => {
    const missing = MISSING_PACKAGE.exec(failure)?.[1];
    return (
      MALFORMED.test(failure) || UNBOUND.test(failure) || (!!missing && !task.includes(missing))
    );
  };
  const faulty = failures.find(isOwnFault);
  if (faulty) return `It fails through a fault of its own: ${failureMessage(faulty.failure ?? '')}`;

  // In a compiled language, a call of what does not exist yet stops its whole package.
  if (failures.some(({ kind }) => kind === 'load')) return undefined;
  const existing = new Set(baseline.map(({ id }) => id));
  const extended = failures.filter((test) => mayBeExtended(test, { draft, baseline }));
  for (const { id } of extended) existing.delete(id);
  const broken = brokenIn(run, baseline).filter((id) => existing.has(id));
  return broken.length > 0 ? `It breaks existing tests: ${listSome(broken)}.` : undefined;
}

/** A draft may add an assertion to an old test, or a row to a table that any test may read. */
function mayBeExtended(
  test: TestResult,
  { draft, baseline }: { readonly draft: Patch; readonly baseline: readonly TestResult[] },
): boolean {
  const isTable = (path: string): boolean => !baseline.some((other) => isInFile(other, path));
  return draft.some(({ path, before }) => before && (isInFile(test, path) || isTable(path)));
}
