import type { Patch } from '../../core/patch';
import { findSpecialCasing } from '../../core/special-cases/find';
import { findTampering } from '../../core/special-cases/tampering';
import type { TestResult } from '../../core/test-run';
import { decodeText } from '../../core/text';
import type { Bench } from './bench';

/** Looks for an added line with which a patch passes the tests that it fixed without doing the task. */
export async function specialCaseIn(
  patch: Patch,
  options: Pick<Bench, 'snapshot' | 'suite'> & {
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
