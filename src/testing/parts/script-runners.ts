/** The test runners of one script: the one that it was launched for, and any other that it starts. */
import { delimiter } from 'node:path';
import type { Activity } from '../hangs';
import { recogniseCall } from '../plan/recognise';
import type { Launch, LaunchContext, Report } from '../runner';
import { runnerNamed } from '../runners/runners';
import { joinWords, quote, wordsOf } from '../shell';
import { workspacePaths } from '../slot-paths';
import type { Invocation } from './nested';

export interface ScriptRunners {
  /** The shell text that starts a runner so that it reports, unless it does so anyway. */
  launch(invocation: Invocation): Promise<string | undefined>;
  /** The command with this scratch folder has ended. */
  end(scratch: string): void;
  readonly onLine: NonNullable<Launch['onLine']>;
  /** How many results the script's own launch has got so far. */
  reported(): Promise<number>;
  read(): Promise<Report>;
  readonly activity: Activity;
}

export function scriptRunners(context: LaunchContext, outer: Launch): ScriptRunners {
  const launches: Launch[] = [];
  const running = new Map<string, Launch>();
  const current = (): Launch => [...running.values()].at(-1) ?? outer;

  return {
    async launch({ argv, cwd, scratch }) {
      const words = wordsOf(argv);
      const found = recogniseCall(words);
      const isCovered = /^(exit-code|junit)$/.test(context.step.runner) || context.step.report;
      if (!found || isCovered) return undefined;
      const runner = runnerNamed(found.runner);
      if (runner.name === context.step.runner && !runner.needsArguments) return undefined;

      const [line, folder] = [joinWords(words), workspacePaths(context.slot)(cwd)];
      const step = { ...context.step, ...found, line, source: line, folder };
      const launch = await runner.launch({
        ...context,
        step,
        scratch,
        only: undefined,
      });
      launches.push(launch);
      running.set(scratch, launch);

      const variables = Object.entries(launch.env ?? {}).map(
        ([name, value]) => `${name}=${quote(value)}`,
      );
      const pythonPath = `PYTHONPATH=${quote(scratch + delimiter)}"$PYTHONPATH"`;
      return [...variables, pythonPath, '/bin/sh -c', quote(launch.line)].join(' ');
    },
    activity: {
      progress: async () => launches.length + ((await current().activity?.progress()) ?? 0),
      finished: () =>
        [outer, ...launches].reduce((sum, { activity }) => sum + (activity?.finished?.() ?? 0), 0),
      running: () => current().activity?.running() ?? [],
    },
    end: (scratch) => void running.delete(scratch),
    onLine: (line, stream) => current().onLine?.(line, stream),
    reported: async () => (await outer.read()).entries.length,

    async read() {
      const inner = await Promise.all(launches.map(async (launch) => launch.read()));
      const own = await outer.read();
      const isReplaced = inner.length > 0 && runnerNamed(context.step.runner).needsArguments;
      const reports =
        isReplaced || (inner.length > 0 && own.entries.length === 0) ? inner : [own, ...inner];
      return {
        complete: reports.every(({ complete }) => complete),
        entries: reports.flatMap(({ entries }) => entries),
        hasStrayError: reports.some(({ hasStrayError }) => hasStrayError),
      };
    },
  };
}
