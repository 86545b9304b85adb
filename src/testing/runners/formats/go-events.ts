import * as z from 'zod';
import { parseIfJson } from '../../../base/json';
import { clip } from '../../../base/text/text';
import type { TestStatus } from '../../test-run';

const eventSchema = z.object({
  Action: z.string(),
  Package: z.string().default(''),
  ImportPath: z.string().default(''),
  Test: z.string().optional(),
  Output: z.string().default(''),
  FailedBuild: z.string().optional(),
});

interface Log {
  status?: TestStatus;
  /** A parallel test that is waiting for its turn. */
  isPaused?: boolean;
  output: string;
}

export interface PackageLog extends Log {
  failedBuild?: string;
  readonly tests: Map<string, Log>;
}

const STATUSES: Readonly<Record<string, TestStatus>> = {
  pass: 'passed',
  fail: 'failed',
  skip: 'skipped',
};

const LOG_LIMIT = 20_000;

export interface GoReader {
  /** By import path. */
  readonly packages: ReadonlyMap<string, PackageLog>;
  /** How many times a package or test has started or ended. */
  readonly progress: () => number;
  readonly buildOutput: (path: string) => string;
  /** The end of what `go test -v` would have printed. */
  readonly output: () => string;
  readonly onLine: (line: string, stream: 'stdout' | 'stderr') => void;
}

/** Reads `go test -json` as it streams. */
export function goReader(): GoReader {
  const packages = new Map<string, PackageLog>();
  const builds = new Map<string, string>();
  let errors = '';
  let printed = '';
  let progress = 0;

  function onLine(line: string, stream: 'stdout' | 'stderr'): void {
    const event = stream === 'stdout' ? parseEvent(line) : undefined;
    printed = keepEnd(printed + (event?.Output ?? `${line}\n`));

    if (!event) {
      errors = clip(`${errors}${line}\n`, LOG_LIMIT);
      // Before Go 1.24, a failed build is announced in plain text.
      const path = /^FAIL\s+(\S+) \[(build|setup) failed\]$/.exec(line)?.[1];
      if (path) Object.assign(logOf(packages, path), { status: 'failed', failedBuild: path });
    } else if (event.Action === 'build-output') {
      const before = builds.get(event.ImportPath) ?? '';
      builds.set(event.ImportPath, clip(before + event.Output, LOG_LIMIT));
    } else if (event.Package) {
      if (event.Action !== 'output') progress += 1;
      record(logOf(packages, event.Package), event);
    }
  }

  return {
    packages,
    onLine,
    progress: () => progress,
    output: () => printed,
    buildOutput: (path) => builds.get(path) ?? errors,
  };
}

function keepEnd(text: string): string {
  return text.length > 4 * LOG_LIMIT ? text.slice(-2 * LOG_LIMIT) : text;
}

function parseEvent(line: string): z.output<typeof eventSchema> | undefined {
  return line.startsWith('{') ? eventSchema.safeParse(parseIfJson(line)).data : undefined;
}

function logOf(packages: Map<string, PackageLog>, path: string): PackageLog {
  const log = packages.get(path) ?? { output: '', tests: new Map() };
  packages.set(path, log);
  return log;
}

function record(owner: PackageLog, event: z.output<typeof eventSchema>): void {
  if (event.Test && event.Action === 'run' && !owner.tests.has(event.Test)) {
    owner.tests.set(event.Test, { output: '' });
  }
  const log = event.Test ? owner.tests.get(event.Test) : owner;
  if (!log) return;

  if (event.Action !== 'output') log.isPaused = event.Action === 'pause';
  owner.failedBuild ??= event.FailedBuild;
  if (!/^\s*(=== |--- )/.test(event.Output))
    log.output = clip(log.output + event.Output, LOG_LIMIT);
  if (log.status !== 'failed') log.status = STATUSES[event.Action] ?? log.status;
}
