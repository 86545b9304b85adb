/** A function that is yet to be written has no calls to follow, so its needs are guessed. */
import { identifiersIn } from '../../base/text/identifiers';
import { textOf } from '../../code/lines';
import { stemOf } from '../../code/paths';
import type { Piece, SourceFile } from '../../code/source-file';
import type { Explored } from './clues';

const SAYS_SO = /not ?implemented|\b(?:todo|unimplemented)\b|^(?:pass|\.\.\.)$/i;

/** `body` is all that follows the function's head. */
export function isPlaceholder(body: string): boolean {
  const lines = body
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /[^{}();,]/.test(line));
  return lines.length === 0 || (lines.length <= 2 && lines.some((line) => SAYS_SO.test(line)));
}

export function holdsPlaceholder({ lines }: SourceFile, { definition }: Piece): boolean {
  if (definition?.kind !== 'function' || definition.headEndLine === definition.endLine)
    return false;
  return isPlaceholder(textOf(lines, { from: definition.headEndLine + 1, to: definition.endLine }));
}

/** What a file imports and does not use. A module that is imported whole can give all that it defines. */
export function unusedImports(
  { file, imports }: Explored,
  explored: ReadonlyMap<string, Explored>,
  { wholeModules }: { readonly wholeModules: boolean },
): { file: SourceFile; piece: Piece }[] {
  const namesIn = (isImports: boolean): string[] =>
    file.pieces.flatMap((piece) =>
      piece.isImports === isImports ? [...identifiersIn(piece.text)] : [],
    );
  const used = new Set(namesIn(false));
  const imported = namesIn(true);
  const unused = new Set(imported.filter((name) => !used.has(name)));

  return imports.flatMap((path) => {
    const from = explored.get(path)?.file;
    const defined = from?.pieces.filter(({ name, isTest }) => name && !isTest) ?? [];
    const isWhole =
      wholeModules &&
      [...unused].some((name) => stemOf(name) === stemOf(path)) &&
      !defined.some(({ name = '' }) => imported.includes(name));
    const wanted = defined.filter(({ name = '' }) => isWhole || unused.has(name));
    return from ? wanted.map((piece) => ({ file: from, piece })) : [];
  });
}
