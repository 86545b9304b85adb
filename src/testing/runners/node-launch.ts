import {
  changeCall,
  writeScratch,
  type CallChange,
  type Launch,
  type LaunchContext,
} from '../runner';
import { eventReaders, prepareEvents } from './formats/events';

const PRELOAD = String.raw`
const { program, remove, args } = require('./arguments.json');

// Once the runner has started, a runner that its tests start is left alone.
if (new RegExp(program).test(process.argv[1] || '') && !process.env.GRPO_RUNNER_STARTED) {
  process.env.GRPO_RUNNER_STARTED = '1';
  const { flags = [], valued = [] } = remove;
  const kept = process.argv.filter((arg, index, all) => {
    const isValue = valued.includes(all[index - 1]) && !arg.startsWith('-');
    return !isValue && ![...flags, ...valued].includes(arg.split('=')[0]);
  });
  process.argv.splice(0, Infinity, ...kept, ...args);
}
`;

/**
 * Starts a JavaScript runner with our reporter among its arguments. When a script or a Makefile
 * starts the runner, a preloaded module adds them from inside its process.
 */
export async function launchWithReporter(
  context: LaunchContext,
  program: RegExp,
  change: CallChange,
): Promise<Launch> {
  const { step, scratch } = context;
  const readers = eventReaders(context);
  await prepareEvents(context);
  if (step.call) return { line: changeCall(step.call, change), ...readers };

  const injection = { program: program.source, remove: change.remove ?? {}, args: change.after };
  await writeScratch(scratch, 'arguments.json', JSON.stringify(injection));
  const preload = await writeScratch(scratch, 'preload.cjs', PRELOAD);
  return { line: step.line, env: nodeOptions(context, [`--require=${preload}`]), ...readers };
}

export function nodeOptions(
  { env }: LaunchContext,
  options: readonly string[],
): Record<string, string> {
  const quoted = options.map((option) => JSON.stringify(option));
  return { NODE_OPTIONS: [env.NODE_OPTIONS ?? '', ...quoted].join(' ').trim() };
}

export function isJavaScript(path: string): boolean {
  return /\.[cm]?[jt]sx?$/.test(path);
}
