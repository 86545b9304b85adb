/**
 * Whether the product works on a real repository with no configuration. `doctor` should count its
 * tests, a real fix that was undone should be solved, and that fix with a breaking change should not.
 *
 *   repositories FOLDER FIX-COMMIT [--break COMMIT|DIFF-FILE] [--replace PATH::OLD::NEW]
 *                [--source PATH]... [--build COMMAND] [--own COMMAND] [--keep FOLDER] [-- FLAGS]
 *
 * FOLDER is an installed checkout that holds the fix. It is changed in place, and put back.
 * The breaking change undoes another commit, applies a diff, or replaces a text once.
 * `--source` says which files of a commit to undo; by default, its code that is not a test.
 * `--build` runs whenever the files have changed, as a user would before testing.
 * `--own` is the project's test command, run on each version for comparison.
 * `--keep` saves what each command printed. FLAGS go to `doctor` and `solve`.
 */
import { execa, execaSync } from 'execa';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { isCodePath, isTestPath } from '../../src/base/source-kinds';
import { cleanEnvironment, CLI, isAttempt } from '../support/cli';
import { temporaryFolder, writeFiles } from '../support/repository';
import { startScriptedModel } from '../support/scripted-model';
import { timed } from './support/timing';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    break: { type: 'string' },
    replace: { type: 'string' },
    source: { type: 'string', multiple: true },
    build: { type: 'string' },
    own: { type: 'string' },
    keep: { type: 'string' },
  },
});
const [folder, fix, ...flags] = positionals;
if (!fix) throw new Error('Give a folder, and the commit of a fix.');

const root = resolve(folder);
const store = join(root, '.grpo');
if (existsSync(store)) throw new Error(`${store} exists, and this measures a first use.`);

/** Versions are made as trees in an index of their own, so the checkout's is left alone. */
const GIT_INDEX_FILE = join(temporaryFolder('index'), 'index');
const git = (args: string[], input?: string) =>
  execaSync('git', args, { cwd: root, env: { GIT_INDEX_FILE }, input, stripFinalNewline: false })
    .stdout;
const diff = (...args: string[]) => git(['diff-tree', '-r', '--patch', ...args]);

function headWith(change: () => void) {
  git(['read-tree', 'HEAD']);
  change();
  return git(['write-tree']).trim();
}

const apply = (patch: string) => git(['apply', '--cached', '--3way'], patch);

function undo(commit: string, named?: string[]) {
  const changed = git(['diff-tree', '-r', '-z', '--name-only', `${commit}^`, commit]).split('\0');
  const sources = named ?? changed.filter((path) => isCodePath(path) && !isTestPath(path));
  if (sources.length === 0) throw new Error(`${commit} changes no source file.`);
  apply(diff(commit, `${commit}^`, '--', ...sources));
}

function replace(argument: string) {
  const [, path, old, replacement] = /^(.*?)::(.*?)::(.*)$/s.exec(argument)!;
  const text = git(['show', `:${path}`]);
  if (!text.includes(old)) throw new Error(`${path} does not hold: ${old}`);
  const changed = text.replace(old, () => replacement);
  const blob = git(['hash-object', '-w', '--stdin'], changed).trim();
  const [mode] = git(['ls-files', '--stage', path]).split(' ');
  git(['update-index', '--cacheinfo', mode, blob, path]);
}

function breakSomething() {
  if (options.replace) replace(options.replace);
  else if (existsSync(options.break)) apply(readFileSync(options.break, 'utf8'));
  else undo(options.break);
}

const undone = headWith(() => undo(fix, options.source));
const broken = (options.break ?? options.replace) && headWith(breakSomething);

// Ctrl-C also ends the command under way, after which the checkout is put back.
const interruption = new AbortController();
process.on('SIGINT', () => interruption.abort());
process.on('SIGTERM', () => interruption.abort());
const inCheckout = { cwd: root, stdin: 'ignore', cancelSignal: interruption.signal } as const;

