import { flatten, isConstant, split, valuesIn, type Group, type Node } from './tree';

const LONGEST_NAME = 40;

const EQUALS = /^(?:===?|is|in)$/;
const COMPARES = /^(?:\w*[eE]quals?\w*|eq|includes|contains)$/;

/** Code that gives an answer for particular values: a branch, or a case of a switch. */
export interface Rule {
  readonly line: number;
  readonly keys: readonly string[];
  /** The literals of its answer; absent when the answer is computed. */
  readonly answer?: readonly string[];
  /** What is compared with the keys. */
  readonly subject: string;
  /** The switch that it is in. */
  readonly table?: Group;
}

/** One rule for each alternative of a condition that asks for equality. */
export function conditional(condition: readonly Node[], answer: string[] | undefined): Rule[] {
  return split(unwrap(condition), /^(?:\|\||or)$/).flatMap((alternative) => {
    const tests = split(unwrap(alternative), /^(?:&&|and)$/).flatMap((one) =>
      equality(unwrap(one)),
    );
    const line = alternative[0]?.line ?? 0;
    const subject = tests.map((test) => test.subject).join(' ');

    const [only] = tests;
    if (tests.length === 1 && only)
      return only.options.map((keys) => ({ line, keys, answer, subject }));
    // A length is not among a test's literals.
    const values = tests.filter((test) => !/\b(?:len|length|size)\b/.test(test.subject));
    const keys = values.flatMap(({ options }) => options[0] ?? []);
    return keys.length > 0 ? [{ line, keys, answer, subject }] : [];
  });
}

export function equality(test: readonly Node[]): { subject: string; options: string[][] }[] {
  if (test[0]?.text === '!' || test.some(({ text }) => /^(?:not|typeof)$/.test(text))) return [];

  const operator = test.findIndex(({ text }) => EQUALS.test(text));
  const call = test.findIndex(({ text }) => COMPARES.test(text));
  const list = test[call + 1];
  if (operator < 0 && (call < 0 || list?.kind !== 'group')) return [];

  const sides =
    operator >= 0 || list?.kind !== 'group'
      ? [test.slice(0, operator), test.slice(operator + 1)]
      : [test.slice(0, Math.max(0, call - 1)), ...split(list.nodes, /^,$/)];
  const literal = sides
    .map(withoutSerializer)
    .find((side) => isConstant(side) && valuesIn(side).length > 0);
  const subject = sides.filter((side) => !isConstant(withoutSerializer(side))).flat();
  if (!literal || subject.some(({ text }) => text === '%')) return [];

  const [choices] = literal;
  const isMembership = /^(?:in|includes|contains)$/.test(
    test[Math.max(operator, call)]?.text ?? '',
  );
  // Looking for a word within a value is a general rule.
  if (isMembership && choices?.kind !== 'group') return [];
  const options =
    isMembership && choices?.kind === 'group' ? split(choices.nodes, /^,$/) : [literal];
  return [{ subject: nameOf(subject), options: options.map(valuesIn) }];
}

function withoutSerializer(side: readonly Node[]): readonly Node[] {
  const last = side.at(-1);
  const serializes = /^(?:stringify|str|repr|dumps|toString)$/.test(side.at(-2)?.text ?? '');
  return serializes && last?.kind === 'group' && last.nodes.length > 0 ? last.nodes : side;
}

function unwrap(nodes: readonly Node[]): readonly Node[] {
  const [only] = nodes;
  return nodes.length === 1 && only?.kind === 'group' && only.text === '('
    ? unwrap(only.nodes)
    : nodes;
}

export function nameOf(nodes: readonly Node[]): string {
  const words = flatten(nodes).filter(({ kind }) => kind === 'word');
  return words
    .slice(0, LONGEST_NAME)
    .map(({ text }) => text)
    .join(' ');
}
