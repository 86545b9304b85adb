import { Fault } from '../../base/fault';
import { isTestPath } from '../../base/source-kinds';
import { count, estimateTokens } from '../../base/text/text';
import { openersAbove, type Range } from '../../code/lines';
import type { Piece, SourceFile } from '../../code/source-file';
import type { Clues, Explored } from './clues';
import type { Context, ContextFile } from './context';
import { narrowed } from './excerpt';
import { likelyFunctionsIn } from './likely-functions';
import { holdsPlaceholder, unusedImports } from './placeholder';
import type { Ranked } from './rank';
import { costOf, createSelection, wholeOf, type Selection } from './selection';

interface Material {
  readonly explored: ReadonlyMap<string, Explored>;
  readonly ranked: readonly Ranked[];
  readonly clues: Clues;
  readonly smallModel?: boolean;
}

/** Shares of the budget. */
const FOR_TESTS = 0.2;
const FOR_OUTLINES = 0.03;
const FOR_UNUSED_IMPORTS = 0.4;

/** A file is left out, room or not, unless its best piece has this share of the best score. */
const RELEVANT = 0.15;
/** The share of a file's best score that its other pieces get, and its imports. */
const SAME_FILE = 0.03;
const IMPORTS = 0.3;
/** The share of a piece's score that goes to the next one, since related code sits together. */
const ADJACENT = 0.15;

const MOST_FILES = 12;
const SMALL_TEST_FILE_TOKENS = 600;

/** Spends the budget on what matters most, and leaves the rest unspent. */
export function pack(material: Material, budgetTokens: number): Omit<Context, 'guides'> {
  const selection = createSelection(budgetTokens);
  const sources = relevantSources(material);

  admitNamed(selection, material);
  addTests(selection, material, budgetTokens * (sources.size > 0 ? FOR_TESTS : 1));
  addSources(selection, material, sources, budgetTokens * FOR_OUTLINES);
  for (const outline of [4, 12, 40]) {
    for (const file of sources.keys()) {
      if (selection.chosen.has(file)) selection.add(file, { outline });
    }
  }

  const files = [...new Set([...sources.keys(), ...selection.chosen.keys()])].flatMap((file) => {
    const text = selection.chosen.get(file)?.text;
    return text === undefined ? [] : [contextFile(file, text, material)];
  });
  return { files, likelyFunctions: likelyFunctionsIn(selection, material.ranked) };
}

/** Each with the score of its best piece, best first. */
function relevantSources({ explored, ranked, clues }: Material): Map<SourceFile, number> {
  const scored = ranked.filter(({ piece }) => !piece.isTest);
  const top = scored[0]?.score ?? 1;
  const bestIn = (path: string): number =>
    scored.find(({ piece }) => piece.path === path)?.score ?? 0;

  const sources = [...explored.values()].flatMap(({ path, file, nearness }) => {
    if (clues.named.includes(path)) return [[file, top + bestIn(path)] as const];
    if (isTestPath(path) && path !== clues.focus?.path) return [];
    // A file matters though nothing in it matches, if a clue names it or no other file does better.
    const isSure = nearness >= 0.9 || scored.length === 0;
    const score = Math.max(bestIn(path), isSure ? top * Math.max(RELEVANT, nearness * 0.3) : 0);
    return score >= top * RELEVANT ? [[file, score] as const] : [];
  });
  return new Map(sources.sort((a, b) => b[1] - a[1]).slice(0, MOST_FILES + clues.named.length));
}

function admitNamed(selection: Selection, material: Material): void {
  const files = namedFiles(material);
  if (files.every((file) => selection.add(file, {}))) return;
  throw new Fault(
    'usage',
    `The prompt has no room for the ${count(files.length, 'file')} that you named.`,
    'Name fewer files, raise contextTokens, or choose a model with a larger window.',
  );
}

function namedFiles({ explored, clues }: Material): SourceFile[] {
  return clues.named.flatMap((path) => explored.get(path)?.file ?? []);
}

