/**
 * Only Nx and its plugins know a workspace's tasks, so Nx runs them. Whichever runner a task starts
 * finds our reporter waiting.
 */
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { parseIfJson } from '../../base/json';
import { foldersWith, nearest } from '../project';
import {
  changeCall,
  writeScratch,
  type Entry,
  type Launch,
  type LaunchContext,
  type Runner,
} from '../runner';
import { optionValues, wordsOf } from '../shell';
import type { Call } from '../step';
import { jest } from './jest';
import { mocha } from './mocha';
import { nodeOptions } from './node-launch';
import { scratchReport } from './report-files';
import { vitest } from './vitest';

const PRELOAD = String.raw`
const { appendFileSync } = require('node:fs');
const { join } = require('node:path');
const { env } = process;

process.on('exit', () => {
  const task = env.NX_TASK_TARGET_PROJECT + ':' + env.NX_TASK_TARGET_TARGET;
  const isOpen = (name) => require('./' + name + '/report.cjs').isOpen;
  const runner = env.GRPO_RUNNER_STARTED && ['jest', 'vitest', 'mocha'].find(isOpen);
  if (runner) appendFileSync(join(__dirname, 'reported'), runner + '\n' + task + '\n');
});

const reportersOf = (runner) =>
  require('./' + runner + '/arguments.json').args.flatMap((arg) => arg.split(/^--reporters?=/).slice(1));

// An executor calls its runner as a library, with options that come in a message.
if (/[\\/]run-executor\.js$/.test(process.argv[1] || '')) {
  const { emit } = process;
  process.emit = function (event, message) {
    if (event === 'message' && message.targetDescription) addReporter(message);
    return emit.apply(this, arguments);
  };
}

function addReporter({ targetDescription: { project, target }, overrides }) {
  const { nodes } = require('./data/project-graph.json');
  const { executor } = nodes[project].data.targets[target];
  if (/\/jest:jest$/.test(executor)) {
    Object.assign(overrides, { reporters: reportersOf('jest'), ci: true, bail: 0, codeCoverage: false });
  } else if (/\/vite(st)?:test$/.test(executor)) {
    Object.assign(overrides, { reporters: reportersOf('vitest'), watch: false });
  } else return;
  env.GRPO_RUNNER_STARTED = '1';
}
`;

const INNER_RUNNERS = [jest, vitest, mocha];

const TEST_TARGET = /(^|[\s,:=])(test|unit)s?(?![a-z])/;
const CHOOSING = ['-p', '--projects'];

const runSchema = z.object({
  tasks: z.array(
    z.object({ projectName: z.string(), target: z.string(), hash: z.string(), status: z.number() }),
  ),
});

export const nx: Runner = {
  name: 'nx',
  label: 'Nx',
  mention: /(?<![\w.-])nx .*\btest\b/,
  needsArguments: true,
  wordsToStart: ({ program, args }) =>
    program === 'nx' && args[0] !== 'exec' && TEST_TARGET.test(args.join(' ')) && 1,

  async launch(context) {
    const { step, scratch } = context;
    const { launches, env } = await launchRunners(context);
    const preload = await writeScratch(scratch, 'preload.cjs', PRELOAD);
    const activities = launches.flatMap(({ activity }) => activity ?? []);

    return {
      line: step.call ? directLine(step.call, context) : step.line,
      env: {
        ...nodeOptions({ ...context, env }, [`--require=${preload}`]),
        // A task whose result is replayed reports no test, and a daemon would outlive the run.
        NX_SKIP_NX_CACHE: 'true',
        NX_DAEMON: 'false',
        NX_NO_CLOUD: 'true',
        NX_CACHE_DIRECTORY: scratch,
        NX_WORKSPACE_DATA_DIRECTORY: join(scratch, 'data'),
      },
      activity: {
        async progress() {
          const each = await Promise.all(activities.map(async (one) => one.progress()));
          return each.reduce((sum, progress) => sum + progress, 0);
        },
        running: async () =>
          (await Promise.all(activities.map(async (one) => one.running()))).flat(),
      },
      async read() {
        const reports = await Promise.all(launches.map(async (launch) => launch.read()));
        // It names each runner that began a report, and its task.
        const reported = (await scratchReport(scratch, 'reported')).split('\n');
        const used = reports.filter(
          ({ entries }, index) =>
            entries.length > 0 || reported.includes(INNER_RUNNERS[index]?.name ?? ''),
        );
        const silent = await silentTasks(context, reported);
        const isTest = ({ name }: Entry): boolean => TEST_TARGET.test(name);
        return {
          complete: silent !== undefined && used.every(({ complete }) => complete),
          entries: [...used.flatMap(({ entries }) => entries), ...(silent?.filter(isTest) ?? [])],
          hasStrayError:
            used.some(({ hasStrayError }) => hasStrayError) ||
            silent?.some((task) => task.status === 'failed' && !isTest(task)),
        };
      },
    };
  },
};

async function launchRunners(
  context: LaunchContext,
): Promise<{ launches: Launch[]; env: LaunchContext['env'] }> {
  const launches: Launch[] = [];
  const step = { ...context.step, call: undefined };
  let { env } = context;

  for (const runner of INNER_RUNNERS) {
    const scratch = join(context.scratch, runner.name);
    await mkdir(scratch);
    const launch = await runner.launch({ ...context, step, scratch, env, only: undefined });
    launches.push(launch);
    env = { ...env, ...launch.env };
  }
  return { launches, env };
}

/** What is affected differs from patch to patch, and the baseline would have nothing. */
function directLine(call: Call, { project, step, only }: LaunchContext): string {
  const args = call.args.flatMap((word) =>
    word.value === 'affected' ? wordsOf(['run-many']) : word,
  );
  const projects = ['project.json', 'package.json'].flatMap((name) => foldersWith(project, name));
  const folders = [...new Set(only?.map(({ unit }) => nearest(projects, unit) ?? '.'))];
  const canNarrow =
    args[0]?.value === 'run-many' &&
    optionValues(args, CHOOSING).length === 0 &&
    step.folder === '.' &&
    folders.length > 0 &&
    !folders.includes('.');

  const chosen = canNarrow
    ? [`--projects=${folders.map((folder) => `directory:${folder}`).join()}`]
    : [];
  const remove = {
    flags: [
      '--nx-bail',
      '--nxBail',
      '--uncommitted',
      '--untracked',
      ...(canNarrow ? ['--all'] : []),
    ],
    valued: ['--base', '--head', '--files'],
  };
  return changeCall({ ...call, args: args.toSpliced(1, 0, ...wordsOf(chosen)) }, { remove });
}

/** The tasks that started no runner of ours. `undefined` if Nx did not reach its end. */
async function silentTasks(
  { scratch, step }: LaunchContext,
  reported: readonly string[],
): Promise<Entry[] | undefined> {
  const run = runSchema.safeParse(parseIfJson(await scratchReport(scratch, 'run.json'))).data;
  const tasks = run?.tasks
    .map((task) => ({ ...task, id: `${task.projectName}:${task.target}` }))
    .filter(({ id }) => !reported.includes(id));

  const entries = tasks?.map(async ({ id, hash, status }): Promise<Entry> => ({
    kind: 'test',
    name: `nx run ${id} (by exit code)`,
    unit: step.folder,
    status: status === 0 ? 'passed' : 'failed',
    failure: await scratchReport(scratch, `terminalOutputs/${hash}`),
  }));
  return entries && Promise.all(entries);
}
