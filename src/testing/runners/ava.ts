import { posix } from 'node:path';
import { callFor, changeCall, unitsOf, writeScratch, type Runner } from '../runner';
import { operands } from '../shell';
import { eventReaders, prepareEvents } from './formats/events';
import { isJavaScript, nodeOptions } from './node-launch';

/** AVA takes no reporter, and its TAP names no files. All events of a run pass through one method. */
const HOOK = String.raw`
const { realpathSync } = require('node:fs');
const { pathToFileURL } = require('node:url');
const report = require('./report.cjs');

const program = /[\\/](ava|cli\.m?js)$/.test(process.argv[1] || '') ? realpathSync(process.argv[1]) : '';
const [home] = /^.*[\\/]ava[\\/](?=(entrypoints[\\/])?cli\.m?js$)/.exec(program) || [];

if (home && !process.env.GRPO_RUNNER_STARTED) {
  process.env.GRPO_RUNNER_STARTED = '1';
  process.argv = [...process.argv.filter((arg) => !/^(--fail-fast|--watch|-w|--update-snapshots|-u)$/.test(arg)), '--no-fail-fast'];

  // Loaders are not in place yet while this file is read.
  process.nextTick(async () => {
    const { prototype } = (await import(pathToFileURL(home + 'lib/run-status.js'))).default;
    const { emitStateChange } = prototype;
    const listen = listener();
    prototype.emitStateChange = function (event) {
      listen(event);
      return emitStateChange.call(this, event);
    };
  });
}

function describe({ type, err, logs = [] }) {
  if (!err) return 'AVA reported: ' + type;
  const details = (err.formattedDetails || err.values || []).map(({ label, formatted }) => label + '\n' + formatted);
  return [err.message, err.formattedError || err.formatted, ...details, ...logs, err.stack].filter(Boolean).join('\n');
}

function listener() {
  const write = report.open();
  const files = new Map();
  let hasStrayError = false;
  let timeout;

  process.once('exit', () => {
    for (const [file, { selected, pending, errors }] of files) {
      const failure = errors.join('\n') || timeout || 'The tests of this file did not finish.';
      // A failed hook or a crash stops the tests after it. With none left, it spoils those before.
      const spoiled = pending.size === 0 && errors.length > 0 ? selected : pending;
      for (const name of spoiled) write({ type: 'test', key: file + name, file, name, status: 'failed', failure });
      if (selected.size === 0 && errors.length > 0) write({ type: 'load', file, failure });
    }
    write({ type: 'end', hasStrayError });
  });

  return (event) => {
    const { type, testFile: file, title: name } = event;
    const isError = /^(hook-failed|uncaught-exception|unhandled-rejection|worker-failed|process-exit|missing-ava-import)$|-error$/.test(type);
    if (type === 'timeout') timeout = 'AVA timed out while it waited for this test.';
    if (!file) return void (hasStrayError = hasStrayError || isError);

    if (!files.has(file)) files.set(file, { selected: new Set(), pending: new Set(), errors: [] });
    const { selected, pending, errors } = files.get(file);
    const record = (status, failure) => {
      pending.delete(name);
      report.doing('ava');
      write({ type: 'test', key: file + name, file, name, status, failure });
    };

    if (isError) errors.push(describe(event));
    else if (type === 'test-passed') record('passed');
    else if (type === 'test-failed') record('failed', describe(event));
    else if (type === 'selected-test' && (event.skip || event.todo)) record('skipped');
    else if (type === 'selected-test') [selected, pending].forEach((names) => names.add(name));
  };
}
`;

const VALUED = [
  ...['--config', '-c', '--concurrency', '-m', '--match', '-T', '--timeout'],
  '--node-arguments',
];

export const ava: Runner = {
  name: 'ava',
  label: 'AVA',
  mention: /(?<![\w.-])ava(?![\w./-])/,
  wordsToStart: ({ program }) => program === 'ava' && 1,
  oneTest({ path, names }, call = { program: 'ava', args: [] }) {
    if (!isJavaScript(path)) return undefined;
    return callFor(call, { valued: VALUED, after: [path, '--match', names.join(' > ')] });
  },

  async launch(context) {
    const { project, step, scratch, only = [] } = context;
    await prepareEvents(context);
    const hook = await writeScratch(scratch, 'hook.cjs', HOOK);
    const launch = { env: nodeOptions(context, [`--require=${hook}`]), ...eventReaders(context) };

    // The arguments are globs over the sources, which a compiled test is not among.
    const files = unitsOf(only);
    const canNarrow = files.every((file) => project.has(file) && !/[*?[\]{}()!]/.test(file));
    if (!step.call || files.length === 0 || !canNarrow) return { ...launch, line: step.line };

    const patterns = operands(step.call.args, VALUED);
    const args = step.call.args.filter((word) => !patterns.includes(word));
    const before = files.map((file) => posix.relative(step.folder, file));
    return { ...launch, line: changeCall({ ...step.call, args }, { before }) };
  },
};
