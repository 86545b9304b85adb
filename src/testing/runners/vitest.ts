import { join, posix } from 'node:path';
import { escapeRegExp } from '../../base/text/text';
import { callFor, unitsOf, writeDependency, type Runner } from '../runner';
import { isJavaScript, launchWithReporter } from './node-launch';

/** Vitest's own JSON report leaves out the expected and actual values. */
const REPORTER = String.raw`
import { createRequire } from 'node:module';

export default class {
  onInit({ config, projects }) {
    this.ignoresErrors = config.dangerouslyIgnoreUnhandledErrors;
    this.report = createRequire(REPORT_PATH)(REPORT_PATH);
    this.write = this.report.open();

    // Vitest holds back news of a test that never yields, so only a setup file can name it.
    if (!this.report.watch) return this.report.doing('vitest', config.root);
    for (const project of projects) {
      if (!project.config.browser?.enabled) project.config.setupFiles.unshift(WATCHER_PATH);
    }
  }

  onTaskUpdate() {
    this.report.doing('progress');
  }

  onTestModuleEnd({ moduleId }) {
    this.report.doing(moduleId);
  }

  // Vitest 3 calls both of these. Earlier versions have only the first, later ones the second.
  onFinished(files = [], errors = []) {
    this.finish(files, errors);
  }

  onTestRunEnd(modules, errors) {
    this.finish(modules.map((module) => module.task), errors);
  }

  finish(files, errors) {
    if (this.finished) return;
    this.finished = true;
    for (const worker of ['vitest', ...files.map((file) => file.filepath)]) this.report.doing(worker);

    // Files finish in any order, and the same file may run once for each project.
    const order = (file) => [file.filepath, file.projectName, file.meta?.typecheck].join(' ');
    for (const file of [...files].sort((a, b) => order(a).localeCompare(order(b)))) {
      const failure = this.failureOf(file);
      const groups = file.projectName ? ['[' + file.projectName + ']'] : [];
      if (failure && file.tasks.length === 0) this.write({ type: 'load', file: file.filepath, failure });
      for (const task of file.tasks) this.visit(task, file.filepath, groups, failure);
    }
    this.write({ type: 'end', hasStrayError: errors.length > 0 && !this.ignoresErrors });
  }

  failureOf({ result }) {
    if (result?.state !== 'fail') return '';
    return (result.errors ?? []).map(this.report.describe).join('\n');
  }

  // A failed hook is recorded on the group, whose tests then look skipped or passed.
  visit(task, file, groups, groupFailure) {
    const names = [...groups, task.name];
    const failure = this.failureOf(task) || groupFailure;
    if (task.tasks) return task.tasks.forEach((child) => this.visit(child, file, names, failure));

    const state = task.result?.state;
    const isOff = task.mode === 'skip' || task.mode === 'todo';
    const hookFailed = groupFailure && !task.file?.meta?.typecheck && (state || !isOff);
    const ran = state === 'pass' ? 'passed' : isOff || state === 'skip' ? 'skipped' : 'failed';
    const status = state === 'fail' || hookFailed ? 'failed' : task.fails ? 'skipped' : ran;
    this.write({ type: 'test', file, name: names.join(' > '), status, failure });
  }
}
`;

/** Tells what is running, and fails at once what is known to hang. */
const WATCHER = String.raw`
import { createRequire } from 'node:module';

const report = createRequire(REPORT_PATH)(REPORT_PATH);
const { afterAll, afterEach, beforeEach } = globalThis.__vitest_index__;
const file = globalThis.__vitest_worker__.filepath;
report.doing(file, file);
if (report.hangOf(file)) throw report.hangOf(file);

beforeEach(({ task }) => {
  report.doing(file, file, task.id);
  if (report.hangOf(file, task.id)) throw report.hangOf(file, task.id);
});
afterEach(() => void report.doing(file, file));
afterAll(() => void report.doing(file));
`;

const UPDATE = ['-u', '--update'];

/** Any other word after the flag is a filter. */
const UPDATE_WITH_TYPE = /(-u|--update)(?= +(new|all|none|true|false)(\s|$))/g;

export const vitest: Runner = {
  name: 'vitest',
  label: 'vitest',
  mention: /(?<![\w.-])vitest(?![\w./-])/,
  wordsToStart: ({ program }) => program === 'vitest' && 1,
  oneTest({ path, names }, call = { program: 'vitest', args: [] }) {
    if (!isJavaScript(path)) return undefined;
    return callFor(call, {
      valued: ['-c', '--config', '-r', '--root', '--dir', '--project', '--exclude'],
      after: ['--run', path, '-t', escapeRegExp(names.at(-1) ?? '')],
    });
  },

  async launch(context) {
    const { step, scratch, only } = context;
    const reportPath = JSON.stringify(join(scratch, 'report.cjs'));
    const head = `const REPORT_PATH = ${reportPath};\n`;
    const watcher = await writeDependency(scratch, 'watcher.mjs', head + WATCHER);
    const source = `${head}const WATCHER_PATH = ${JSON.stringify(watcher)};\n${REPORTER}`;
    const reporter = await writeDependency(scratch, 'reporter.mjs', source);

    const isMode = ({ value }: { value: string }, index: number): boolean =>
      index === 0 && /^(watch|dev)$/.test(value);
    const call = step.call && {
      ...step.call,
      args: step.call.args.filter((word, index) => !isMode(word, index)),
    };
    const movesRoot = /(--root|--dir|-r)[= ]/.test(step.source);
    const files = only && !movesRoot ? unitsOf(only) : [];

    return launchWithReporter({ ...context, step: { ...step, call } }, /[\\/]vitest(\.mjs)?$/, {
      remove: {
        flags: [
          ...['--watch', '-w', '--run', '--ui', '--open', '--coverage', '--coverage.enabled'],
          ...UPDATE,
        ],
        valued: ['--bail', '--reporter', ...(step.source.match(UPDATE_WITH_TYPE) ?? [])],
      },
      after: [
        ...['--run', '--bail=0', '--coverage.enabled=false'],
        ...['--reporter=default', `--reporter=${reporter}`],
        ...files.map((file) => posix.relative(step.folder, file)).filter((file) => file[0] !== '-'),
      ],
    });
  },
};
