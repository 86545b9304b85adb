import { posix } from 'node:path';
import { escapeRegExp } from '../../base/text/text';
import type { Activity, Hang, Watch } from '../hangs';
import { foldersWith, inFolder, type Project } from '../project';
import {
  changeCall,
  loadFailure,
  unitsOf,
  writeScratch,
  type Entry,
  type Report,
  type Runner,
} from '../runner';
import { joinWords, operands } from '../shell';
import type { Call } from '../step';
import type { TestResult } from '../test-run';
import { goReader, type GoReader, type PackageLog } from './formats/go-events';
import { frameScript } from './go-frame';

const VALUED = [
  ...['-run', '-skip', '-count', '-timeout', '-tags', '-p', '-parallel', '-cpu', '-shuffle'],
  ...['-coverprofile', '-covermode', '-coverpkg', '-ldflags', '-gcflags', '-mod', '-vet', '-exec'],
  ...['-bench', '-benchtime'],
];

export const go: Runner = {
  name: 'go',
  label: 'go test',
  mention: /(\bgo|\$[({]GO\w*[)}])( -C \S+)? test\b/,
  wordsToStart: ({ program, args }) => {
    const position = args[0] === '-C' ? 2 : 0;
    return program === 'go' && args[position] === 'test' && position + 2;
  },
  oneTest({ path, names: [name = ''] }, call = { program: 'go test', args: [] }) {
    const isGo = /^(Test|Example|Fuzz)/.test(name) && !posix.extname(path);
    if (!isGo || / --?C[ =]/.test(withFolderFirst(call).program)) return undefined;
    const args = call.args.filter((word) => !operands(call.args, VALUED).includes(word));
    const after = ['-run', `^${functionOf(name)}$`, path === '.' ? path : `./${path}`];
    return changeCall({ ...call, args }, { after });
  },

  async launch({ project, step, env, only, scratch, slot, watch }) {
    const options = ['-json', '-count=1'];
    const canFrame = process.platform !== 'win32' && !/-exec\b/.test(step.source);
    const frame = frameScript(slot.visibleRoot, watch);
    const exec = canFrame ? [`-exec=sh "${await writeScratch(scratch, 'frame.sh', frame)}"`] : [];
    const flags = [env.GOFLAGS ?? '', ...options, ...exec.map((flag) => `'${flag}'`)].join(' ');
    const reader = goReader();

    return {
      line: step.call
        ? directLine(withFolderFirst(step.call), {
            folder: step.folder,
            options: [...options, ...exec],
            only,
          })
        : step.line,
      env: step.call ? undefined : { GOFLAGS: flags.trim() },
      onLine: reader.onLine,
      output: reader.output,
      read: () => report(project, reader, watch),
      activity: canFrame ? activityOf(project, reader) : undefined,
    };
  },
};

/** Go refuses `-C` anywhere but first, so it counts as part of the program. */
function withFolderFirst(call: Call): Call {
  const [first] = call.args;
  if (!first || !/^--?C(=|$)/.test(first.value)) return call;
  const length = first.value.includes('=') ? 1 : 2;
  const program = `${call.program} ${joinWords(call.args.slice(0, length))}`;
  return { program, args: call.args.slice(length) };
}

function directLine(
  call: Call,
  { folder, options, only }: { folder: string; options: string[]; only?: readonly TestResult[] },
): string {
  const before = [...options];
  const remove = { flags: ['-failfast', '-json'], valued: ['-count'] };
  const hasOwnFilter = call.args.some(({ value }) => /^--?(run|args)\b/.test(value));
  const movesFolder = / --?C[ =]/.test(call.program);
  if (!only || hasOwnFilter || movesFolder) return changeCall(call, { remove, before });

  if (only.every(({ kind }) => kind === 'test')) {
    const names = new Set(only.map(({ name }) => escapeRegExp(functionOf(name))));
    if (names.size <= 100) before.push(`-run=^(${[...names].join('|')})$`);
  }
  const patterns = operands(call.args, VALUED);
  const args = call.args.filter((word) => !patterns.includes(word));
  const after = unitsOf(only).map((unit) => `./${posix.relative(folder, unit)}`);
  return changeCall({ ...call, args }, { remove, before, after });
}

