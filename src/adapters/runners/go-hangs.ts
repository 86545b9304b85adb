/** Finding the Go test that hangs, and running its package without it. */
import { join } from 'node:path';
import { groupBy } from '../../core/collections';
import { escapeRegExp } from '../../core/text';
import type { PackageLog } from './formats/go-events';
import type { Hang, Watch } from './hangs';
import { quote } from './plan/shell';

/** The innermost tests under way, or the package itself when it is busy with none. */
export function runningIn(unit: string, { status, tests }: PackageLog): Hang[] {
  if (status) return [];
  const open = [...tests].filter(([, test]) => !test.status);
  const innermost = open.filter(
    ([name, { isPaused }]) => !isPaused && !open.some(([other]) => other.startsWith(`${name}/`)),
  );
  return innermost.length > 0 ? innermost.map(([test]) => ({ unit, test })) : [{ unit }];
}

/** Shell lines for the script that starts each test binary in the folder of its package. */
export function skipLines({ hangs, message }: Watch, root: string): string[] {
  return [...groupBy(hangs, ({ unit }) => unit)].map(([unit, own]) => {
    const patterns = own.flatMap(({ test }) => (test ? [patternOf(test)] : []));
    const action =
      patterns.length < own.length
        ? `echo ${quote(message)}; exit 1`
        : `set -- "$@" ${quote(`-test.skip=${patterns.join('|')}`)}`;
    return `if [ . -ef ${quote(join(root, unit))} ]; then ${action}; fi`;
  });
}

function patternOf(test: string): string {
  return test
    .split('/')
    .map((name) => `^${escapeRegExp(name)}$`)
    .join('/');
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
