import { Refusal, type Edit } from '../edits/edit';
import { indentOf } from '../edits/lines';
import { isBlank } from '../lines';
import { commandOn, type Command } from './commands';
import {
  closingFence,
  closingProseFence,
  fenceOn,
  holdsProse,
  pathInFence,
  type Fence,
} from './fence';
import { pathInSentence, pathOnLine } from './path-line';
import { BLOCK_FORM, readBlock, REPLACE, SEARCH } from './search-replace';
import { endOfBareDiff, parseDiff, startsDiff } from './unified-diff';

/**
 * How sure it is that an edit is meant as one. `marked` has a syntax that nothing else has,
 * `headed` is a fence under a path, and `loose` is any other fence, which may only illustrate.
 */
type Certainty = 'marked' | 'headed' | 'loose';

export type Part = Command | { kind: 'edit'; edit: Edit; certainty: Certainty };

const NOT_SOURCE = /^(?:bash|sh|shell|zsh|console|text|txt|plaintext|output|log|pycon)$/i;

/** What the lines before a fence or a block say of its path. */
interface Heading {
  /** On a line of its own, just above. */
  readonly path?: string;
  /** In a sentence just above, or on a line of its own further up. */
  readonly mentioned?: string;
}

/** The edits and commands of a reply, in order. Throws a `Refusal` at anything left open. */
export function* scan(lines: readonly string[]): Generator<Part> {
  let heading: Heading = {};
  let blockPath: string | undefined;
  let isInFenceOfBlocks = false;

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const fence = fenceOn(line);

    if (SEARCH.test(line)) {
      blockPath = heading.path ?? heading.mentioned ?? blockPath;
      const { edit, end } = readBlock(lines, index, blockPath);
      yield { kind: 'edit', edit, certainty: 'marked' };
      [index, heading] = [end, {}];
    } else if (REPLACE.test(line)) {
      throw new Refusal(`A block has no SEARCH marker. ${BLOCK_FORM}`);
    } else if (fence?.info === '' && (isInFenceOfBlocks || index === lines.length - 1)) {
      isInFenceOfBlocks = false;
    } else if (fence && holdsBlocks(lines, index)) {
      isInFenceOfBlocks = true;
      heading = { ...heading, path: pathInFence(fence) ?? heading.path };
    } else if (fence) {
      index = yield* scanFence(lines, index, { fence, heading });
      heading = {};
    } else if (startsDiff(lines, index)) {
      const end = endOfBareDiff(lines, index);
      yield* asParts(parseDiff(lines.slice(index, end), undefined), 'marked');
      [index, heading] = [end - 1, {}];
    } else if (!isBlank(line)) {
      const command = commandOn(line);
      if (command) yield command;
      heading = command ? {} : headingAfter(line, heading);
    }
  }
}

function headingAfter(line: string, previous: Heading): Heading {
  const path = pathOnLine(line);
  if (path) return { path, mentioned: path };

  const introduces = line.trimEnd().endsWith(':') || line.startsWith('#');
  const mentioned = introduces ? pathInSentence(line) : undefined;
  if (mentioned && /\b(?:create|new file)\b/i.test(line)) return { path: mentioned, mentioned };
  return { mentioned: mentioned ?? previous.mentioned };
}

function holdsBlocks(lines: readonly string[], opening: number): boolean {
  for (let index = opening + 1; index < lines.length && !fenceOn(lines[index]); index++) {
    if (SEARCH.test(lines[index] ?? '')) return true;
  }
  return false;
}

/** Returns the index of the closing fence. */
function* scanFence(
  lines: readonly string[],
  opening: number,
  { fence, heading }: { fence: Fence; heading: Heading },
): Generator<Part, number> {
  const outerPath = pathInFence(fence) ?? heading.path;
  const first = lines[opening + 1] ?? '';
  const innerPath = labelledPath(first, outerPath);
  const path = outerPath ?? innerPath;
  const isDiff = /^(?:u?diff|patch)$/.test(fence.info) || startsDiff(lines, opening + 1);

  const isProse = !isDiff && (holdsProse(path) || /^(?:md|markdown)$/.test(fence.info));
  const end = isDiff
    ? closingDiffFence(lines, opening)
    : (isProse ? closingProseFence : closingFence)(lines, opening);
  if (end === undefined) {
    throw new Refusal(
      'A code fence is not closed. Close it; if the file holds fences, put a longer one around it.',
    );
  }

  const body = lines
    .slice(opening + (innerPath ? 2 : 1), end)
    .map((line) => line.slice(Math.min(fence.indent, indentOf(line).length)));
  const commands = body.filter((line) => !isBlank(line)).map(commandOn);

  if (isDiff && !/\.(?:diff|patch)$/.test(path ?? '')) {
    const hasHeaders = body.some((_, index) => startsDiff(body, index));
    const certainty = hasHeaders ? 'marked' : path ? 'headed' : 'loose';
    yield* asParts(parseDiff(body, path ?? heading.mentioned), certainty);
  } else if (!path && commands.every((command) => command !== undefined)) {
    yield* commands;
  } else if (path) {
    const label = innerPath ? { label: first } : {};
    yield* asParts([{ kind: 'code', path, lines: body, ...label }], 'headed');
  } else if (!NOT_SOURCE.test(fence.info)) {
    yield* asParts([{ kind: 'code', path: heading.mentioned, lines: body, loose: true }], 'loose');
  }
  return end;
}

/** The path on a fence's first line. Under a heading, that line is the file's unless it repeats it. */
function labelledPath(line: string, outerPath: string | undefined): string | undefined {
  const path = /^[-+ ]/.test(line) || commandOn(line) ? undefined : pathOnLine(line);
  if (outerPath) return path === outerPath ? path : undefined;
  return path && pathInSentence(path) === path ? path : undefined;
}

/** In a diff, a fence behind one space is an unchanged line of the file. */
function closingDiffFence(lines: readonly string[], opening: number): number | undefined {
  const closing = /^\s*(?:`+|~+)/.exec(lines[opening] ?? '')?.[0];
  for (let index = opening + 1; index < lines.length; index++) {
    if (lines[index]?.trimEnd() === closing) return index;
  }
  return undefined;
}

function asParts(edits: readonly Edit[], certainty: Certainty): Part[] {
  return edits.map((edit) => ({ kind: 'edit', edit, certainty }));
}
