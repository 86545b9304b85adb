import { clip } from '../../base/text/text';
import { inFolder, type Project } from '../project';
import { changeCall, writeScratch, type Entry, type Runner } from '../runner';
import { optionValues, wordsOf } from '../shell';
import type { Call } from '../step';
import { compileFailures, cratesOf, moduleFile, type Crate } from './crates';
import { parseJUnit, type JUnitCase } from './formats/junit';
import { freshReports } from './report-files';

/** A project that names the report itself overrules us, but keeps it in this folder too. */
const REPORTS = '**/target/nextest/**/*.xml';

const CHANGES_RUN = {
  flags: ['--fail-fast', '--ff', '--no-fail-fast', '--nff', '--no-capture', '--nocapture'],
  valued: ['--max-fail', '--retries', '--color', '--status-level'],
};

const FILTERSET = ['-E', '--filterset', '--filter-expr'];

export const nextest: Runner = {
  name: 'nextest',
  label: 'cargo-nextest',
  mention: /(\bcargo|\$[({]CARGO[)}])( \+\S+)? nextest r(un)?\b/,
  needsArguments: true,
  wordsToStart: ({ program, args }) => {
    const position = args.findIndex((word) => !/^[+-]/.test(word));
    const runs = args[position] === 'nextest' && /^r(un)?$/.test(args[position + 1] ?? '');
    return program === 'cargo' && runs && position + 3;
  },
  oneTest: ({ names }, call = { program: 'cargo nextest run', args: wordsOf(['--workspace']) }) =>
    changeCall(call, { remove: { valued: FILTERSET }, before: filterFor(names) }),

  async launch(context) {
    const { project, step, scratch, only } = context;
    const { call } = step;
    const crates = await cratesOf(project);
    const readReports = await freshReports({ ...context, step: { ...step, folder: '.' } }, REPORTS);
    const settings = await writeScratch(scratch, 'nextest.toml', settingsFor(call));

    // Filtersets add up, so ours would widen the user's.
    const canNarrow =
      only !== undefined &&
      only.every(({ kind }) => kind === 'test') &&
      only.length <= 100 &&
      optionValues(call?.args ?? [], FILTERSET).length === 0;
    const before = [
      ...['--no-fail-fast', '--retries=0', '--status-level=pass'],
      `--tool-config-file=grpo:${settings}`,
      ...(canNarrow ? filterFor(only.map(({ name }) => name)) : []),
    ];
    let [compiler, finished] = ['', 0];

    return {
      line: call ? changeCall(call, { remove: CHANGES_RUN, before }) : step.line,
      env: { RUST_BACKTRACE: '0' },
      activity: { progress: () => finished, finished: () => finished, running: () => [] },
      onLine(line) {
        if (/^ +(PASS|FAIL|LEAK|TIMEOUT|SIG[A-Z]+) \[/.test(line)) finished += 1;
        if (finished === 0) compiler = clip(`${compiler}${line}\n`, 200_000);
      },
      async read() {
        const reports = (await readReports()).map(({ text }) => parseJUnit(text));
        if (reports.length === 0) return compileFailures(compiler, crates);
        const cases = reports.flatMap((report) => report ?? []);
        return {
          complete: !reports.includes(undefined),
          entries: cases.map((test) => entryOf(test, project, crates)),
        };
      },
    };
  },
};

function settingsFor(call: Call | undefined): string {
  const profiles = new Set(['default', ...optionValues(call?.args ?? [], ['-P', '--profile'])]);
  const section = (profile: string): string =>
    `[profile.${JSON.stringify(profile)}.junit]\npath = "grpo.xml"\nstore-success-output = true\n`;
  return [...profiles].map(section).join('');
}

function filterFor(names: readonly string[]): string[] {
  const isPlain = names.every((name) => /^[\w:]+$/.test(name));
  return isPlain ? ['-E', names.map((name) => `test(=${name})`).join(' | ')] : [];
}

function entryOf(test: JUnitCase, project: Project, crates: readonly Crate[]): Entry {
  const { name, className, output } = test;
  const [owner = '', target] = className.split('::');
  const crate = crates.find(({ names }) => names[0] === owner.replaceAll('-', '_'));
  const unit = crate?.folder ?? '.';
  const root = rootsOf(target)
    .map((path) => inFolder(unit, path))
    .find((path) => project.has(path));

  // Nextest goes by a process's exit code, so code that exits with 0 would pass any test.
  const hasLeftEarly =
    test.status === 'passed' &&
    /^running 1 test$/m.test(output) &&
    !/^test result: ok/m.test(output);
  return {
    kind: 'test',
    name: root ? name : `${className} > ${name}`,
    unit,
    file: root && moduleFile(project, root, name),
    status: hasLeftEarly ? 'failed' : test.status,
    failure: hasLeftEarly ? 'The process exited before the test had ended.' : test.failure,
  };
}

/** Where Cargo looks for a target that nextest calls `bin/tool`, `example/demo` or `integration`. */
function rootsOf(target: string | undefined): string[] {
  if (target === undefined) return ['src/lib.rs'];
  const [name, kind = 'test'] = target.split('/').reverse();
  const folder = { bin: 'src/bin', bench: 'benches' }[kind] ?? `${kind}s`;
  const own = [`${folder}/${name}.rs`, `${folder}/${name}/main.rs`];
  return kind === 'bin' ? [...own, 'src/main.rs'] : own;
}
