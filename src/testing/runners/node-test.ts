import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { escapeRegExp } from '../../base/text/text';
import {
  callFor,
  changeCall,
  unitsOf,
  writeScratch,
  type LaunchContext,
  type Runner,
} from '../runner';
import { operands, wordsOf } from '../shell';
import type { Call } from '../step';
import { eventReaders, prepareEvents } from './formats/events';
import { isJavaScript, nodeOptions } from './node-launch';

/** Loaded into the process of each test file. */
const GUARD = String.raw`
const { writeSync } = require('node:fs');
const { relative } = require('node:path');

if (process.env.NODE_TEST_CONTEXT && !process.env.GRPO_GUARDED && require('node:worker_threads').isMainThread) {
  process.env.GRPO_GUARDED = '1';
  const file = process.argv[1];

  // Events name the file that declared a test. Only output is tagged with the file that is running.
  writeSync(1, relative('.', file) + '\n');

  let drained = process.execArgv.includes('--test-force-exit');
  process.once('beforeExit', () => (drained = true));
  process.once('exit', (code) => {
    if (drained || code !== 0) return;
    writeSync(2, 'The process exited before the tests of this file had finished.\n');
    process.exitCode = 1;
  });
}
`;

/** Tells what is running, and fails at once what is known to hang. */
const WATCHER = String.raw`
const isTestFile = process.env.NODE_TEST_CONTEXT || RUNS_ONE_FILE;

if (isTestFile && !process.env.GRPO_WATCHED && require('node:worker_threads').isMainThread) {
  process.env.GRPO_WATCHED = '1';
  const report = require('./report.cjs');
  const file = require('node:path').resolve(process.argv[1]);
  if (report.hangOf(file)) throw report.watch.message;
  report.doing(file, file);
  process.once('exit', () => report.doing(file));

  if (report.watch) {
    const { afterEach, beforeEach } = require('node:test');
    let open = [];
    beforeEach(({ name, fullName = name }) => {
      open.push(fullName);
      report.doing(file, file, fullName);
      if (report.hangOf(file, fullName)) throw report.hangOf(file, fullName);
    });
    afterEach(({ name, fullName = name }) => {
      open = open.filter((other) => other !== fullName);
      report.doing(file, file, open.at(-1));
    });
  }
}
`;

const LISTENER = String.raw`
const { resolve } = require('node:path');
const report = require('./report.cjs');

module.exports = () => {
  const write = report.open();
  const errors = new Map();
  let file = process.argv[1] || '';
  let open = [];
  let count = 0;

  const onEvent = ({ type, data }) => {
    if (type === 'test:stdout') file = resolve(data.file);
    if (type === 'test:stderr') {
      const from = resolve(data.file);
      errors.set(from, ((errors.get(from) || '') + data.message).slice(-20000));
    }
    if (type === 'test:start') open = [...open.slice(0, data.nesting), { name: data.name, tests: [] }];
    if (type !== 'test:pass' && type !== 'test:fail') return;

    report.doing('node');
    const failed = type === 'test:fail';
    const { error, type: kind } = data.details;
    const failure = failed ? report.describe((error && error.cause) || error) : undefined;

    // A file with no tests of its own is reported as one test, which passes if the file exits with 0.
    if (data.nesting === 0 && data.file && resolve(data.name) === resolve(data.file)) {
      const unit = resolve(data.file);
      if (failed) write({ type: 'load', file: unit, failure: errors.get(unit) || failure });
      return;
    }

    const groups = open.slice(0, data.nesting);
    const inside = open[data.nesting] ? open[data.nesting].tests : [];
    const failedItself = failed && !(error && error.failureType === 'subtestsFailed');
    const skipped = [data.skip, data.todo].some((mark) => mark !== undefined && mark !== false);
    if (kind === 'suite' && inside.length > 0) {
      // Tests that the hook cancelled are written here, with the cause that they lack.
      for (const test of inside) {
        if (failedItself && test.status !== 'skipped') write({ ...test, status: 'failed', failure });
      }
    } else if (kind !== 'suite' || failedItself) {
      const name = [...groups.map((group) => group.name), data.name].join(' > ');
      const status = skipped ? 'skipped' : failed ? 'failed' : 'passed';
      const test = { type: 'test', key: count++, file, name, status, failure };
      const cancelled = failed && error && error.failureType === 'cancelledByParent';
      groups.forEach((group) => group.tests.push(test));
      if (!cancelled || groups.length === 0) write(test);
      else groups[0].cancelled = [...(groups[0].cancelled || []), test];
    }
    if (data.nesting === 0 && open[0]) (open[0].cancelled || []).forEach(write);
  };
  return { onEvent, onEnd: () => write({ type: 'end' }) };
};
`;

const REPORTER = String.raw`
module.exports = async function* (events) {
  const { onEvent, onEnd } = require('./listener.cjs')();
  for await (const event of events) onEvent(event);
  onEnd();
};
`;

