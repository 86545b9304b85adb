import { escapeRegExp } from '../../base/text/text';
import { callFor, unitsOf, writeDependency, writeScratch, type Runner } from '../runner';
import { isJavaScript, launchWithReporter } from './node-launch';

const REPORTER = String.raw`
const report = require('./report.cjs');
const WATCHER = require.resolve('./node_modules/watcher.cjs');

module.exports = class {
  onRunStart() {
    this.write = report.open();
  }

  onTestStart({ path, context }) {
    report.doing(path, path);
    // No option adds a setup file without dropping the project's own.
    const setup = context.config.setupFilesAfterEnv;
    if (report.watch && !setup.includes(WATCHER)) setup.unshift(WATCHER);
  }

  onTestCaseResult() {
    report.doing('jest');
  }

  onTestResult(_, { testFilePath: file, testResults, testExecError, failureMessage }) {
    report.doing(file);
    // An error outside any test, as in afterAll, leaves the file's passes in doubt.
    const fileFailure = testExecError && (failureMessage || report.describe(testExecError));
    if (fileFailure && testResults.length === 0) {
      this.write({ type: 'load', file, failure: fileFailure });
    }
    for (const test of testResults) {
      const name = [...test.ancestorTitles, test.title].join(' > ');
      const ran = (test.status === 'passed' && !test.failing) || test.status === 'failed';
      const status = !ran ? 'skipped' : fileFailure ? 'failed' : test.status;
      const failure = test.failureMessages.join('\n') || fileFailure;
      this.write({ type: 'test', file, name, status, failure });
    }
  }

  onRunComplete() {
    this.write({ type: 'end' });
  }
};
`;

/** Tells what is running, and fails at once what is known to hang. */
const WATCHER = String.raw`
const { afterEach, beforeEach, expect } = require('@jest/globals');
// Loaded by Node itself, out of reach of the project's transforms and mocks.
const report = jest.requireActual('module').createRequire(__filename)('../report.cjs');
const file = expect.getState().testPath;
if (report.hangOf(file)) throw report.hangOf(file);

beforeEach(() => {
  const test = expect.getState().currentTestName;
  report.doing(file, file, test);
  if (report.hangOf(file, test)) throw report.hangOf(file, test);
});
afterEach(() => void report.doing(file, file));
`;

export const jest: Runner = {
  name: 'jest',
  label: 'jest',
  mention: /(?<![\w.-])jest(?![\w./-])/,
  wordsToStart: ({ program, args }) =>
    program === 'react-scripts' ? args[0] === 'test' && 2 : program === 'jest' && 1,
  oneTest({ path, names }, call = { program: 'jest', args: [] }) {
    if (!isJavaScript(path)) return undefined;
    return callFor(call, {
      valued: ['-c', '--config', '--rootDir', '--roots'],
      after: ['-t', escapeRegExp(names.join(' ')), path],
    });
  },

  async launch(context) {
    const reporter = await writeScratch(context.scratch, 'reporter.cjs', REPORTER);
    await writeDependency(context.scratch, 'watcher.cjs', WATCHER);
    const takesPaths = context.step.call?.args.some(({ value }) => value === '--runTestsByPath');
    const files = context.only && !takesPaths ? unitsOf(context.only) : [];

    return launchWithReporter(context, /[\\/]jest(\.js)?$/, {
      remove: {
        flags: [
          ...['--watch', '--watchAll', '--coverage', '--collectCoverage', '--ci', '--bail', '-b'],
          ...['-u', '--updateSnapshot', '-o', '--onlyChanged', '--watchman', '--no-watchman'],
        ],
        valued: context.step.source.match(/(--bail|-b)(?= \d)/g) ?? [],
      },
      before: files.map((file) => `${escapeRegExp(file)}$`),
      after: [
        ...['--ci', '--bail=0', '--coverage=false', '--watchAll=false', '--watchman=false'],
        ...['--reporters=default', `--reporters=${reporter}`],
      ],
    });
  },
};
