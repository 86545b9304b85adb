import { Fault } from '../../base/fault';
import type { Patch } from '../../base/patch';
import { isTestPath } from '../../base/source-kinds';
import { listSome } from '../../base/text/text';
import { brokenIn } from '../../testing/comparison';
import { failureMessage } from '../../testing/failures';
import type { TestResult, TestRun } from '../../testing/test-run';

export interface TestFile {
  readonly path: string;
  readonly text: string;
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
  return files.map(({ path, text }) => ({ path, before: null, after: Buffer.from(text) }));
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

/** Why a draft may not even be run, if so. */
export function misplaced(draft: Patch): string | undefined {
  const stray = draft.find(({ path, before }) => before !== null || !isTestPath(path));
  if (stray)
    return `${stray.path} is not a new test file. Add test files, and change nothing else.`;
  return draft.length === 0 ? 'It adds no file.' : undefined;
}

/** Why a draft does not fail for the right reason, which is that the task is not done yet. */
export function wrongReason(
  run: TestRun,
  { baseline, task }: { readonly baseline: readonly TestResult[]; readonly task: string },
): string | undefined {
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
  const broken = brokenIn(run, baseline).filter((id) => existing.has(id));
  return broken.length > 0 ? `It breaks existing tests: ${listSome(broken)}.` : undefined;
}
