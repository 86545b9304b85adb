import { clip } from '../../../base/text/text';
import type { TestStatus } from '../../test-run';

/** One test binary in the output of `cargo test`. */
export interface Binary {
  /** The target's root file, relative to its package. Absent for doctests. */
  readonly source?: string;
  readonly crate: string;
  readonly tests: Map<string, TestStatus>;
  readonly failures: Map<string, string>;
  announced?: number;
  /** On one thread, a test is named before it runs and its line is ended afterwards. */
  unfinished?: string;
  /** Tests whose line holds other output too. What a test's child process prints is not captured. */
  readonly garbled: Set<string>;
  /** The names under the latest heading `failures:`. */
  listedAsFailed?: Set<string>;
  /** Cargo said that it exited with an error. */
  hasFailed?: boolean;
  summarised: boolean;
  /** Its lines contradict each other, so a test may have printed some of them. */
  contradictory: boolean;
  /** Everything that is not a result, for explaining a crash. */
  output: string;
}

const STATUSES: Readonly<Record<string, TestStatus>> = {
  ok: 'passed',
  FAILED: 'failed',
  ignored: 'skipped',
};

const RESULT = /test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (.*)$/;

const LOG_LIMIT = 20_000;

/** Reads the text of Rust's test harness, whose JSON form needs a nightly compiler. */
export function libtestReader(): { binaries: Binary[]; onLine: (line: string) => void } {
  const binaries: Binary[] = [];
  let failing: string | undefined;

  function onLine(line: string): void {
    const heading =
      /^ {5}Running (?:unittests )?(?<source>.+) \(.*[\\/](?<crate>[^\\/]+)-\w+(?:\.exe)?\)$/.exec(
        line,
      ) ?? /^ {3}Doc-tests (?<crate>\S+)$/.exec(line);
    if (heading?.groups && failing === undefined) {
      binaries.push(newBinary(heading.groups.source, heading.groups.crate ?? ''));
      return;
    }
    const binary = binaries.at(-1);
    if (!binary) return;

    // What a failed test printed is replayed under its name, up to the list of failures.
    failing = /^---- (.+) stdout ----$/.exec(line)?.[1] ?? failing;
    if (line === 'failures:') failing = undefined;
    if (failing === undefined) return readResult(binary, line);

    const before = binary.failures.get(failing);
    binary.failures.set(failing, before === undefined ? '' : clip(`${before}${line}\n`, LOG_LIMIT));
  }
  return { binaries, onLine };
}

function newBinary(source: string | undefined, crate: string): Binary {
  return {
    source: source?.replaceAll('\\', '/'),
    crate,
    tests: new Map(),
    failures: new Map(),
    garbled: new Set(),
    summarised: false,
    contradictory: false,
    output: '',
  };
}

function readResult(binary: Binary, line: string): void {
  const announced = /^running (\d+) tests?$/.exec(line);
  const result = RESULT.exec(line);
  const status = STATUSES[/^ignored|^(ok|FAILED)$/.exec(result?.[2] ?? '')?.[0] ?? ''];
  const summary = /^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored/.exec(line);

  if (announced) {
    // Doctests come in two batches from the 2024 edition on.
    binary.announced = (binary.announced ?? 0) + Number(announced[1]);
    binary.summarised = false;
  } else if (result?.[1] && result.index === 0 && status) {
    if (binary.tests.has(result[1])) binary.contradictory = true;
    binary.tests.set(result[1], status);
    binary.unfinished = undefined;
  } else if (summary) {
    if (binary.summarised) binary.contradictory = true;
    binary.summarised = true;
    settleGarbled(binary);
    if (binary.source) checkTotals(binary, Number(summary[1]), Number(summary[2]));
  } else {
    readOther(binary, line, result?.[1]);
  }
}

/** `name` is that of a test which the line speaks of without giving a clean result. */
function readOther(binary: Binary, line: string, name: string | undefined): void {
  if (name) binary.garbled.add(name);
  if (name && line.startsWith('test ')) binary.unfinished = name;

  if (line === 'failures:') binary.listedAsFailed = new Set();
  if (line.startsWith('    ')) binary.listedAsFailed?.add(line.slice(4));
  if (/^error: test failed, to rerun pass /.test(line)) binary.hasFailed = true;
  binary.output = clip(`${binary.output}${line}\n`, LOG_LIMIT);
}

/** If they are just as many as are missing, the list of failures tells how they went. */
function settleGarbled({ garbled, tests, announced = 0, listedAsFailed }: Binary): void {
  const open = [...garbled].filter((name) => !tests.has(name));
  if (tests.size + open.length !== announced) return;
  for (const name of open) tests.set(name, listedAsFailed?.has(name) ? 'failed' : 'passed');
}

function checkTotals(binary: Binary, passed: number, failed: number): void {
  const counted = (status: TestStatus): number =>
    [...binary.tests.values()].filter((other) => other === status).length;
  if (counted('passed') > passed || counted('failed') > failed) binary.contradictory = true;
}
