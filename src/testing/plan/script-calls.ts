import { parse as parseJsonc } from 'jsonc-parser';
import picomatch from 'picomatch';
import * as z from 'zod';
import { Fault } from '../../base/fault';
import { folderHolds, inFolder, type Project } from '../project';
import {
  joinWords,
  operands,
  optionValues,
  programName,
  withoutOptions,
  type Word,
} from '../shell';
import { readPackage, scriptOf, workspaceMembers, type Package } from './packages';

/** A package script that a command runs. */
export interface ScriptCall {
  readonly manifest: Package;
  readonly name: string;
  /** Arguments that the package manager appends to the script. */
  readonly args: readonly Word[];
}

const FOLDER_OPTIONS = ['--prefix', '-C', '--dir', '--cwd'];
const EVERY_MEMBER = ['--workspaces', '-ws', '--ws', '-r', '--recursive'];
const HARMLESS = [
  ...['--if-present', '--silent', '-s', '--parallel', '--stream', '--no-bail', '--sequential'],
  ...['--aggregate-output', '--workspace-concurrency'],
];
/** Elsewhere these are the runner's, as in `yarn test -t name`. */
const OF_FOREACH = ['--all', '-A', '--topological', '-t', '-pt'];

/**
 * The scripts that a command such as `npm test`, `pnpm -r build` or `run-s lint unit` runs.
 * `undefined` for any other command, and for a form that we cannot follow faithfully.
 */
export async function scriptCalls(
  project: Project,
  folder: string,
  words: readonly Word[],
): Promise<ScriptCall[] | undefined> {
  const program = programName(words[0]);
  const rest = words.slice(1);

  // Under Plug'n'Play, only Yarn itself can find a script's programs.
  if (project.has('.pnp.cjs')) return undefined;
  if (/^(run-[sp]|npm-run-all2?)$/.test(program)) return listedScripts(project, folder, rest);
  if (program === 'turbo') return turboTasks(project, folder, rest);
  if (/^(npm|pnpm|yarn|bun|lerna)$/.test(program)) return managed(project, folder, program, rest);
  return undefined;
}

async function listedScripts(
  project: Project,
  folder: string,
  words: readonly Word[],
): Promise<ScriptCall[] | undefined> {
  const manifest = await readPackage(project, folder);
  if (!manifest) return undefined;

  const asPath = (name: string): string => name.replaceAll(':', '/');
  const groups = operands(words, []).map(({ value }) =>
    Object.keys(manifest.scripts).filter((name) => picomatch(asPath(value))(asPath(name))),
  );
  // Scripts that run side by side may need each other, as tests need a server.
  const isRace = words.some(({ value }) => value === '-r' || value === '--race');
  if (isRace || groups.some((group) => group.length === 0)) return undefined;
  return groups.flat().map((name) => ({ manifest, name, args: [] }));
}

const turboTasksSchema = z.record(
  z.string(),
  z.object({ dependsOn: z.array(z.string()).optional() }),
);
const turboSchema = z.object({
  tasks: turboTasksSchema.optional(),
  pipeline: turboTasksSchema.optional(),
});

