/** Which tools a repository uses, where, and on what. It runs nothing. */
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { isBuiltOrBorrowed } from '../../base/source-kinds';
import { folderHolds, inFolder, nearest, type Project } from '../project';
import { joinWords, operands, withoutOptions, type Word } from '../shell';
import type { Step } from '../step';
import { argumentsFor, commandsIn, commandsOf, type Command } from './calls';
import { includedBy, mayHoldSettings, settingsOf, type Settings } from './settings';
import type { Tool } from './tool';
import { TOOLS } from './tools';

/** A tool as one folder has set it up. */
export interface Check {
  readonly tool: Tool;
  readonly folder: string;
  /** Settings that the repository gives on the command line, quoted. */
  readonly options: string;
  /** Its settings list the files to check. */
  readonly hasOwnList: boolean;
  /** Files of settings that are not known by their names. */
  readonly furtherFiles: readonly string[];
  /** Whether the repository holds a file to this check. The file need not exist yet. */
  readonly covers: (path: string) => boolean;
  /** Whether the test command already runs the tool there. */
  readonly isInTests: (path: string) => boolean;
}

interface Call extends Command {
  readonly args: readonly Word[];
}

export async function findChecks(project: Project, plan: readonly Step[]): Promise<Check[]> {
  const commands = await commandsOf(project);
  const ofTests = plan.flatMap(({ source, folder }) => commandsIn(source, folder));
  const among = project.files.filter(mayHoldSettings);

  const checks = TOOLS.map(async (tool) => {
    const settings = await settingsOf(tool, { project, among });
    const calls = callsOf(tool, commands);
    const tested = callsOf(tool, ofTests).map(({ folder }) => folder);
    const folders = [
      ...new Set([...settings.map(folderOf), ...calls.map(({ folder }) => folder)]),
    ].filter((folder) => !isBuiltOrBorrowed(`${folder}/`));

    return Promise.all(
      folders.map(async (folder): Promise<Check> => {
        const own = settings.filter((file) => folderOf(file) === folder);
        const ownCalls = calls.filter((call) => call.folder === folder);
        const options = settingsAmong(tool, ownCalls[0]?.args ?? []);
        const scopes = ownCalls.map((call) => scopeOf(tool, call, project));
        const ownList = tool.kind === 'linter' ? tool.ownList : undefined;
        return {
          tool,
          folder,
          options: joinWords(options),
          hasOwnList: own.some(({ text }) => ownList?.test(text)),
          furtherFiles: [
            ...(await includedBy(project, own)),
            ...options.map(({ value }) => inFolder(folder, value.replace(/^-.*?=/, ''))),
          ],
          covers: (path) =>
            tool.reads.test(path) &&
            nearest(folders, path) === folder &&
            (scopes.length === 0 || scopes.some((holds) => holds(path))),
          isInTests: (path) => tested.some((at) => folderHolds(at, path)),
        };
      }),
    );
  });
  return (await Promise.all(checks)).flat();
}

function folderOf({ path }: Settings): string {
  return posix.dirname(path);
}

function callsOf(tool: Tool, commands: readonly Command[]): Call[] {
  return commands.flatMap((command) => {
    const args = argumentsFor(tool, command);
    return args ? [{ ...command, args }] : [];
  });
}

/** Only these are taken over, so that `--fix` and `--write` never are. */
function settingsAmong({ options = {} }: Tool, args: readonly Word[]): Word[] {
  const others = withoutOptions(args, options);
  const settings = args.filter((word) => !others.includes(word));
  // What a variable of make, tox or CI stands for is not known here.
  return settings.some(({ raw }) => /[$`{]/.test(raw)) ? [] : settings;
}

/** `mypy src` does not hold the tests to types. A call that names no code covers all of it. */
function scopeOf(tool: Tool, call: Call, project: Project): (path: string) => boolean {
  const { folder, args, hook } = call;
  const valued = [...(tool.options?.valued ?? []), '--exclude', '--extend-exclude'];
  const code = project.files.filter((path) => tool.reads.test(path));
  const named = operands(args, valued)
    .map(({ value }) => inFolder(folder, value.replace(/\/\.\.\.$/, '')))
    .map((pattern) => {
      const matches = picomatch(pattern, { dot: true });
      return (path: string) => folderHolds(pattern, path) || matches(path);
    })
    .filter((holds) => code.some(holds));

  return (path) =>
    (hook?.covers(posix.relative(folder, path)) ?? true) &&
    (named.length === 0 || named.some((holds) => holds(path)));
}