async function withCheckoutAt<T>(tree: string, work: () => Promise<T>) {
  const build = () => options.build && execa(options.build, { cwd: root, shell: true });
  git(['apply'], diff('HEAD', tree));
  try {
    await build();
    return await work();
  } finally {
    git(['apply'], diff(tree, 'HEAD'));
    await build();
  }
}

function keep(name: string, text: string) {
  if (options.keep) writeFiles(options.keep, { [name]: text });
}

async function runOwn(version: string) {
  if (!options.own) return undefined;
  const { all, exitCode } = await execa(options.own, {
    ...inCheckout,
    shell: true,
    all: true,
    reject: false,
  });
  interruption.signal.throwIfAborted();
  keep(`own-${version}.txt`, all);
  return exitCode === 0 ? 'passes' : 'fails';
}

let offer = '';
const model = await startScriptedModel((request) => {
  if (!isAttempt(request)) return 'OK';
  const isFirst = request.body.messages.every(({ role }) => role !== 'assistant');
  return isFirst ? offer : 'That is the whole change.';
});
const env = { ...cleanEnvironment(), GRPO_MODEL: 'scripted', OPENAI_BASE_URL: model.baseUrl };

async function grpo(name: string, args: string[]) {
  const command = [CLI, ...args, ...flags, '--json'];
  const [{ stdout, stderr }, seconds] = await timed(() =>
    execa(process.execPath, command, { ...inCheckout, env, extendEnv: false, reject: false }),
  );
  interruption.signal.throwIfAborted();
  keep(`${name}.json`, stdout);
  keep(`${name}.txt`, stderr);
  if (!stdout) throw new Error(stderr);
  console.error(`${name}, in ${seconds.toFixed(0)} s:`);
  return JSON.parse(stdout);
}

async function doctor() {
  const { findings } = await grpo('doctor', ['doctor']);
  for (const { status, subject, message } of findings) {
    console.error(`  ${status} ${subject}: ${message}`);
  }
  const { message = '' } = findings.find(({ subject }) => subject === 'tests') ?? {};
  const [, command, passing, failing] = /^(.*): (\d+) passing and (\d+) fail/s.exec(message) ?? [];
  return { command, passing: Number(passing), failing: Number(failing) };
}

async function solve(name: string, tree: string) {
  offer = `\`\`\`\`diff\n${diff(undone, tree)}\`\`\`\`\n`;
  const task = git(['log', '-1', '--format=%s', fix]).trim();
  const once = ['--candidates', '1', '--repairs', '0', '--no-learn'];
  const run = await grpo(name, ['solve', `Task: ${task}`, ...once]);
  const [candidate] = run.candidates ?? [];
  const remarks = [run.message, candidate?.note, candidate?.objections, run.notices];
  for (const remark of remarks.flat().filter(Boolean)) console.error(`  ${remark}`);
  return { verdict: run.verdict, targets: run.plan?.targets.length, broke: candidate?.broken };
}

try {
  const own = { fixed: await runOwn('fixed'), undone: undefined, broken: undefined };
  const found = await doctor();
  const [right, wrong] = await withCheckoutAt(undone, async () => {
    own.undone = await runOwn('undone');
    return [await solve('fix', 'HEAD'), broken && (await solve('breaking', broken))];
  });
  if (broken && options.own) own.broken = await withCheckoutAt(broken, () => runOwn('broken'));

  const row = {
    ...found,
    targets: right.targets,
    fix: right.verdict,
    ...(wrong && { breaking: wrong.verdict, 'tests broken': wrong.broke?.length }),
    ...(options.own && { 'own: fixed, undone, broken': Object.values(own).join(', ') }),
  };
  console.table({ [basename(root)]: row });
  const holds = found.passing > 0 && right.verdict === 'solved' && wrong?.verdict !== 'solved';
  process.exitCode = holds ? 0 : 1;
} finally {
  rmSync(store, { recursive: true, force: true });
  await model.close();
}
