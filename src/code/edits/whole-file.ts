import { count } from '../../base/text/text';
import { isBlank } from '../lines';
import type { Sides } from './counterparts';
import { Refusal, type CodeEdit, type Splice } from './edit';
import { importedNames, isImport } from './imports';
import { shareKept, trimBlankLines, wordsOf } from './lines';
import {
  fullName,
  linesOf,
  outermost,
  statementsOutside,
  type Outline,
  type Statement,
} from './outline';
import { demonstrationsIn, isExport, withoutRambling } from './rambling';

/** A very short file may lose most of its lines in an honest rewrite. */
const MOST_LINES_DROPPED_FREELY = 3;

/**
 * Whether code is a new version of the whole file. Any doubt counts against it: taking a whole
 * file for definitions leaves old code behind, but the opposite mistake destroys some.
 */
export function isWholeFile(sides: Sides): boolean {
  const { file, reply } = sides;
  const statements = statementsOutside(file, outermost(file));
  const given = statementsOutside(reply, outermost(reply));
  const openings = new Set(given.map(openingOf));
  const code = statements.filter((statement) => !isImport(statement));

  if (code.some((statement) => isExport(statement) && !openings.has(openingOf(statement)))) {
    return false;
  }
  if (dropsImportInUse(sides, statements, given)) return false;
  if (opensWithDefinition(reply) && (!opensWithDefinition(file) || rambles(sides, given))) {
    return false;
  }

  const names = new Set(reply.definitions.map(fullName));
  const missing = file.definitions.filter((old) => !names.has(fullName(old)));
  const isFullSize = reply.tokens.length >= file.tokens.length * 0.9;
  const keepsCode = code.filter((one) => openings.has(openingOf(one))).length >= code.length * 0.75;

  const hasOwnCode = given.some((statement) => !isImport(statement));
  if (missing.length === 0 && isFullSize && hasOwnCode && !opensWithDefinition(reply)) return true;
  if (!keepsCode) return false;
  if (missing.length === 0) return dropsNoComment(sides);

  // Removing or renaming a definition is meant only if nothing uses it, and the rest was copied.
  const used = new Set(reply.tokens.map(({ text }) => text));
  const isCopy = file.definitions.some((old) => shareKept(linesOf(file, old), reply.lines) === 1);
  const hasExports = code.some(isExport);
  const isRemoved = missing.every(({ name }) => !used.has(name));
  const kept = file.definitions.length - missing.length;
  const isRenamed = isFullSize && reply.definitions.length >= file.definitions.length;
  return isRemoved && (hasExports || (isCopy && (isRenamed || kept >= missing.length * 3)));
}

export function replaceWholeFile(
  file: readonly string[],
  edit: CodeEdit,
  seen: 'whole' | 'excerpt',
): Splice {
  if (seen === 'excerpt') {
    throw new Refusal(
      'You saw only part of this file, so it cannot be replaced whole. Use SEARCH/REPLACE blocks.',
    );
  }
  const label = edit.label !== undefined && edit.label === file[0] ? [edit.label] : [];
  const lines = [...label, ...trimBlankLines(edit.lines)];

  const hasText = (line: string): boolean => !isBlank(line);
  const [before, after] = [file.filter(hasText).length, lines.filter(hasText).length];
  const dropped = before - after;
  if (after === 0 || (dropped > after && dropped > MOST_LINES_DROPPED_FREELY)) {
    throw new Refusal(
      `As a whole file, this would drop ${dropped} of its ${count(before, 'line')}. ` +
        'Send all of the file, or change a part with a SEARCH/REPLACE block.',
    );
  }

  // Blank lines at either end are not seen in a fence, so they stay as they were.
  const start = Math.max(0, file.findIndex(hasText));
  return { start, end: file.findLastIndex(hasText) + 1, lines };
}

/** Enough of a statement to know it again after a change. */
function openingOf({ text }: Statement): string {
  return text.startsWith('"') ? '"' : wordsOf(text).slice(0, 2).join(' ');
}

export function opensWithDefinition({ lines, definitions }: Outline): boolean {
  const start = definitions[0]?.commentLine;
  return start !== undefined && lines.slice(0, start - 1).every(isBlank);
}

/** A reply that brings one new import leaves out the others, though it needs them. */
function dropsImportInUse(
  { reply }: Sides,
  statements: readonly Statement[],
  given: readonly Statement[],
): boolean {
  const imported = new Set(given.filter(isImport).flatMap(({ text }) => wordsOf(text)));
  const used = new Set(reply.tokens.map(({ text }) => text));
  return statements.filter(isImport).some((statement) => {
    const isForEffect = /^import "[^"]*"$|__future__|\*$/.test(statement.text);
    if (isForEffect && reply.language !== 'go') {
      return !given.some(({ text }) => text === statement.text);
    }
    return importedNames(statement).some((name) => used.has(name) && !imported.has(name));
  });
}

/** Definitions sent without the comments above them, or the file's header, keep those. */
function dropsNoComment({ file, reply }: Sides): boolean {
  const commented = new Set(
    reply.definitions.filter((one) => one.commentLine < one.startLine).map(fullName),
  );
  const header = (outline: Outline): boolean => (outline.tokens[0]?.line ?? 0) > 0;
  return (
    (header(reply) || !header(file)) &&
    file.definitions.every(
      (old) => old.commentLine === old.startLine || commented.has(fullName(old)),
    )
  );
}

/** Trying the code out, or exporting it anew, is what follows a definition and not a file. */
function rambles(sides: Sides, given: readonly Statement[]): boolean {
  const { file, reply } = sides;
  const held = new Set(statementsOutside(file, outermost(file)).map(({ text }) => text));
  const oldNames = new Set(file.definitions.map(({ name }) => name));
  const changesCode = file.definitions.some(
    (old) => shareKept(linesOf(file, old), reply.lines) < 1,
  );
  const addsName = reply.definitions.some(({ name }) => !oldNames.has(name));
  const exportsAnew = given.some((statement) => isExport(statement) && !held.has(statement.text));

  const units = outermost(reply);
  return (
    demonstrationsIn(sides).length > 0 ||
    withoutRambling(sides, units, { started: false }).length < units.length ||
    (exportsAnew && changesCode && !addsName)
  );
}