function addTests(
  selection: Selection,
  { clues, ranked, explored }: Material,
  tokens: number,
): void {
  const reserve = selection.tokensLeft() - tokens;
  for (const test of clues.tests) {
    const { file, anchors } = test;
    const groups = openersAbove(file.lines, test.from).map((line) => ({ from: line, to: line }));
    const room = (selection.tokensLeft() - reserve) * 0.6;
    const isShown =
      selection.add(file, { ranges: [test, ...groups], reserve }) ||
      (!selection.chosen.has(file) &&
        selection.add(file, { ranges: narrowed(file, test, { anchors, tokens: room }), reserve }));
    const imports = file.pieces.filter(({ isImports }) => isImports);
    if (isShown) selection.add(file, { ranges: imports, reserve });
  }

  const shown = clues.tests.map(({ file }) => file).filter((file) => selection.chosen.has(file));
  for (const file of new Set(shown)) {
    if (estimateTokens(file.text) > SMALL_TEST_FILE_TOKENS) continue;
    selection.add(file, { ranges: wholeOf(file), reserve });
  }

  const fixtures = ranked.filter(({ piece }) => piece.isTest && piece.name).slice(0, 3);
  for (const { piece, score } of fixtures) {
    const file = explored.get(piece.path)?.file;
    if (file && score > 0.1) selection.add(file, { ranges: withHeads(file, piece), reserve });
  }
}

function addSources(
  selection: Selection,
  material: Material,
  sources: ReadonlyMap<SourceFile, number>,
  reserve: number,
): void {
  const scores = new Map(material.ranked.map(({ piece, score }) => [piece, score]));
  const scoreOf = (piece?: Piece): number => (piece && !piece.isTest && scores.get(piece)) || 0;
  const offers = [...sources].flatMap(([file, best]) =>
    file.pieces.map((piece, place) => {
      const [above = 0, own = 0, below = 0] = [-1, 0, 1].map((step) =>
        scoreOf(file.pieces[place + step]),
      );
      const score =
        own + (above + below) * ADJACENT + best * (piece.isImports ? IMPORTS : SAME_FILE);
      // Of two equally likely pieces the shorter is the better buy, but not in proportion.
      return { file, piece, own, value: score / (estimateTokens(piece.text) + 150) ** 0.35 };
    }),
  );

  const [likeliest] = offers.toSorted((a, b) => b.own - a.own);
  if (likeliest) addPiece(selection, likeliest, material.clues);
  if (likeliest && holdsPlaceholder(likeliest.file, likeliest.piece)) {
    addUnusedImports(selection, likeliest.file, material);
  }

  for (const file of namedFiles(material)) {
    if (costOf(file.path, file.text) > selection.tokensLeft()) continue;
    selection.add(file, { ranges: wholeOf(file) });
  }
  for (const { file, piece } of offers.sort((a, b) => b.value - a.value)) {
    if (estimateTokens(piece.text) > selection.tokensLeft() - reserve) continue;
    selection.add(file, { ranges: withHeads(file, piece), reserve });
  }
  for (const file of sources.keys()) selection.add(file, { ranges: wholeOf(file) });
}

function addUnusedImports(
  selection: Selection,
  file: SourceFile,
  { explored, smallModel }: Material,
): void {
  const reserve = selection.tokensLeft() * (1 - FOR_UNUSED_IMPORTS);
  const importer = explored.get(file.path);
  // A small model calls all that it is shown, so it is spared a module's whole stock.
  const wanted = importer ? unusedImports(importer, explored, { wholeModules: !smallModel }) : [];
  // All the code goes first, since one long comment could take the room of the rest.
  for (const { file: from, piece } of wanted) {
    const code = { from: piece.definition?.startLine ?? piece.from, to: piece.to };
    selection.add(from, { ranges: [code], reserve });
  }
  for (const { file: from, piece } of wanted) {
    selection.add(from, { ranges: withHeads(from, piece), reserve });
  }
}

/** The whole piece, or if it is too long, the part that the clues point at. */
function addPiece(
  selection: Selection,
  { file, piece }: { file: SourceFile; piece: Piece },
  { traces, mentions, focus }: Clues,
): void {
  if (selection.add(file, { ranges: withHeads(file, piece) })) return;
  const selected = { path: focus?.path, line: focus?.selection?.startLine };
  const anchors = [selected, ...mentions, ...traces.flat()].flatMap(({ path, line = 0 }) =>
    path === file.path && line >= piece.from && line <= piece.to ? [line] : [],
  );
  const tokens = selection.tokensLeft() * 0.7;
  selection.add(file, { ranges: narrowed(file, piece, { anchors: anchors.slice(0, 3), tokens }) });
}

/** A method makes no sense without the line that opens its class. */
function withHeads(file: SourceFile, piece: Piece): Range[] {
  return [piece, ...openersAbove(file.lines, piece.from).map((line) => ({ from: line, to: line }))];
}

/** Rewriting a redacted file whole would lose its secrets, so it never counts as shown whole. */
function contextFile(file: SourceFile, text: string, { explored }: Material): ContextFile {
  return {
    path: file.path,
    text,
    extent: text === file.text && !file.isRedacted ? 'whole' : 'excerpt',
    role: isTestPath(file.path) ? 'test' : 'source',
    reason: explored.get(file.path)?.reason ?? '',
  };
}
