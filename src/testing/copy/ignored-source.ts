/**
 * Ignored code is in the copy, so a traceback can quote it, and no pattern knows every secret. Its
 * lines are therefore masked in test output, whatever they hold.
 */
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { groupBy } from '../../base/collections';
import { inspect, unlessUnreachable } from '../../base/disk';
import { REDACTED } from '../../base/secrets/secrets';
import { isCodePath, saysItIsGenerated } from '../../base/source-kinds';
import { decodeText } from '../../base/text/text';
import { isBuildFolder, isGeneratedFolder } from '../../workspace/ignored-kinds';
import type { Project } from '../project';

interface Source {
  readonly text: string;
  /** The start of each line, since a runner may cut a long one short. */
  readonly lines: ReadonlySet<string>;
  /** An error's message, or the arguments of a frame, show a string without its line. */
  readonly strings: readonly string[];
}

const LINE_START = 60;
const SHORTEST = 6;
/** A runner puts a marker or a line number before the code that it quotes. */
const LONGEST_MARGIN = 200;
const LARGEST_FILE = 32 * 1024 ** 2;
/** Past this many, a hand-written file is masked only where the output names it. */
const MOST_ALWAYS_MASKED = 300;

const STRING = /(["'`])((?:\\.|(?!\1)[^\\\n]){0,500})\1/g;
const LETTERS_AND_DIGITS = /^(?=.*\d)(?=.*[a-z]).{8}/i;

export function ignoredSourceMask(
  project: Project,
  ignoredFiles: readonly string[],
): (text: string) => string {
  const code = ignoredFiles.filter(isCodePath);
  if (code.length === 0) return (text) => text;

  const [ignoredIn, trackedIn] = [namedAmong(code), namedAmong(project.files)];
  const handWritten = code.filter((path) => !isOutput(path)).slice(0, MOST_ALWAYS_MASKED);
  const sources = new Map<string, Source>();
  function read(path: string): Source {
    const source = sources.get(path) ?? sourceOf(project, path);
    sources.set(path, source);
    return source;
  }

  return (text) => {
    const named = ignoredIn(text).map(read);
    const hidden = [...new Set([...named, ...handWritten.map(read)])];
    // Build output repeats the project's own lines, which the model needs to see.
    const shown = trackedIn(text).map(read);

    const strings = hidden
      .flatMap((source) =>
        source.strings.filter((one) => named.includes(source) || LETTERS_AND_DIGITS.test(one)),
      )
      .filter((one) => text.includes(one) && !project.has(one))
      .filter((one) => !shown.some((source) => source.text.includes(one)))
      .sort((a, b) => b.length - a.length);
    const lines = text.split('\n').map((line) => maskedLine(line, { hidden, shown }));
    return strings.reduce((rest, one) => rest.replaceAll(one, REDACTED), lines.join('\n'));
  };
}

function maskedLine(
  line: string,
  { hidden, shown }: { readonly hidden: readonly Source[]; readonly shown: readonly Source[] },
): string {
  for (const { index } of line.slice(0, LONGEST_MARGIN).matchAll(/(?<=^|[\s|:])\S/g)) {
    const start = startOfLine(line.slice(index));
    if (shown.some(({ lines }) => lines.has(start))) break;
    if (hidden.some(({ lines }) => lines.has(start))) return line.slice(0, index) + REDACTED;
  }
  return line;
}

function startOfLine(line: string): string {
  return line.trim().slice(0, LINE_START);
}

function sourceOf({ origin }: Project, path: string): Source {
  const file = join(origin, path);
  const fits = (inspect(file)?.size ?? 0) <= LARGEST_FILE;
  const bytes = fits ? unlessUnreachable(() => readFileSync(file)) : undefined;
  const text = bytes ? decodeText(bytes) : '';
  const isLong = (part: string): boolean => part.length >= SHORTEST;

  // The strings of generated code are the project's own messages.
  const literals = isOutput(path) || saysItIsGenerated(text) ? [] : [...text.matchAll(STRING)];
  return {
    text,
    lines: new Set(text.split('\n').map(startOfLine).filter(isLong)),
    strings: [...new Set(literals.map(([, , value = '']) => value).filter(isLong))],
  };
}

function isOutput(path: string): boolean {
  const folders = posix.dirname(path).split('/');
  return folders.some((name) => isBuildFolder(name) || isGeneratedFolder(name));
}

/** A frame's path may start at a package's folder, or above the root. */
function namedAmong(paths: readonly string[]): (text: string) => string[] {
  const byName = groupBy(paths, (path) => posix.basename(path));
  return (text) =>
    [...new Set(text.match(/[\w@./-]+/g))].flatMap((word) => {
      const ending = `/${word.replace(/^(\.*\/)+/, '')}`;
      const namesakes = byName.get(posix.basename(word)) ?? [];
      return namesakes.filter((path) => `/${path}`.endsWith(ending) || ending.endsWith(`/${path}`));
    });
}