/** Each task in every package, after the tasks that it depends on. Turbo's own cache is not used. */
async function turboTasks(
  project: Project,
  folder: string,
  words: readonly Word[],
): Promise<ScriptCall[] | undefined> {
  const text = await project.text(inFolder(folder, 'turbo.json'));
  const settings = turboSchema.safeParse(parseJsonc(text)).data;
  const tasks = settings?.tasks ?? settings?.pipeline ?? {};
  const seen = new Set<string>();
  const visit = (task: string): string[] => {
    const name = task.replace(/^\^/, '');
    if (seen.has(name)) return [];
    seen.add(name);
    return [...(tasks[name]?.dependsOn ?? []).flatMap(visit), name];
  };

  const names = words
    .map(({ value }) => value)
    .filter((name) => name !== 'run')
    .flatMap(visit);
  if (!settings || [...names, ...Object.keys(tasks)].some((name) => /^-|#/.test(name)))
    return undefined;

  const members = await workspaceMembers(project, folder);
  return names.flatMap((name) =>
    members
      .filter((member) => scriptOf(member, name))
      .map((manifest) => ({ manifest, name, args: [] })),
  );
}

async function managed(
  project: Project,
  start: string,
  program: string,
  words: readonly Word[],
): Promise<ScriptCall[] | undefined> {
  const dashes = words.findIndex(({ value }) => value === '--');
  const own = dashes < 0 ? words : words.slice(0, dashes);
  const selectors = program === 'npm' ? ['-w', '--workspace'] : ['--filter', '-F', '--scope'];
  const filters = optionValues(own, selectors);
  const folder = inFolder(start, optionValues(own, FOLDER_OPTIONS)[0] ?? '.');
  const isForeach = own.some(({ value }) => value === 'foreach');
  const rest = withoutOptions(own, {
    flags: [...EVERY_MEMBER, ...HARMLESS, ...(isForeach ? OF_FOREACH : [])],
    valued: [...FOLDER_OPTIONS, ...selectors],
  });
  const take = (...values: string[]): boolean =>
    values.includes(rest[0]?.value ?? '') && rest.shift() !== undefined;

  if (program === 'yarn' && take('workspace')) filters.push(rest.shift()?.value ?? '');
  const fansOut =
    take('workspaces') ||
    program === 'lerna' ||
    filters.length > 0 ||
    own.some(({ value }) => EVERY_MEMBER.includes(value));
  take('foreach');
  const saysRun = take('run', 'run-script');
  const name = !saysRun && take('t', 'test') ? 'test' : rest.shift()?.value;

  // `bun test` is Bun's own runner, and `npm audit` is not the script of that name.
  if (!name || name.startsWith('-')) return undefined;
  if (!saysRun && (program === 'bun' || (program === 'npm' && name !== 'test'))) return undefined;
  if (program === 'lerna' && rest.length > 0) return undefined;
  if (filters.some((filter) => /\.\.\.|[[!^{]|^$/.test(filter))) return undefined;

  const passed = program === 'npm' ? operands(rest, []) : rest;
  const args = [...passed, ...(dashes < 0 ? [] : words.slice(dashes + 1))];
  const packages = fansOut
    ? (await workspaceMembers(project, folder)).filter(matching(filters, folder))
    : [await readPackage(project, folder)].filter((manifest) => manifest !== undefined);
  const calls = packages.flatMap((manifest) =>
    scriptsCalled(manifest, name, program).map((name) => ({ manifest, name, args })),
  );

  if (calls.length > 0) return calls;
  if (packages.length === 0 || (name !== 'test' && program !== 'npm')) return undefined;
  if (own.some(({ value }) => value === '--if-present')) return [];
  throw new Fault(
    'no-test-command',
    `\`${program} ${joinWords(words)}\` has nothing to run: there is no "${name}" script.`,
    'Add the script to package.json, or set tests.command in .grpo/config.json.',
  );
}

/** pnpm takes a regular expression too, as in `pnpm run "/^test:/"`. */
function scriptsCalled(manifest: Package, name: string, program: string): string[] {
  if (scriptOf(manifest, name)) return [name];
  const source = /^\/(.+)\/$/.exec(name)?.[1];
  if (program !== 'pnpm' || !source) return [];
  try {
    const selector = new RegExp(source);
    return Object.keys(manifest.scripts).filter((script) => selector.test(script));
  } catch {
    return [];
  }
}

function matching(filters: readonly string[], root: string): (member: Package) => boolean {
  return ({ name, folder }) =>
    filters.length === 0 ||
    filters.some(
      (filter) =>
        picomatch(filter, { bash: true })(name) ||
        picomatch(inFolder(root, filter))(folder) ||
        folderHolds(inFolder(root, filter), folder),
    );
}
