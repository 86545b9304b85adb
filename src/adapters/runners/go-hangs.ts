/** Finding the Go test that hangs, and failing it once its package has run without it. */
import type { PackageLog } from './formats/go-events';
import type { Hang, Watch } from './hangs';

/** The innermost tests under way, or the package itself when it is busy with none. */
export function runningIn(unit: string, { status, tests }: PackageLog): Hang[] {
  if (status) return [];
  const open = [...tests].filter(([, test]) => !test.status);
  const innermost = open.filter(
    ([name, { isPaused }]) => !isPaused && !open.some(([other]) => other.startsWith(`${name}/`)),
  );
  return innermost.length > 0 ? innermost.map(([test]) => ({ unit, test })) : [{ unit }];
}

/** The log that the package would have, had each skipped test failed. */
export function withHangsFailed(log: PackageLog, unit: string, watch?: Watch): PackageLog {
  const tests = new Map(log.tests);
  for (const { test } of watch?.hangs.filter((hang) => hang.unit === unit) ?? []) {
    if (!test) continue;
    for (const [name, outer] of log.tests) {
      if (test.startsWith(`${name}/`)) tests.set(name, { ...outer, status: 'failed' });
    }
    tests.set(test, { status: 'failed', output: watch?.message ?? '' });
  }
  return { ...log, tests };
}
