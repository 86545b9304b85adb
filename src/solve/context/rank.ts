import { identifiersIn } from '../../base/text/identifiers';
import { holds, overlaps, textOf } from '../../code/lines';
import { withoutPaths, type Mention } from '../../code/mentions';
import { codeNamesIn, remarksIn, usesIn } from '../../code/names';
import { pieceAt, type Piece } from '../../code/source-file';
import type { FailingTest } from '../../testing/locate-test';
import type { Clues, Explored } from './clues';
import { referencesAmong, type References, type Weights } from './references';
import { matchWording } from './wording';

export interface Ranked {
  readonly piece: Piece;
  readonly score: number;
}

/** What each clue is worth to the piece that it points at. */
const WORTH = {
  selection: 6,
  innermostFrame: 1.5,
  usedByTest: 1,
  codeNameInTask: 1.2,
  plainNameInTask: 0.1,
  namedByTest: 0.3,
  nameInFailure: 0.3,
  wording: 0.5,
};

/** The share of a piece's weight that passes to what it calls, and how many calls deep. */
const PASSED_ON = 0.5;
const CALL_DEPTH = 4;

/** A class's head is mostly its documentation; its methods are pieces of their own. */
const CLASS_HEAD = 0.5;

/** Every piece that any clue reaches, the likeliest to need the change first. */
export function rank(explored: ReadonlyMap<string, Explored>, clues: Clues): Ranked[] {
  const references = referencesAmong(explored);
  const pieces = [...explored.values()].flatMap(({ file }) => file.pieces);
  const wording = matchWording(
    pieces.filter(({ isTest }) => !isTest),
    clues,
  );
  const reach = followCalls(
    sum([
      fromTests(clues.tests, references),
      fromPlaces(clues, explored),
      fromNames(clues, references),
    ]),
    references,
  );

  return pieces
    .map((piece) => {
      const nearness = explored.get(piece.path)?.nearness ?? 0;
      const words = (wording.get(piece) ?? 0) ** 1.5;
      // Clues that agree count for more than their sum.
      const reached = Math.sqrt(reach.get(piece) ?? 0) * (0.4 + words);
      const prior = (0.4 + 0.6 * nearness) * (piece.definition?.kind === 'class' ? CLASS_HEAD : 1);
      return { piece, score: (reached + WORTH.wording * words) * prior };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
}

/** What one test points at keeps half its weight; the other half depends on how many agree. */
function fromTests(tests: readonly FailingTest[], references: References): Weights {
  const byTest = tests.map((test) => fromTest(test, tests, references));
  const weights: Weights = new Map();
  for (const [piece, total] of sum(byTest)) {
    const most = Math.max(...byTest.map((one) => one.get(piece) ?? 0));
    weights.set(piece, (most + total / tests.length) / 2);
  }
  return weights;
}

/** A name counts for more on the line that failed, and for less if passing tests use it too. */
function fromTest(test: FailingTest, all: readonly FailingTest[], references: References): Weights {
  const { lines, path } = test.file;
  const failing = all.filter(({ file }) => file === test.file);
  const others = lines.filter((_, index) => !failing.some((range) => holds(range, index + 1)));
  const elsewhere = others.join('\n');
  const anchored = identifiersIn(test.anchors.map((line) => lines[line - 1]).join(' '));

  const weights: Weights = new Map();
  for (const use of usesIn(textOf(lines, test))) {
    const callees = references.resolve(use, path);
    if (callees.size === 0) continue;
    const rarity = 1 / (1 + Math.log1p((elsewhere.split(use.name).length - 1) / 2));
    const worth = WORTH.usedByTest * rarity * (anchored.has(use.name) ? 1 : 0.6);
    for (const [piece, weight] of callees) add(weights, piece, worth * weight);
  }
  return weights;
}

function fromPlaces(clues: Clues, explored: ReadonlyMap<string, Explored>): Weights {
  const { traces, mentions, focus } = clues;
  const piecesAt = (places: readonly Mention[]): Piece[] =>
    places.flatMap(({ path, line }) => {
      const file = explored.get(path)?.file;
      const piece = file && line ? pieceAt(file, line) : undefined;
      return piece && !piece.isTest ? [piece] : [];
    });

  const weights: Weights = new Map();
  for (const trace of traces) {
    [...new Set(piecesAt(trace))].forEach((piece, depth) => {
      add(weights, piece, WORTH.innermostFrame / (1 + depth) ** 2 / Math.sqrt(traces.length));
    });
  }
  for (const piece of piecesAt(mentions)) add(weights, piece, WORTH.selection);

  if (focus?.selection) {
    const selection = { from: focus.selection.startLine, to: focus.selection.endLine };
    const pieces = explored.get(focus.path)?.file.pieces ?? [];
    const selected = pieces.filter((piece) => overlaps(piece, selection));
    for (const piece of selected) add(weights, piece, WORTH.selection / Math.sqrt(selected.length));
  }
  return weights;
}

function fromNames({ task, targets, tests }: Clues, references: References): Weights {
  const remarks = tests.map((test) => remarksIn(textOf(test.file.lines, test))).join('\n');
  const failures = targets.map(({ failure = '' }) => withoutPaths(failure)).join('\n');
  const sources = [
    { worth: WORTH.codeNameInTask, names: codeNamesIn(task) },
    { worth: WORTH.plainNameInTask, names: identifiersIn(task) },
    { worth: WORTH.namedByTest, names: codeNamesIn(remarks) },
    { worth: WORTH.nameInFailure, names: codeNamesIn(failures) },
  ];

  const weights: Weights = new Map();
  for (const { worth, names } of sources) {
    for (const name of names) {
      const pieces = references.named(name).filter(({ isTest }) => !isTest);
      for (const piece of pieces) add(weights, piece, worth / pieces.length);
    }
  }
  return weights;
}

function followCalls(seeds: Weights, references: References): Weights {
  const steps = [seeds];
  for (let depth = 0; depth < CALL_DEPTH; depth++) {
    const next: Weights = new Map();
    for (const [piece, weight] of steps[depth] ?? []) {
      // A test's own helpers only stand between it and the code.
      const passed = weight * (piece.isTest ? 0.9 : PASSED_ON);
      if (passed < 0.002) continue;
      for (const [callee, share] of references.from(piece)) {
        next.set(callee, Math.max(next.get(callee) ?? 0, passed * share));
      }
    }
    steps.push(next);
  }
  return sum(steps);
}

function sum(all: readonly Weights[]): Weights {
  const total: Weights = new Map();
  for (const weights of all) for (const [piece, weight] of weights) add(total, piece, weight);
  return total;
}

function add(weights: Weights, piece: Piece, weight: number): void {
  weights.set(piece, (weights.get(piece) ?? 0) + weight);
}
