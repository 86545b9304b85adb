/** Runs one check in a slot. */
import { structuredPatch } from 'diff';
import { mkdtemp } from 'node:fs/promises';
import { isAbsolute, join, posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Slot } from '../../workspace/slots/slot';
import { environmentFor } from '../environments/environment';
import type { SecretMask } from '../masking';
import { inFolder, type Project } from '../project';
import { plainText } from '../run/failure-text';
import { quote } from '../shell';
import { rootsOf, workspacePaths } from '../slot-paths';
import type { Check } from './find';
import type { Diagnostic, Formatter, Linter, Output } from './tool';

const MOST_OUTPUT_CHARACTERS = 16_000_000;

/** Printed after a formatter's output, to show whether that ends in a line break. */
const END = 'END';

export interface RunOptions {
  /** As the slot holds it, with any patch. */
  readonly project: Project;
  readonly slot: Slot;
  readonly mask: SecretMask;
  readonly timeoutMs: number;
}

/** `failed`: the tool is missing, or crashed. */
export type CheckRun = readonly Diagnostic[] | 'failed' | 'timeout';

export async function runCheck(
  check: Check,
  paths: readonly string[],
  place: RunOptions,
): Promise<CheckRun> {
  const { tool, folder } = check;
  const variants = (await tool.variants?.(place.project, folder)) ?? [''];
  const found: Diagnostic[] = [];

  for (const variant of variants) {
    const job = { ...place, check, options: `${check.options} ${variant}` };
    const run = await (tool.kind === 'linter' ? lint(tool, paths, job) : format(tool, paths, job));
    if (typeof run === 'string') return run;
    found.push(...run);
  }
  const roots = rootsOf(place.slot);
  return found.map(({ message, ...where }) => ({
    ...where,
    message: place.mask(plainText(message, roots)).replace(/\s+/g, ' ').trim(),
  }));
}

export async function isInstalled({ tool, folder }: Check, place: RunOptions): Promise<boolean> {
  return (await execute(tool.probe, folder, place)).exitCode === 0;
}

/** What a linter is pointed at for these files, from the workspace root. None is the whole project. */
export function targetsOf({ tool, hasOwnList }: Check, paths: readonly string[]): string[] {
  const takes = tool.kind === 'linter' ? tool.takes : 'files';
  if (takes === 'nothing' || hasOwnList) return [];
  return [...new Set(paths.map((path) => (takes === 'files' ? path : posix.dirname(path))))];
}

interface Job extends RunOptions {
  readonly check: Check;
  readonly options: string;
}

async function lint(tool: Linter, paths: readonly string[], job: Job): Promise<CheckRun> {
  const { folder } = job.check;
  const targets = targetsOf(job.check, paths);
  const line = [tool.command, job.options, ...targets.map((path) => argument(folder, path))];
  const { exitCode, timedOut, output } = await execute(line.join(' '), folder, job);
  if (timedOut) return 'timeout';

  const read = exitCode !== null && tool.exitCodes.includes(exitCode) && tool.read(output);
  if (!read || (exitCode !== 0 && read.length === 0)) return 'failed';

  // Findings in imported files depend on which files were named, and so cannot be compared.
  const isAsked = (path: string): boolean =>
    targets.length === 0 || targets.includes(path) || targets.includes(posix.dirname(path));
  return read.flatMap((diagnostic) => {
    const path = pathInProject(diagnostic.path, job);
    return path && isAsked(path) ? [{ ...diagnostic, path }] : [];
  });
}

async function format(tool: Formatter, paths: readonly string[], job: Job): Promise<CheckRun> {
  const { folder } = job.check;
  const found: Diagnostic[] = [];

  for (const path of paths) {
    const file = argument(folder, path);
    const line = `${tool.command(file)} ${job.options} < ${file} && echo ${END}`;
    const { exitCode, timedOut, output } = await execute(line, folder, job);
    if (timedOut) return 'timeout';
    if (exitCode !== 0 || !output.stdout.endsWith(END)) return 'failed';

    // Some print nothing for a file that they are told to leave alone.
    const formatted = output.stdout.slice(0, -END.length);
    if (formatted) found.push(...differences(path, await job.project.text(path), formatted));
  }
  return found;
}

function differences(path: string, text: string, formatted: string): Diagnostic[] {
  const plain = (one: string): string => one.replace(/^\uFEFF|\r(?=\n)/g, '');
  const { hunks } = structuredPatch('', '', plain(text), plain(formatted), '', '', { context: 0 });
  return hunks.map(({ oldStart, lines }) => {
    const wanted = lines.filter((line) => line.startsWith('+')).map((line) => line.slice(1).trim());
    const shown = wanted.filter(Boolean).join(' ⏎ ');
    const message = shown ? `Not formatted. Expected: ${shown}` : 'Not formatted.';
    return { path, line: Math.max(oldStart, 1), message };
  });
}

/** It starts with `./`, so that no name is taken for an option. */
function argument(folder: string, path: string): string {
  return quote(`./${posix.relative(folder, path)}`);
}

/** Cargo gives paths from the top of its workspace, which may lie above the folder. */
function pathInProject(path: string, { check, project, slot }: Job): string | undefined {
  if (isAbsolute(path)) return [workspacePaths(slot)(path)].find((own) => project.has(own));
  const names = check.folder.split('/');
  return [...names.map((_, up) => names.slice(0, names.length - up).join('/')), '.']
    .map((start) => inFolder(start, path.replaceAll('\\', '/')))
    .find((own) => project.has(own));
}

async function execute(
  line: string,
  folder: string,
  { project, slot, timeoutMs }: RunOptions,
): Promise<{ exitCode: number | null; timedOut: boolean; output: Output }> {
  const scratch = await mkdtemp(join(slot.scratch, 'check-'));
  const step = { folder, env: {}, source: '' };
  const lines = { stdout: [] as string[], stderr: [] as string[] };
  let size = 0;

  const { exitCode, timedOut } = await slot.run({
    ...(await environmentFor({ project, step, slot, scratch })),
    line,
    folder,
    timeoutMs,
    onLine(text, stream) {
      size += text.length + 1;
      if (size <= MOST_OUTPUT_CHARACTERS) lines[stream].push(stripVTControlCharacters(text));
    },
  });
  const output = { stdout: lines.stdout.join('\n').trimEnd(), stderr: lines.stderr.join('\n') };
  return { exitCode: size > MOST_OUTPUT_CHARACTERS ? null : exitCode, timedOut, output };
}
