import { join, posix } from 'node:path';
import { clip, escapeRegExp } from '../../base/text/text';
import { inFolder } from '../project';
import { callFor, changeCall, loadFailure, unitsOf, type Entry, type Runner } from '../runner';
import { operands } from '../shell';
import { parseJUnit, type JUnitCase } from './formats/junit';
import { isJavaScript } from './node-launch';
import { scratchReport } from './report-files';

const VALUED = [
  ...['-t', '--test-name-pattern', '-r', '--preload', '-c', '--config', '--env-file', '--timeout'],
  ...['--conditions', '--max-concurrency', '--seed', '--path-ignore-patterns'],
];

const CHANGES_RUN = {
  flags: ['--watch', '--coverage', '-u', '--update-snapshots', '--dots', '--only-failures'],
  valued: ['--reporter', '--reporter-outfile', '--coverage-reporter', '--rerun-each'],
};

const UNHANDLED = '(unhandled error)';

/** Statuses come from Bun's JUnit report. Many versions explain a failure only on the console. */
export const bun: Runner = {
  name: 'bun',
  label: 'bun test',
  mention: /\bbun( --bun)? test(?![\w:-])/,
  needsArguments: true,
  wordsToStart: ({ program, args }) => {
    const position = args.findIndex((word) => word !== '--bun');
    return program === 'bun' && args[position] === 'test' && position + 2;
  },
  oneTest({ path, names }, call = { program: 'bun test', args: [] }) {
    if (!isJavaScript(path)) return undefined;
    const after = [`./${path}`, '-t', escapeRegExp(names.join(' '))];
    return callFor(call, { valued: VALUED, after });
  },

  launch({ step, scratch, only }) {
    const { call, folder } = step;
    const printed = consoleReader();
    const files = unitsOf(only ?? []).map((unit) => `./${posix.relative(folder, unit)}`);
    const filters = call && only ? operands(call.args, VALUED) : [];
    const bails = step.source.match(/--bail(?= \d)/g) ?? [];
    const change = {
      remove: {
        flags: [...CHANGES_RUN.flags, '--bail'],
        valued: [...CHANGES_RUN.valued, ...bails],
      },
      after: ['--reporter=junit', `--reporter-outfile=${join(scratch, 'bun.xml')}`, ...files],
    };
    const args = call?.args.filter((word) => !filters.includes(word)) ?? [];

    return Promise.resolve({
      line: call ? changeCall({ ...call, args }, change) : step.line,
      onLine: (line, stream) => stream === 'stderr' && printed.onLine(line),
      activity: { progress: printed.finished, finished: printed.finished, running: () => [] },
      async read() {
        const xml = await scratchReport(scratch, 'bun.xml');
        const tests = (parseJUnit(xml) ?? []).filter(({ name }) => name !== UNHANDLED);
        const unloaded = [...printed.errors].filter(
          ([file]) => !tests.some((test) => test.file === file),
        );
        const entries = [
          ...unloaded.map(([path, failure]) => {
            const file = inFolder(folder, path);
            return { ...loadFailure(file, failure), file };
          }),
          ...tests.map((test) => entryOf(test, folder, printed.failures)),
        ];
        // With no test to report, Bun writes no file.
        const complete = printed.hasEnded() && (tests.length > 0 || printed.finished() === 0);
        return { complete, entries, hasStrayError: printed.errors.size > unloaded.length };
      },
    });
  },
};

function entryOf(test: JUnitCase, folder: string, failures: ReadonlyMap<string, string>): Entry {
  const name = [...groupsOf(test), test.name].join(' > ');
  const file = inFolder(folder, test.file ?? '.');
  const failure = failures.get(`${test.file} > ${name}`) || test.failure;
  return { kind: 'test', name, unit: file, file, status: test.status, failure };
}

/** Early versions nest no suites. They list the groups innermost first, and escape them twice. */
function groupsOf({ suites: [, ...nested], className }: JUnitCase): readonly string[] {
  if (nested.length > 0 || className === '') return nested;
  const entities = { lt: '<', gt: '>', quot: '"', apos: "'", amp: '&' };
  const unescaped = (text: string): string =>
    text.replace(/&(lt|gt|quot|apos|amp);/g, (_, name: keyof typeof entities) => entities[name]);
  return className.split(' &gt; ').map(unescaped).reverse();
}

/** Bun prints a file's name, and then each failure's explanation before its result. */
function consoleReader(): {
  readonly onLine: (line: string) => void;
  /** By file and name. */
  readonly failures: ReadonlyMap<string, string>;
  /** What went wrong outside any test, by file. */
  readonly errors: ReadonlyMap<string, string>;
  readonly finished: () => number;
  readonly hasEnded: () => boolean;
} {
  const failures = new Map<string, string>();
  const errors = new Map<string, string>();
  let [file, text, finished, hasEnded] = ['', '', 0, false];

  function onLine(line: string): void {
    // It follows the result that it explains, and the report says the same.
    if (line.startsWith('  ^ this test timed out')) return;

    const heading = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/.exec(line)?.[1];
    const result = /^\((pass|fail|skip|todo)\) (.*?)(?: \[[\d.]+m?s\])?$/.exec(line);
    const error = /# Unhandled error between tests\n-+\n(.*)\n-{9,}\n$/s.exec(`${text}${line}\n`);
    hasEnded ||= /^Ran \d+ tests? across /.test(line);

    if (result?.[1] === 'fail' && text.trim()) failures.set(`${file} > ${result[2]}`, text);
    if (result) finished += 1;
    if (error?.[1] && !errors.has(file)) errors.set(file, error[1]);
    file = heading ?? file;
    text = heading || result || error ? '' : clip(`${text}${line}\n`, 20_000);
  }
  return { onLine, failures, errors, finished: () => finished, hasEnded: () => hasEnded };
}
