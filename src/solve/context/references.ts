import { posix } from 'node:path';
import { groupBy } from '../../base/collections';
import { sum } from '../../base/statistics';
import { usesIn, type Use } from '../../code/names';
import { familyOf, isFolderModule, stemOf } from '../../code/paths';
import type { Piece } from '../../code/source-file';
import type { Explored } from './clues';

/** Pieces, each with a weight. */
export type Weights = Map<Piece, number>;

/** Which definitions code refers to. It goes by names and imports, so each answer is a likelihood. */
export interface References {
  named(name: string): readonly Piece[];
  resolve(use: Use, from: string): Weights;
  /** What running a piece may run next. */
  from(piece: Piece): Weights;
}

const CONSTRUCTOR = /^(constructor|__init__|__new__|__call__|initialize|new)$/;
const OPERATOR = /^__\w+__$/;
/** In these, a method is called without naming its object. */
const IMPLICIT_THIS = /\.(java|kt|scala|cs|rb|cpp|cc|swift)$/;

const RENAMED_IMPORT = /(?:[{,]|\bimport|::)\s{0,20}(\w+) as (\w+)/g;
const DEFAULT_IMPORT = /^(?:import|const|let|var) (\w+)(?: from | = require\()['"]([^'"\n]+)/gm;
const DEFAULT_EXPORT =
  /^(?:export default|module\.exports =) (?:async )?(?:function\*? ?|class )?(\w+)?/m;

export function referencesAmong(explored: ReadonlyMap<string, Explored>): References {
  const pieces = [...explored.values()].flatMap(({ file }) => file.pieces);
  const byName = groupBy(pieces, ({ name }) => name ?? '');
  const byParent = groupBy(pieces, ({ path, definition }) => `${path}:${definition?.parent}`);
  const visibleFrom = remembered((path: string) => visibleFiles(path, explored));
  const aliasesIn = remembered((path: string) => aliases(path, explored));

  function likelihood(use: Use, from: string, piece: Piece): number {
    const isMethod = piece.definition?.parent !== undefined;
    if (familyOf(piece.path) !== familyOf(from)) return 0;
    if (isMethod && !use.isMember && !IMPLICIT_THIS.test(from)) return 0;
    if (piece.path === from) return 1;
    if (piece.isTest && !explored.get(from)?.file.pieces[0]?.isTest) return 0;
    if (visibleFrom(from).has(piece.path)) return 0.9;
    if (posix.dirname(piece.path) === posix.dirname(from) && IMPLICIT_THIS.test(from)) return 0.9;
    return (isMethod ? 0.6 : 0.4) * (explored.get(piece.path)?.nearness ?? 0);
  }

  function resolve(use: Use, from: string): Weights {
    const candidates = (byName.get(aliasesIn(from).get(use.name) ?? use.name) ?? [])
      .map((piece) => ({ piece, weight: likelihood(use, from, piece) }))
      .filter(({ weight }) => weight > 0);
    // A name that many define says less about each, but the pieces of one class are no rivals.
    const rivals = new Map(
      candidates.map(({ piece, weight }) => [piece.definition ?? piece, weight]),
    );
    const total = sum([...rivals.values()]);
    const dilution = Math.sqrt(Math.max(1, total));
    return new Map(candidates.map(({ piece, weight }) => [piece, weight / dilution]));
  }

  function from(piece: Piece): Weights {
    const weights: Weights = new Map();
    for (const use of piece.isImports ? [] : usesIn(piece.text)) {
      if (use.name === piece.name && !use.isMember) continue;
      for (const [callee, weight] of resolve(use, piece.path)) weights.set(callee, weight);
    }
    const dilution = Math.max(1, Math.sqrt(weights.size / 4));
    for (const [callee, weight] of weights) weights.set(callee, weight / dilution);

    // Using a class runs its constructor and its operators, which no caller names.
    for (const member of (piece.name && byParent.get(`${piece.path}:${piece.name}`)) || []) {
      const name = member.name ?? '';
      const isConstructor = CONSTRUCTOR.test(name) || name === piece.name;
      weights.set(member, isConstructor ? 1.4 : OPERATOR.test(name) ? 0.4 : 0.25);
    }
    weights.delete(piece);
    return weights;
  }

  return { named: (name) => byName.get(name) ?? [], resolve, from: remembered(from) };
}

/** What a file imports, and what index files among those pass on. */
function visibleFiles(path: string, explored: ReadonlyMap<string, Explored>): Set<string> {
  const visible = new Set(explored.get(path)?.imports);
  for (const imported of visible) {
    if (!isFolderModule(imported)) continue;
    for (const further of explored.get(imported)?.imports ?? []) visible.add(further);
  }
  return visible;
}

/** From the name that a file uses to the name that was defined, where an import changes it. */
function aliases(path: string, explored: ReadonlyMap<string, Explored>): Map<string, string> {
  const { file, imports = [] } = explored.get(path) ?? {};
  const originals = new Map<string, string>();
  for (const [, original = '', local = ''] of file?.text.matchAll(RENAMED_IMPORT) ?? []) {
    originals.set(local, original);
  }
  for (const [, local = '', module = ''] of file?.text.matchAll(DEFAULT_IMPORT) ?? []) {
    const imported = imports.find((other) => stemOf(other) === stemOf(module));
    const exported = DEFAULT_EXPORT.exec(explored.get(imported ?? '')?.file.text ?? '');
    if (exported) originals.set(local, exported[1] ?? 'default');
  }
  return originals;
}

function remembered<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => {
    const value = values.get(key) ?? compute(key);
    values.set(key, value);
    return value;
  };
}
