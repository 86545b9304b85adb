/**
 * Runs every part of a test script, though an earlier one is red.
 *
 * The script is run by its own shell, make or package manager, so it means what it always does. Each
 * command in it asks us before it starts and after it ends. When tests or a check fail, we keep the
 * failure and tell the script of a pass, so that it takes the path of a green run. It hears of any
 * other failure, such as a build's, as it happened.
 */
import { createReadStream } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Launch, LaunchContext, Part } from '../runner';
import { quote } from '../shell';
import { workspacePaths } from '../slot-paths';
import { openChannel } from './channel';
import { lower, type Site } from './instrument';
import { followed, followedSource, inlineScript, type Invocation } from './nested';
import { nameOf, purposeOf, roleOf, type Command } from './roles';
import { scriptRunners } from './script-runners';

interface Running extends Command {
  readonly name: string;
  readonly folder: string;
  readonly parent: Running | undefined;
  /** How many results had been reported when it started. */
  readonly reportedBefore: number;
  /** The files that take its two streams, wherever the script sends them. */
  readonly logs: readonly string[];
  /** What it printed, less what the commands inside it did. */
  output: string;
  holdsTests?: boolean;
}

const MOST_OUTPUT = 8 * 2 ** 20;

/** A package manager that a test starts is no part of the script. */
const LEAVE_SCRIPT = 'unset npm_config_script_shell pnpm_config_script_shell';

export async function followParts(context: LaunchContext, launch: Launch): Promise<Launch> {
  const { project, slot, step, only } = context;
  const sites: (Site & { readonly owner?: string })[] = [{ text: step.line, stakes: 'failure' }];
  /** By their scratch folders, in the order of their starts. */
  const running = new Map<string, Running>();
  const parts: Part[] = [];
  const runners = scriptRunners(context, launch);
  let testsHaveRun = false;

  async function start([cwd = '', number, label = '', ...argv]: string[]): Promise<string> {
    const site = sites[Number(number)];
    if (!site) return 'exec "$@"';
    const scratch = await mkdtemp(join(context.scratch, 'part-'));
    const parent = running.get(site.owner ?? '');
    const invocation = invocationOf({ argv, cwd, scratch }, argv[0] === '.' ? site.owner : scratch);
    if (argv[0] === '.') return followedSource(invocation);

    const isTolerated = site.tolerated?.some((line) => line.test(inlineScript(argv) ?? ''));
    const stakes = isTolerated ? 'none' : lower(site.stakes, parent?.stakes ?? 'failure');
    const folder = workspacePaths(slot)(cwd);
    const purpose = await purposeOf(argv, { project, step, folder, label, parent });
    const ownLaunch = purpose === 'tests' ? await runners.launch(invocation) : undefined;
    const script = purpose !== 'tests' && stakes !== 'none' && (await followed(invocation));
    const command = { purpose, stakes, isScript: Boolean(script) };

    const isIdle = stakes === 'none' || (stakes === 'unclear' && !purpose);
    if (isIdle && !script && !ownLaunch) return `${LEAVE_SCRIPT}; exec "$@"`;
    if (only && purpose === 'check' && !script) return 'exit 0';

    const isLogged = !script && roleOf(command, { step, testsHaveRun }) === 'check';
    const logs = isLogged ? ['out', 'err'].map((name) => join(scratch, name)) : [];
    const isExpanded = parent?.isExpanded || site.tolerated !== undefined;
    running.set(scratch, {
      ...command,
      isExpanded,
      name: nameOf(site, { argv, label, isExpanded }),
      folder,
      parent,
      reportedBefore: await runners.reported(),
      logs,
      output: '',
    });
    const line = script || `${LEAVE_SCRIPT}; ${ownLaunch ?? '"$@"'}`;
    return [...logged(line, logs), `ask end ${quote(scratch)} "$status"`, '. "$grpo_answer"'].join(
      '\n',
    );
  }

  async function end([id = '', code]: string[]): Promise<string> {
    const command = running.get(id);
    const exitCode = Number(code);
    if (!command) return `exit ${exitCode}`;
    running.delete(id);
    runners.end(id);

    // Tests show themselves by their results, whatever started them.
    const hasReported = !command.holdsTests && (await runners.reported()) > command.reportedBefore;
    const role = roleOf(command, { step, testsHaveRun, hasReported });
    testsHaveRun ||= role === 'tests';
    for (let outer = command.parent; outer; outer = outer.parent) {
      outer.holdsTests ||= role === 'tests';
      outer.holdsFailedBuild ||= role === 'build' && exitCode !== 0;
    }
    if (role === 'ignored') return 'exit 0';
    const { name, folder, logs, purpose, stakes, isScript } = command;
    const neverStarted = role === 'tests' && (exitCode === 126 || exitCode === 127);
    const isOnlyAsked = stakes === 'none' || (role === 'build' && stakes === 'unclear');
    if (!role || neverStarted || isOnlyAsked) return `exit ${exitCode}`;

    const streams = logs.map((log) => text(createReadStream(log, { end: MOST_OUTPUT })));
    const output = logs.length > 0 ? (await Promise.all(streams)).join('\n') : command.output;
    const isChecker = purpose === 'check' && !isScript;
    parts.push({ role, name, folder, exitCode, output, isChecker });
    return `exit ${role === 'build' ? exitCode : 0}`;
  }

  function invocationOf(
    place: Pick<Invocation, 'argv' | 'cwd' | 'scratch'>,
    owner: string | undefined,
  ): Invocation {
    const register = (site: Site): number => sites.push({ ...site, owner }) - 1;
    return { ...place, project, slot, marking: { wrapper: channel.wrapper, register } };
  }

  const channel = await openChannel(context.scratch, ([moment, ...rest]) =>
    moment === 'start' ? start(rest) : end(rest),
  );
  return {
    ...launch,
    line: `${quote(channel.wrapper)} 0 - /bin/sh -c ${quote(launch.line)}`,
    onLine(line, stream) {
      runners.onLine(line, stream);
      const innermost = [...running.values()].at(-1);
      // Under `set -x`, the shell prints our marks too.
      const isOurs = line.includes(context.scratch) || /\bgrpo_(for|call)\b/.test(line);
      if (innermost && !isOurs && innermost.output.length < MOST_OUTPUT)
        innermost.output += `${line}\n`;
    },
    activity: runners.activity,
    close: () => channel.close(),
    read: async () => ({ ...(await runners.read()), parts }),
  };
}

/** Lines that run a command and leave its exit code in `status`. */
function logged(line: string, logs: readonly string[]): string[] {
  const [out, err] = logs.map((log) => quote(log));
  if (!out || !err) return [line, 'status=$?'];
  return [
    `${line} >${out} 2>${err}`,
    'status=$?',
    `command -p cat ${out}`,
    `command -p cat ${err} >&2`,
  ];
}
