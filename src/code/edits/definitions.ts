import { startOf } from '../../base/text/text';
import type { Definition } from '../syntax/definition';
import { pairUp, unitsOfReply, type Pair, type Sides } from './counterparts';
import { Refusal, type Splice } from './edit';
import { addImports, importedNames, isImport } from './imports';
import { shareKept, wordsOf } from './lines';
import { outermost, statementsOutside, wordsIn, type Statement } from './outline';
import { placeDefinitions } from './placement';
import { demonstrationsIn, isExport, withoutRambling } from './rambling';

/** Puts a reply's definitions and imports into a file, and leaves the rest of the file alone. */
export function mergeDefinitions(sides: Sides, { started }: { started: boolean }): Splice[] {
  const { file, reply } = sides;

  const units = unitsOfReply(sides);
  const kept = withoutRambling(sides, units, { started });
  const first = kept[0];
  if (!first) {
    throw new Refusal(
      'The code is neither the whole file nor a complete definition. Use a SEARCH/REPLACE block.',
    );
  }

  const pairs = pairUp(sides, kept);
  refuseMisfits(sides, pairs);

  const statements = statementsOutside(reply, units);
  const used = wordsIn(reply, kept);
  const imports = statements
    .filter(isImport)
    .filter(
      (one) => one.end < first.startLine || importedNames(one).some((name) => used.has(name)),
    );
  const others = started ? [] : statements.filter((statement) => !isImport(statement));

  return [
    ...addImports(file, reply, imports),
    ...placeDefinitions(sides, pairs),
    ...placeStatements(sides, others, pairs),
  ];
}

/** A method rewritten as a free function would be added beside the one that it was to replace. */
function refuseMisfits({ file }: Sides, pairs: readonly Pair[]): void {
  if (pairs.some(({ old }) => old) || file.language === 'go') return;

  const isNamesake = (old: Definition): boolean =>
    pairs.some(({ fresh }) => !fresh.parent && fresh.name === old.name);
  const method = file.definitions.find(isNamesake);
  if (!method) return;
  throw new Refusal(
    `${method.name} is a method of ${method.parent}, at line ${method.startLine}. Write it as one.`,
  );
}

/** Other statements have no name to be placed by, so all but a longer list of exports are refused. */
function placeStatements(
  sides: Sides,
  statements: readonly Statement[],
  pairs: readonly Pair[],
): Splice[] {
  const { file, reply } = sides;
  const existing = statementsOutside(file, outermost(file));
  const held = new Set(existing.map(({ text }) => text));
  const added = new Set(pairs.filter(({ old }) => !old).map(({ fresh }) => fresh.name));
  const firstEnd = pairs[0]?.fresh.endLine ?? 0;
  const demonstrations = demonstrationsIn(sides);
  const rambling = demonstrations.find(({ start }) => start >= firstEnd)?.start ?? Infinity;

  return statements.flatMap((statement): Splice[] => {
    const lines = reply.lines.slice(statement.start, statement.end);
    if (held.has(statement.text) || statement.start >= rambling) return [];

    if (isExport(statement)) {
      const words = new Set(wordsOf(statement.text));
      if (![...added].some((name) => words.has(name))) return [];
      const shorter = existing.find(
        (old) => isExport(old) && wordsOf(old.text).every((word) => words.has(word)),
      );
      if (shorter) return [{ start: shorter.start, end: shorter.end, lines }];
    } else if (shareKept(lines, file.lines) === 1) {
      return [];
    }
    throw new Refusal(
      `It is not clear where this belongs: ${startOf(lines[0]?.trim() ?? '', 200)}\n` +
        'Send only complete definitions and imports, or use SEARCH/REPLACE blocks.',
    );
  });
}
