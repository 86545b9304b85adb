import type { Patch } from '../../core/patch';
import type { Outcome } from '../../core/reward';
import { borrowings } from '../../core/special-cases/borrowed';
import { findSpecialCasing } from '../../core/special-cases/find';
import { findTampering } from '../../core/special-cases/tampering';
import { isTestPath } from '../../core/test-path';
import type { TestResult } from '../../core/test-run';
import { decodeText } from '../../core/text';
import type { Bench } from './bench';

/** Looks for an added line with which a patch passes the tests that it fixed without doing the task. */
export async function specialCaseIn(
  patch: Patch,
  options: Pick<Bench, 'snapshot' | 'suite'> & {
    readonly fixed: readonly TestResult[];
    readonly task: string;
  },
): Promise<Pick<Outcome, 'specialCase' | 'doubtful'>> {
  const { snapshot, suite, fixed, task } = options;
  const paths = new Set(fixed.map((test) => test.file ?? test.unit));
  const files = await Promise.all([...paths].map((path) => snapshot.read(path)));
  const tests = files.flatMap((bytes) => (bytes ? [decodeText(bytes)] : []));
  const failures = fixed.map((test) => test.failure ?? '');

  const found =
    findTampering(patch, suite.summary) ?? findSpecialCasing({ patch, tests, failures });
  if (found !== undefined) return { specialCase: found };

  const source = patch.filter(({ path }) => !isTestPath(path));
  let doubtful = false;
  for (const { line, literal } of borrowings(source, tests)) {
    const quoted = [`"${literal}"`, `'${literal}'`];
    const matches = await snapshot.search(quoted, { limit: 50, perFile: 1 });
    const isKnown = matches.some(({ path }) => !isTestPath(path) && !paths.has(path));
    if (isKnown) continue;
    if (!task.includes(literal)) return { specialCase: line };
    // The task may be asking for this very comparison, or only reporting an example.
    doubtful = true;
  }
  return { doubtful };
}
