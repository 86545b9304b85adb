import type { FileChange, Patch } from '../../../base/patch';
import { isTestPath } from '../../../base/source-kinds';
import { decodeText } from '../../../base/text/text';
import { align } from '../../../code/edits/lines';
import { languageOf, type Language } from '../../../code/edits/tokens';
import type { TestResult } from '../../../testing/test-run';
import type { Testbed } from '../testbed';
import { findAnswer } from './answers';
import { findConstantBody } from './constant-bodies';
import { rulesIn } from './rules';
import { findSniffing } from './sniffing';
import { findTampering } from './tampering';
import { casesInTests, valuesInFailures } from './test-cases';
import { treeOf } from './tree';

/** Looks for an added line with which a patch passes the tests that it fixed without doing the task. */
export async function specialCaseIn(
  patch: Patch,
  options: Pick<Testbed, 'snapshot' | 'suite'> & {
    readonly fixed: readonly TestResult[];
  },
): Promise<string | undefined> {
  const { snapshot, suite, fixed } = options;
  const paths = new Set(fixed.map((test) => test.file ?? test.unit));
  const files = await Promise.all([...paths].map((path) => snapshot.read(path)));
  const tests = files.flatMap((bytes) => (bytes ? [decodeText(bytes)] : []));
  const failures = fixed.map((test) => test.failure ?? '');

  return findTampering(patch, suite.summary) ?? findSpecialCasing({ patch, tests, failures });
}

interface Tests {
  /** The source text of the test files that hold the fixed tests. */
  readonly tests: readonly string[];
  /** Those tests' failures at baseline. */
  readonly failures: readonly string[];
}

/**
 * The added line with which a patch merely special-cases a test's literal input, if there is one.
 * A flagged patch cannot be solved, so whatever could be an honest edge case passes.
 */
export function findSpecialCasing(options: Tests & { readonly patch: Patch }): string | undefined {
  for (const change of options.patch) {
    const language = languageOf(change.path);
    const found = language && !isTestPath(change.path) && findInFile(change, language, options);
    if (found) return found;
  }
  return undefined;
}

function findInFile(
  change: FileChange,
  language: Language,
  { tests, failures }: Tests,
): string | undefined {
  const [before, after] = [productCode(change.before), productCode(change.after)];
  const lines = after.split('\n');
  const added = addedLines(before.split('\n'), lines);
  if (added.size === 0) return undefined;

  const trees = { before: treeOf(before, language), after: treeOf(after, language) };
  const context = {
    added,
    language,
    cases: tests.flatMap((test) => casesInTests(test, language)),
    reported: valuesInFailures(failures),
  };

  const line =
    findAnswer(rulesIn(trees.after, language), context)?.line ??
    findConstantBody(trees, context) ??
    findSniffing({ before, after, added, language, tests });
  return line === undefined ? undefined : lines[line]?.trim();
}

/** A file's text without Rust's inline tests. */
function productCode(bytes: Uint8Array | null): string {
  const text = bytes ? decodeText(bytes) : '';
  return text.replace(/^#\[cfg\(test\)\]\nmod \w+ \{\n(?:[^]*?^\}|[^]*)/gm, '');
}

/** By index. A line that only moved or was re-indented says nothing new. */
function addedLines(before: readonly string[], after: readonly string[]): Set<number> {
  const trim = (line: string): string => line.trim();
  const steps = align(before.map(trim), after.map(trim));
  const removed = new Set(steps.filter(({ kind }) => kind === 'removed').map(({ text }) => text));

  const present = steps.filter(({ kind }) => kind !== 'removed');
  const isNew = (text: string): boolean => !removed.has(text) || text.startsWith('return ');
  return new Set(
    present.flatMap(({ kind, text }, index) => (kind === 'added' && isNew(text) ? [index] : [])),
  );
}
