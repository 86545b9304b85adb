import { escapeRegExp } from '../../core/text';
import { launchWithReporter } from './node-launch';
import { unitsOf, writeScratch, type Runner } from './runner';

const REPORTER = String.raw`
const report = require('./report.cjs');

module.exports = class {
  onRunStart() {
    this.write = report.open();
  }

  onTestResult(_, { testFilePath: file, testResults, testExecError, failureMessage }) {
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

export const jest: Runner = {
  label: 'jest',

  async launch(context) {
    const reporter = await writeScratch(context.scratch, 'reporter.cjs', REPORTER);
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
