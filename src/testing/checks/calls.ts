/** The commands with which a repository runs its tools: in scripts, hooks and CI. */
import { posix } from 'node:path';
import { parse as parseYaml } from 'yaml';
import * as z from 'zod';
import { parseIfJson } from '../../base/json';
import type { Project } from '../project';
import { isAssignment, programName, splitChain, wordsOf, type Word } from '../shell';
import type { Tool } from './tool';

export interface Command {
  readonly folder: string;
  /** From the program that does the work. Of a hook from another repository, only its arguments. */
  readonly words: readonly Word[];
  /** For a hook of pre-commit: its id, and whether it is run on a path from `folder`. */
  readonly hook?: { readonly id: string; readonly covers: (path: string) => boolean };
}

/** What may stand before the program: `uv run --frozen`, `python -m`, `$(PYTHON) -m`. */
const LEAD_IN =
  /^(-.*|\$.*|env|cross-env|npx|pnpx|bunx|npm|pnpm|yarn|uvx?|poetry|pipenv|pdm|hatch|python[\d.]*|run|exec)$/;

const scripts = z.object({ scripts: z.record(z.string(), z.string().catch('')) });
const filters = { files: z.string().optional(), exclude: z.string().optional() };
const hook = z.object({
  ...filters,
  id: z.string(),
  entry: z.string().optional(),
  args: z.array(z.coerce.string()).default([]),
});
const preCommit = z.object({
  ...filters,
  repos: z.array(z.object({ hooks: z.array(hook).catch([]) })),
});
const steps = z.array(z.object({ run: z.string().catch('') })).catch([]);
const workflow = z.object({ jobs: z.record(z.string(), z.object({ steps })) });

const SOURCES: readonly [RegExp, (text: string, folder: string) => Command[]][] = [
  [/(^|\/)package\.json$/, packageScripts],
  [/(^|\/)\.pre-commit-config\.ya?ml$/, preCommitHooks],
  [/(^|\/)(GNUm|m|M)akefile$/, makeRecipes],
  [/(^|\/)tox\.ini$/, toxCommands],
  [/^\.github\/workflows\/[^/]+\.ya?ml$/, workflowSteps],
];

export async function commandsOf(project: Project): Promise<Command[]> {
  const found = SOURCES.flatMap(([pattern, read]) =>
    project.files
      .filter((path) => pattern.test(path))
      .map(async (path) => read(await project.text(path), posix.dirname(path))),
  );
  return (await Promise.all(found)).flat();
}

/** The simple commands of a script, as far as they can be told without running it. */
export function commandsIn(script: string, folder: string): Command[] {
  return script
    .replace(/\\\r?\n/g, ' ')
    .split(/\r?\n|&&|[;|]|\$\((?=\w+ )/)
    .flatMap((line) => splitChain(line.replace(/\s#.*|\s\d?>.*|\)["\s]*$/, '')) ?? [])
    .map((words) => {
      const start = words.findIndex(
        (word) => !isAssignment(word) && !LEAD_IN.test(programName(word)),
      );
      return { folder, words: start < 0 ? [] : words.slice(start) };
    });
}

/** The arguments that the command gives to the tool; `undefined` if it does not run it. */
export function argumentsFor(tool: Tool, { words, hook }: Command): readonly Word[] | undefined {
  const [program, ...args] = words;
  const line = [programName(program), ...args.map(({ value }) => value)].join(' ');
  const start = tool.call.exec(line)?.[0];
  if (start) return words.slice(start.trim().split(' ').length);
  return hook && tool.hooks?.includes(hook.id) ? words : undefined;
}

function packageScripts(text: string, folder: string): Command[] {
  const lines = Object.values(scripts.safeParse(parseIfJson(text)).data?.scripts ?? {});
  return commandsIn(lines.join('\n'), folder);
}

function makeRecipes(text: string, folder: string): Command[] {
  const lines = text.replace(/\\\r?\n/g, ' ').match(/(?<=^\t[@-]*)[^@-].*/gm) ?? [];
  return commandsIn(lines.join('\n'), folder);
}

function toxCommands(text: string, folder: string): Command[] {
  const blocks = text.match(/(?<=^commands *=).*(\r?\n[ \t]+.*)*/gm) ?? [];
  // A line may start with the environments that it is for.
  return commandsIn(blocks.join('\n').replace(/^\s*[\w,!{}.-]+: /gm, ''), folder);
}

function workflowSteps(text: string): Command[] {
  const jobs = Object.values(workflow.safeParse(parseIfYaml(text)).data?.jobs ?? {});
  return jobs.flatMap((job) => job.steps).flatMap(({ run }) => commandsIn(run, '.'));
}

function preCommitHooks(text: string, folder: string): Command[] {
  const config = preCommit.safeParse(parseIfYaml(text)).data;
  if (!config) return [];

  return config.repos
    .flatMap(({ hooks }) => hooks)
    .map(({ id, entry = '', args, ...own }) => {
      const covers = (path: string): boolean =>
        [config, own].every(
          ({ files, exclude }) => (matches(files, path) ?? true) && !matches(exclude, path),
        );
      const words = [...(commandsIn(entry, folder)[0]?.words ?? []), ...wordsOf(args)];
      // An entry says what is run, whatever the hook is called.
      return { folder, words, hook: { id: entry ? '' : id, covers } };
    });
}

/** By one of Python's patterns; `undefined` if there is none, or none that we can read. */
function matches(pattern: string | undefined, path: string): boolean | undefined {
  if (!pattern) return undefined;
  const isVerbose = pattern.trimStart().startsWith('(?x)');
  try {
    return new RegExp(isVerbose ? pattern.replace(/\(\?x\)|#.*|\s/g, '') : pattern).test(path);
  } catch {
    return undefined;
  }
}

function parseIfYaml(text: string): unknown {
  try {
    return parseYaml(text, { logLevel: 'silent' });
  } catch {
    return undefined;
  }
}
