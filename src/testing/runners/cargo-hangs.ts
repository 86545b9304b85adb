/** Finding the Rust test that hangs, and running the others without it. */
import type { Activity, Watch } from '../hangs';
import { operands } from '../shell';
import type { Call } from '../step';
import type { Binary } from './formats/libtest';

const VALUED = [
  ...['-p', '--package', '--exclude', '-F', '--features', '--test', '--bin', '--manifest-path'],
  ...['--target', '--profile', '-j', '--jobs', '--color', '--test-threads', '--skip'],
];

function unitOf({ crate, source = '' }: Binary): string {
  return `${crate} ${source}`;
}

/** A doctest cannot be skipped by name, so one that hangs is left to the time limit. */
export function activityOf(binaries: readonly Binary[]): Activity {
  return {
    progress: () => binaries.reduce((sum, { tests }) => sum + 1 + tests.size, 0),
    running: () =>
      binaries
        .slice(-1)
        .filter(({ source, announced, summarised }) => source && announced && !summarised)
        .map((binary) => ({ unit: unitOf(binary), test: binary.unfinished })),
  };
}

/** Arguments for the test binaries. `--exact` would also change what the user's own filter means. */
export function skipping(call: Call, watch?: Watch): string[] {
  const skips = watch?.hangs.flatMap(({ test }) => (test ? ['--skip', test] : [])) ?? [];
  const hasFilter = operands(call.args, VALUED).length > 0;
  return skips.length === 0 || hasFilter ? skips : [...skips, '--exact'];
}

/** The binary as it would have reported, had each skipped test failed. */
export function withHangsFailed(binary: Binary, watch?: Watch): Binary {
  const own = watch?.hangs.filter(({ unit }) => unit === unitOf(binary)) ?? [];
  const names = own.flatMap(({ test }) => test ?? []);
  if (!watch || names.length === 0) return binary;
  return {
    ...binary,
    announced: (binary.announced ?? 0) + names.length,
    tests: new Map([...binary.tests, ...names.map((name) => [name, 'failed'] as const)]),
    failures: new Map([...binary.failures, ...names.map((name) => [name, watch.message] as const)]),
  };
}