/** For a program that calls `run()` of node:test, and so takes no reporter from Node's options. */
const RUN_HOOK = String.raw`
if (!process.env.NODE_TEST_CONTEXT && !process.env.GRPO_RUNNER_STARTED) {
  const test = require('node:test');
  const { only } = require('./report.cjs');
  const { run } = test;

  test.run = (options = {}) => {
    process.env.GRPO_RUNNER_STARTED = '1';
    const isWanted = (file) => only.includes(require('node:path').resolve(file));
    const wanted = only && options.files ? options.files.filter(isWanted) : [];
    const stream = run(wanted.length > 0 ? { ...options, files: wanted } : options);

    // Listening leaves the stream's flow to its owner.
    const { onEvent, onEnd } = require('./listener.cjs')();
    for (const type of ['test:stdout', 'test:stderr', 'test:start', 'test:pass', 'test:fail']) {
      stream.on(type, (data) => onEvent({ type, data }));
    }
    stream.on('test:plan', ({ nesting, file }) => nesting === 0 && !file && onEnd());
    return stream;
  };
  require('node:module').syncBuiltinESMExports();
}
`;

/** Programs that are known to call it. */
const CALLS_RUN = /^borp$/;

const REPORTING = ['--test-reporter', '--test-reporter-destination'];

const VALUED = [
  ...REPORTING,
  ...['-r', '--require', '--import', '--loader', '--experimental-loader', '-C', '--conditions'],
  ...['--env-file', '--env-file-if-exists', '--tsconfig', '--disable-warning', '--test-timeout'],
  ...['--test-name-pattern', '--test-skip-pattern', '--test-concurrency', '--test-shard'],
  ...['--test-coverage-include', '--test-coverage-exclude', '--test-global-setup'],
  '--test-isolation',
];

export const nodeTest: Runner = {
  name: 'node',
  label: 'node:test',
  mention: /\b(node|tsx)\b.* --test(?![\w-])/,
  wordsToStart: ({ program, args }) =>
    (CALLS_RUN.test(program) || (/^(node|tsx)$/.test(program) && args.includes('--test'))) && 1,
  oneTest({ path, names }, call = { program: 'node', args: wordsOf(['--test']) }) {
    if (!isJavaScript(path) || callsRun(call)) return undefined;
    const pattern = `--test-name-pattern=${escapeRegExp(names.at(-1) ?? '')}`;
    return callFor(call, { valued: VALUED, after: [pattern, path] });
  },

  async launch(context) {
    const { step, scratch } = context;
    await prepareEvents(context);
    await writeScratch(scratch, 'listener.cjs', LISTENER);
    const isHooked = step.call !== undefined && callsRun(step.call);
    const runsOneFile =
      !isHooked && (step.call?.args.every(({ value }) => value !== '--test') ?? false);
    const watcher = `const RUNS_ONE_FILE = ${runsOneFile};\n${WATCHER}`;
    const preloads = [
      `--require=${await writeScratch(scratch, 'guard.cjs', GUARD)}`,
      `--require=${await writeScratch(scratch, 'watcher.cjs', watcher)}`,
    ];
    const readers = eventReaders(context);
    if (isHooked) {
      const hook = `--require=${await writeScratch(scratch, 'run.cjs', RUN_HOOK)}`;
      return { line: step.line, env: nodeOptions(context, [...preloads, hook]), ...readers };
    }

    const reporter = await writeScratch(scratch, 'reporter.cjs', REPORTER);
    const options = [
      ...preloads,
      ...['--test-reporter=spec', '--test-reporter-destination=stdout'],
      ...[`--test-reporter=${pathToFileURL(reporter).href}`, '--test-reporter-destination=stderr'],
    ];
    if (step.call) return { line: directLine(step.call, options, context), ...readers };

    // Node refuses to start unless every reporter has a destination.
    const lacksDestination =
      /--test-reporter[= ]/.test(step.source) && !step.source.includes('--test-reporter-dest');
    if (lacksDestination) options.push('--test-reporter-destination=stdout');
    return { line: step.line, env: nodeOptions(context, options), ...readers };
  },
};

/** In such a call the program is not Node, but what Node runs: `borp`, or `node test/run.js`. */
function callsRun({ program }: Call): boolean {
  return !/(^|[\s\\/])(node|tsx)(\.exe|\.cmd)?['"]?$/.test(program);
}

function directLine(call: Call, options: string[], { only, slot }: LaunchContext): string {
  const remove = { valued: REPORTING, flags: ['--watch', '--test-update-snapshots'] };
  const files = only ? unitsOf(only) : [];

  // From Node 21 on, the arguments are globs.
  const canNarrow =
    files.length > 0 &&
    call.args.some(({ value }) => value === '--test') &&
    !files.some((file) => /[*?[\]{}()!]/.test(join(slot.visibleRoot, file)));
  if (!canNarrow) return changeCall(call, { remove, before: options });

  const paths = operands(call.args, VALUED);
  const args = call.args.filter((word) => !paths.includes(word));
  const after = files.map((file) => join(slot.visibleRoot, file));
  return changeCall({ ...call, args }, { remove, before: options, after });
}
