import { clip } from '../../base/text/text';
import { folderHolds, inFolder, type Project } from '../project';
import { changeCall, type Entry, type LaunchContext, type Report, type Runner } from '../runner';
import type { Call } from '../step';
import { activityOf, skipping, withHangsFailed } from './cargo-hangs';
import { compileFailures, cratesOf, moduleFile, type Crate } from './crates';
import { libtestReader, type Binary } from './formats/libtest';

const CHANGES_OUTPUT = {
  flags: [
    ...['-q', '--quiet', '-v', '-vv', '--verbose', '--no-fail-fast'],
    ...['--nocapture', '--no-capture', '--show-output'],
  ],
  valued: ['--color', '--message-format'],
};

const DOCTEST = /^(?<file>.+?) - (?<item>.*?) ?\(line (?<line>\d+)\)$/;

export const cargo: Runner = {
  name: 'cargo',
  label: 'cargo test',
  mention: /(\bcargo|\$[({]CARGO[)}])( \+\S+)? test\b/,
  needsArguments: true,
  wordsToStart: ({ program, args }) => {
    const position = args.findIndex((word) => !/^[+-]/.test(word));
    return program === 'cargo' && args[position] === 'test' && position + 2;
  },
  oneTest({ names: [name = ''] }, call = { program: 'cargo test', args: [] }) {
    if (!/^[\w:]+$/.test(name)) return undefined;
    const dashes = call.args.some(({ value }) => value === '--') ? [] : ['--'];
    return changeCall(call, { after: [...dashes, '--exact', name] });
  },

  async launch({ project, step, only, watch }) {
    const crates = await cratesOf(project);
    const { binaries, onLine } = libtestReader();
    let compiler = '';

    return {
      // Cargo names each binary on one stream and the binary reports on the other.
      line: `(${step.call ? directLine(step.call, { only, watch }) : step.line}) 2>&1`,
      env: { RUST_BACKTRACE: '0', ...(watch && { RUST_TEST_THREADS: '1' }) },
      activity: step.call && activityOf(binaries),
      onLine(line) {
        if (binaries.length === 0) compiler = clip(`${compiler}${line}\n`, 200_000);
        onLine(line);
      },
      read: () =>
        binaries.length === 0
          ? compileFailures(compiler, crates)
          : report(
              project,
              step.folder,
              binaries.map((binary) => withHangsFailed(binary, watch)),
              crates,
            ),
    };
  },
};

function directLine(call: Call, { only, watch }: Pick<LaunchContext, 'only' | 'watch'>): string {
  // A doctest's real name holds its line number, which any edit may change.
  const canNarrow = only && only.length <= 100 && only.every(({ name }) => /^[\w:]+$/.test(name));
  const hasDashes = call.args.some(({ value }) => value === '--');
  const isTests = only?.every(({ kind }) => kind === 'test');
  const names = canNarrow && isTests ? only.map(({ name }) => name) : [];
  const filters = [...names, ...skipping(call, watch)];
  const after = filters.length > 0 && !hasDashes ? ['--', ...filters] : filters;
  return changeCall(call, { remove: CHANGES_OUTPUT, before: ['--no-fail-fast'], after });
}

function report(
  project: Project,
  start: string,
  binaries: readonly Binary[],
  crates: readonly Crate[],
): Report {
  const seen = new Set<string>();
  let unit = start;

  const entries = binaries.flatMap((binary) => {
    unit = ownerOf(project, binary, { crates, seen, previous: unit, start });
    seen.add(inFolder(unit, binary.source ?? ''));
    if (!binary.source) return doctestsOf(project, binary, unit);
    const lacksHarness = crates.some((crate) => crate.folder === unit && crate.lacksHarness);
    const isPlain = lacksHarness && binary.announced === undefined;
    return isPlain ? [programOf(binary, unit)] : testsOf(project, binary, unit);
  });
  return { complete: binaries.every(isWhole), entries };
}

/** A target with no harness announces nothing. */
function isWhole({ announced, summarised, contradictory, tests }: Binary): boolean {
  return announced === undefined || (summarised && !contradictory && tests.size === announced);
}

/** Cargo names a binary's source but not its package. It runs the packages one after another. */
function ownerOf(
  project: Project,
  { source, crate }: Binary,
  known: { crates: readonly Crate[]; seen: ReadonlySet<string>; previous: string; start: string },
): string {
  const holders = known.crates.filter(({ folder }) => {
    const path = inFolder(folder, source ?? 'Cargo.toml');
    return project.has(path) && !known.seen.has(path);
  });
  const isLibrary = !source || source.startsWith('src/');
  const owner =
    holders.find(({ names }) => isLibrary && names.includes(crate)) ??
    holders.find(({ folder }) => folder === known.previous) ??
    holders.find(({ folder }) => folderHolds(known.start, folder));
  return owner?.folder ?? known.previous;
}

function testsOf(project: Project, binary: Binary, unit: string): Entry[] {
  const root = inFolder(unit, binary.source ?? '');
  const stopped = `The test binary did not report all of its tests.\n${binary.output}`;

  return [...binary.tests].map(([name, status]): Entry => {
    const file = moduleFile(project, root, name);
    const failure = binary.failures.get(name) ?? stopped;
    const isDoubtful = status === 'passed' && !isWhole(binary);
    return { kind: 'test', name, unit, file, status: isDoubtful ? 'failed' : status, failure };
  });
}

/** It needs a result of its own, since Cargo's exit code tells nothing while any other test fails. */
function programOf({ source = '', hasFailed, output }: Binary, unit: string): Entry {
  const status = hasFailed ? 'failed' : 'passed';
  const file = inFolder(unit, source);
  return {
    kind: 'test',
    name: 'the whole program',
    unit,
    file,
    status,
    failure: output,
    isUncounted: true,
  };
}

function doctestsOf(project: Project, binary: Binary, unit: string): Entry[] {
  const doctests = [...binary.tests].map(([title, status]) => {
    const { file = '', item = title, line = '0' } = DOCTEST.exec(title)?.groups ?? {};
    return { title, status, item, line: Number(line), path: file.replaceAll('\\', '/') };
  });

  return doctests
    .sort((a, b) => a.line - b.line)
    .map(({ title, status, item, path }) => ({
      kind: 'test',
      name: `doctest ${item}`.trim(),
      unit,
      file: [inFolder(path), inFolder(unit, path)].find((candidate) => project.has(candidate)),
      status: status === 'passed' && !isWhole(binary) ? 'failed' : status,
      failure: binary.failures.get(title),
    }));
}