function activityOf(project: Project, { packages, progress }: GoReader): Activity {
  const running = async (): Promise<Hang[]> => {
    const each = [...packages].map(async ([path, log]) =>
      runningIn(await folderOf(project, path), log),
    );
    return (await Promise.all(each)).flat();
  };
  return { progress, running };
}

async function report(
  project: Project,
  { packages, buildOutput }: GoReader,
  watch?: Watch,
): Promise<Report> {
  const entries: Entry[] = [];
  let complete = packages.size > 0;

  for (const [path, logged] of [...packages].sort(([a], [b]) => a.localeCompare(b))) {
    const unit = await folderOf(project, path);
    const log = withHangsFailed(logged, unit, watch);
    const files = await testFiles(project, unit);
    const tests = [...log.tests].filter(([name]) => !isMeantToFail(name, log));
    const failedTests = tests.filter(([, test]) => (test.status ?? 'failed') === 'failed');

    // The test binary says `PASS` last; one that exits early with 0 is also called a pass by Go.
    const leftEarly = log.status === 'passed' && tests.length > 0 && !/^PASS$/m.test(log.output);
    const failedOutside = log.status === 'failed' && failedTests.length === 0;
    if (!log.status || leftEarly) complete = false;

    if (log.failedBuild) {
      entries.push(loadFailure(unit, buildOutput(log.failedBuild)));
    } else if (tests.length === 0 && failedOutside) {
      entries.push(loadFailure(unit, log.output));
    }
    for (const [name, test] of tests) {
      const isSpoiled = (leftEarly || failedOutside) && test.status === 'passed';
      const parent = log.tests.get(functionOf(name));
      const panic = parent !== test && /^panic: /m.test(parent?.output ?? '') ? parent?.output : '';
      const children = failedTests.filter(([other]) => other.startsWith(`${name}/`));
      const failure = [test.output, panic, ...children.map(([, child]) => child.output)].join('');
      entries.push({
        kind: 'test',
        name,
        unit,
        file: files.get(functionOf(name)),
        status: isSpoiled ? 'failed' : (test.status ?? 'failed'),
        failure: isSpoiled || !test.status ? failure + log.output : failure,
        base: unit,
      });
    }
  }
  return { complete: complete && entries.length > 0, entries };
}

/** A test of testing code runs tests that fail, through `testing.RunTests`, and itself passes. */
function isMeantToFail(name: string, { tests }: PackageLog): boolean {
  return tests.get(name)?.status === 'failed' && tests.get(functionOf(name))?.status === 'passed';
}

/** `TestCart` for its subtest `TestCart/empty`. */
function functionOf(test: string): string {
  return test.split('/')[0] ?? '';
}

async function folderOf(project: Project, importPath: string): Promise<string> {
  const modules = await Promise.all(
    foldersWith(project, 'go.mod').map(async (folder) => {
      const text = await project.text(inFolder(folder, 'go.mod'));
      return { folder, path: /^module\s+"?([^\s"]+)/m.exec(text)?.[1] ?? '' };
    }),
  );
  const [owner] = modules
    .filter(({ path }) => `${importPath}/`.startsWith(`${path}/`))
    .sort((a, b) => b.path.length - a.path.length);
  return inFolder(owner?.folder ?? '.', importPath.slice(owner?.path.length));
}

/** The file of each test function in a package, which Go's report does not give. */
async function testFiles(project: Project, unit: string): Promise<Map<string, string>> {
  const paths = project.files.filter(
    (path) => path.endsWith('_test.go') && posix.dirname(path) === unit,
  );
  const files = new Map<string, string>();
  for (const path of paths) {
    const declarations = (await project.text(path)).matchAll(
      /^func ((?:Test|Example|Fuzz)[^\s(]*)/gm,
    );
    for (const [, name = ''] of declarations) files.set(name, path);
  }
  return files;
}

/** The innermost tests under way, or the package itself when it is busy with none. */
function runningIn(unit: string, { status, tests }: PackageLog): Hang[] {
  if (status) return [];
  const open = [...tests].filter(([, test]) => !test.status);
  const innermost = open.filter(
    ([name, { isPaused }]) => !isPaused && !open.some(([other]) => other.startsWith(`${name}/`)),
  );
  return innermost.length > 0 ? innermost.map(([test]) => ({ unit, test })) : [{ unit }];
}

/** The log that the package would have, had each skipped test failed. */
function withHangsFailed(log: PackageLog, unit: string, watch?: Watch): PackageLog {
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
