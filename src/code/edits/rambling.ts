import type { Definition } from '../syntax/definition';
import { namesakes, type Sides } from './counterparts';
import { wordsOf } from './lines';
import { outermost, signatureOf, statementsOutside, wordsIn, type Statement } from './outline';

const DEMONSTRATION =
  /^(?:print|pprint|console|assert\w*|expect|describe|it|test|doctest|unittest|fmt|println|System|> > >|if __name__|if \( require)(?!\w)/;
const EXPORT = /^(?:module \. exports|exports \.|export (?:\{|default)|__all__)/;

export function isExport({ text }: Statement): boolean {
  return EXPORT.test(text);
}

/** The statements with which a reply tries its code out, unless the file has their like. */
export function demonstrationsIn({ file, reply }: Sides): Statement[] {
  const functions = new Set(reply.definitions.map(({ name }) => name));
  const firstWord = ({ text }: Statement): string | undefined => wordsOf(text)[0];
  const demonstrates = (statement: Statement): boolean =>
    DEMONSTRATION.test(statement.text) ||
    (!isExport(statement) &&
      statement.text
        .split(' ')
        .some((word, index, words) => functions.has(word) && words[index + 1] === '('));

  const usual = new Set(
    statementsOutside(file, outermost(file)).filter(demonstrates).map(firstWord),
  );
  return statementsOutside(reply, outermost(reply)).filter(
    (statement) => demonstrates(statement) && !usual.has(firstWord(statement)),
  );
}

/** The reply's definitions, less the tests, examples and copies that follow what was asked for. */
export function withoutRambling(
  sides: Sides,
  units: readonly Definition[],
  { started }: { readonly started: boolean },
): Definition[] {
  const isNew = (unit: Definition): boolean => namesakes(sides, unit).length === 0;
  const first = started ? units[0] : (units.find((unit) => !isNew(unit)) ?? units[0]);
  if (!first) return [];

  const rambling = started
    ? first.endLine
    : (demonstrationsIn(sides).find(({ start }) => start >= first.endLine)?.start ?? Infinity);
  const kept = new Set(
    units.filter(
      (unit) =>
        unit.startLine <= first.startLine ||
        (unit.startLine <= rambling && !(isNew(unit) && isScaffolding(sides, unit))),
    ),
  );

  // A set visits what is added while it is walked, so this follows calls to any depth.
  const spare = new Map(units.filter(isNew).map((unit) => [unit.name, unit]));
  for (const unit of kept) {
    for (const word of namesUsedBy(sides, unit)) {
      const used = spare.get(word);
      if (used) kept.add(used);
    }
  }
  return units.filter((unit) => kept.has(unit));
}

/** An example's `result = f(1)` is not used by a function that has its own `result`. */
function namesUsedBy({ reply }: Sides, unit: Definition): string[] {
  const code = reply.tokens.filter(({ line }) => line >= unit.startLine - 1 && line < unit.endLine);
  const assigned = new Set(
    code.filter((_, index) => /^:?=$/.test(code[index + 1]?.text ?? '')).map(({ text }) => text),
  );
  const signature = new Set(wordsOf(signatureOf(reply, unit).replace(/=.*/, '')));
  const isFree = (word: string): boolean => !assigned.has(word) && !signature.has(word);

  const used = code.filter(({ kind, text }) => kind === 'word' || /^[`f]/.test(text));
  return used.flatMap(({ text }) => wordsOf(text)).filter(isFree);
}

function isScaffolding({ file, reply }: Sides, unit: Definition): boolean {
  const isTest = ({ name }: Definition): boolean => /^(?:[tT]est(?![a-z])|check$|main$)/.test(name);
  if (isTest(unit)) return !file.definitions.some(isTest);

  const isPublic = /^(?:export|pub|exports\.|module\.)|^[A-Z_]+\b/.test(signatureOf(reply, unit));
  const isUsedByFile = (): boolean => wordsIn(file, outermost(file)).has(unit.name);
  const isConstantName = /^[A-Z_]/.test(unit.name);
  return unit.kind === 'constant' && !isPublic && !(isConstantName && isUsedByFile());
}
