import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { escapeRegExp } from '../../base/text/text';
import { callFor, writeScratch, type LaunchContext, type Runner } from '../runner';
import { isJavaScript, launchWithReporter } from './node-launch';

/** Loaded with `--require`. It leaves the project's own reporter in place. */
const HOOK = String.raw`
const { resolve } = require('node:path');
const report = require('./report.cjs');

const Mocha = Object.keys(require.cache)
  .filter((path) => /[\\/]lib[\\/]mocha\.c?js$/.test(path))
  .map((path) => require.cache[path].exports)
  .find((exported) => exported.prototype && exported.prototype.loadFiles);
const { loadFiles, loadFilesAsync, run } = Mocha.prototype;
let write;
let outermost;

function keepFiles(root, isKept) {
  root.suites = root.suites.filter((suite) => !suite.file || isKept(resolve(suite.file)));
  root.tests = root.tests.filter((test) => !test.file || isKept(resolve(test.file)));
}

// An error inside describe() leaves that suite open, and later files would be nested in it.
function reopenInterface(mocha) {
  mocha.suite.listeners('pre-require').slice(0, 1).forEach((own) => mocha.suite.off('pre-require', own));
  mocha.ui(mocha.options.ui);
}

// Mocha gives up on the whole run when one file does not load, so they are loaded one by one.
function* oneByOne(mocha) {
  outermost = mocha;
  write = report.open();

  const { files } = mocha;
  for (const file of files) {
    mocha.files = [file];
    const onError = (error) => {
      console.error(error);
      write({ type: 'load', file: resolve(file), failure: report.describe(error) });
      keepFiles(mocha.suite, (other) => other !== resolve(file));
      reopenInterface(mocha);
    };
    report.doing('mocha', resolve(file));
    const hang = report.hangOf(resolve(file));
    if (hang) onError(hang);
    else yield onError;
  }
  report.doing('mocha');
  mocha.files = files;

  // Every file is loaded even so, because any of them may hold root hooks.
  if (report.only) keepFiles(mocha.suite, (file) => report.only.includes(file));
}

Mocha.prototype.loadFilesAsync = async function (...args) {
  if (outermost) return loadFilesAsync.apply(this, args);
  for (const onError of oneByOne(this)) await loadFilesAsync.apply(this, args).catch(onError);
};

// Before version 7, the run itself loads the files.
function loadForOldRun(mocha) {
  for (const onError of oneByOne(mocha)) {
    try {
      loadFiles.call(mocha);
    } catch (error) {
      onError(error);
    }
  }
  mocha.loadFiles = () => {};
}

Mocha.prototype.run = function (...args) {
  if (!loadFilesAsync && !outermost) loadForOldRun(this);
  if (this === outermost) {
    const Reporter = this._reporter;
    this._reporter = function (runner, options) {
      listen(runner);
      watch(runner);
      return new Reporter(runner, options);
    };
  }
  return run.apply(this, args);
};

// Tells what is running, and fails at once what is known to hang.
function watch(runner) {
  let current;
  runner.on('test', (test) => {
    current = test;
    report.doing('mocha', resolve(test.file), test.fullTitle());
    const hang = report.hangOf(resolve(test.file), test.fullTitle());
    if (hang) test.fn = () => { throw hang; };
  });
  runner.on('test end', () => {
    current = undefined;
    report.doing('mocha');
  });
  runner.on('hook', (hook) => current || report.doing('mocha', hook.file && resolve(hook.file)));
  runner.on('hook end', () => current || report.doing('mocha'));
  runner.on('end', () => report.doing('mocha'));
}

function listen(runner) {
  const keys = new Map();
  const record = (attempt, status, error) => {
    const test = (attempt.retriedTest && attempt.retriedTest()) || attempt;
    if (!keys.has(test)) keys.set(test, keys.size);
    const name = test.titlePath().join(' > ');
    const failure = error && report.describe(error);
    write({ type: 'test', key: keys.get(test), file: resolve(test.file), name, status, failure });
  };

  runner.on('pass', (test) => record(test, 'passed'));
  runner.on('pending', (test) => record(test, 'skipped'));
  runner.on('fail', (failed, error) => {
    if (failed.type === 'test') return record(failed, 'failed', error);
    if (failed.type !== 'hook') return;

    // A failed hook stops the tests after it, and a failed cleanup spoils those before it.
    const current = failed.ctx && failed.ctx.currentTest;
    const spoilsAll = failed.title.startsWith('"after all"');
    if (current && !current.isPending()) record(current, 'failed', error);
    failed.parent.eachTest((test) => {
      if (!test.isPending() && (spoilsAll || !keys.has(test))) record(test, 'failed', error);
    });
  });

  // An uncaught error can still fail a test after the runner's own end.
  runner.once('end', () => process.once('exit', () => write({ type: 'end' })));
}
`;

/** Flags that overrule the project's configuration file. */
function negationsFor(major: number): string[] {
  // Such a version stops at a flag that it does not know.
  if (major < 6) return [];
  // Mocha takes `--no-watch` for a flag of Node's, and starts a second process to pass it on.
  // Some versions before 9 pass on `--watch=false` too, and Node then watches.
  return ['--no-bail', major >= 9 ? '--watch=false' : '--no-watch', '--no-parallel'];
}

/** `NaN` when mocha is not among the project's packages. */
async function majorVersion({ project, step }: LaunchContext): Promise<number> {
  try {
    const fromThere = createRequire(join(project.origin, step.folder, 'package.json'));
    const manifest = await readFile(fromThere.resolve('mocha/package.json'), 'utf8');
    return Number(/"version":\s*"(\d+)\./.exec(manifest)?.[1]);
  } catch {
    return NaN;
  }
}

export const mocha: Runner = {
  name: 'mocha',
  label: 'mocha',
  mention: /(?<![\w.-])_?mocha(?![\w./-])/,
  wordsToStart: ({ program }) => /^(_|ts-)?mocha$/.test(program) && 1,
  oneTest({ path, names }, call = { program: 'mocha', args: [] }) {
    if (!isJavaScript(path)) return undefined;
    return callFor(call, {
      valued: ['-r', '--require', '--file', '--config', '--ignore', '--exclude'],
      after: [path, '--grep', escapeRegExp(names.join(' '))],
    });
  },

  async launch(context) {
    const hook = await writeScratch(context.scratch, 'hook.cjs', HOOK);
    return launchWithReporter(context, /[\\/]_?mocha(\.c?js)?$/, {
      remove: { flags: ['--bail', '-b', '--watch', '-w', '--parallel', '-p'] },
      after: ['--require', hook, ...negationsFor(await majorVersion(context))],
    });
  },
};
