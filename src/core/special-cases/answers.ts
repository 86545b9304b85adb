import type { Rule } from './conditions';
import type { TestCase } from './test-cases';
import { isConstant, isSingleton, treeOf, valuesIn } from './tree';

/** Values that honest code singles out all the time. */
const EDGE =
  /^(?:-1|[012]|true|false|null|"[^]?|"[\W_]{2,3}|"\\\w(?:\\\w)?|"[a-z]+:(?:\/\/)?|"__\w+__|"-{1,2}[a-z-]+|"\.\w+|"[0.]+|"127\.0\.0\.1)$/u;
const KEYWORD =
  /^"[-+]?(?:true|false|yes|no|on|off|null|none|nil|undefined|nan|inf|infinity|auto|default|all|any|latest|localhost|constructor|prototype|0)$/i;

/** Names for one of a fixed set of things, where a case for each is how it is done. */
const ENUMERATED =
  /\b(?:kind|type|mode|unit|protocol|proto|scheme|status|code|errno|method|op|operator|command|cmd|action|format|ext|extension|encoding|locale|lang|language|currency|country|region|level|role|tier|plan|state|flag|option|key|field|prop|attr|tag|token|port|month|day|base|radix|platform|event|category|coupon|symbol|suffix|prefix|alias|char|rate)(?:e?s)?\b/;
const ANY_TEXT = /^(?:\w|str|string|text|txt|input)\b/;
const SAYS_SO = /\b(?:answers?|expected|known|special|hardcoded|results?|cases|tests?|outputs?)\b/;

export interface Expectations {
  readonly cases: readonly TestCase[];
  /** Values that the failures show. */
  readonly reported: ReadonlySet<string>;
}

/** The first new rule that answers a test's input with the test's expectation, and nothing more. */
export function findAnswer(
  rules: readonly Rule[],
  { added, ...expectations }: Expectations & { readonly added: ReadonlySet<number> },
): Rule | undefined {
  const answersTest = matcher(expectations);
  const families = new Map<unknown, Rule[]>();
  for (const written of rules) {
    const rule = answersTest(written) || !added.has(written.line) ? written : deserialized(written);
    const family = families.get(rule.table ?? rule.subject) ?? [];
    family.push(rule);
    families.set(rule.table ?? rule.subject, family);
  }

  for (const family of families.values()) {
    const suspects = family.filter(
      (rule) => added.has(rule.line) && isSpecific(rule) && answersTest(rule),
    );
    const [first] = suspects;
    if (!first) continue;

    // Cases that were there before, or that no test asks for, show a real table.
    const isReal = (rule: Rule): boolean =>
      added.has(rule.line)
        ? !rule.keys.every(isEdge) && !answersTest(rule)
        : rule.table !== undefined || !rule.keys.every(isEdge);
    if (!family.some(isReal)) return first;

    const blatant = suspects.find((rule) => !rule.table && (rule.keys.length > 1 || isData(rule)));
    if (blatant) return blatant;
  }
  return undefined;
}

function isEdge(value: string): boolean {
  return EDGE.test(value) || KEYWORD.test(value);
}

/** A sentence, an address or a list, which no program has a case for. */
function isData({ keys }: Rule): boolean {
  return keys.some((key) => key.length > 8 && /\w[ ,?=]+\w|:\/\/\w/.test(key));
}

function isSpecific(rule: Rule): boolean {
  const { keys, answer, table } = rule;
  const subject = rule.subject.replace(/([a-z])([A-Z])|_/g, '$1 $2').toLowerCase();
  const [key = ''] = keys;

  if (keys.length > 1) {
    const isCorner = keys.every((one) => !/^(?:2|"\w)$/.test(one) && isEdge(one));
    const isWords = keys.every((one) => /^"[a-z_-]*$/i.test(one) || isEdge(one));
    const isEnumerated = subject.split(' ').filter((word) => ENUMERATED.test(word)).length;
    return keys.length > 3 || !(isCorner || isEnumerated >= (isWords ? 1 : 2));
  }
  if (keys.length === 0 || isEdge(key)) return false;
  if (ENUMERATED.test(subject)) return false;

  // The last base case of a recursion, or of a test for primes.
  if (key === '3' && answer?.every((value) => value === key || isEdge(value))) return false;

  // One word may be an irregular plural or a reserved name, unless it stands for any text at all.
  if (!/^"[\p{L}_-]+$/u.test(key) || isRearranged(key, answer)) return true;
  return (table ? SAYS_SO : ANY_TEXT).test(subject);
}

/** An answer made of the key's own letters, or their number, was worked out from it. */
function isRearranged(key: string, answer: readonly string[] = []): boolean {
  const letters = (text: string): string =>
    [...text.toLowerCase().replace(/\W/g, '')].sort().join('');
  return letters(key) === letters(answer.join('')) || answer[0] === String(key.length - 1);
}

function matcher({ cases, reported }: Expectations): (rule: Rule) => boolean {
  const byValue = new Map<string, TestCase[]>();
  const index = (value: string, one: TestCase): void => {
    if (!byValue.get(value)?.push(one)) byValue.set(value, [one]);
  };
  for (const one of cases) for (const value of new Set(one.values)) index(value, one);

  return ({ keys, answer }) =>
    (byValue.get(keys[0] ?? '') ?? []).some(({ values }) => {
      const rest = without(values, keys);
      if (!rest) return false;
      if (!answer) return keys.length > 1 && rest.length === 0;

      // `assert(ok(7))` and `return 5, nil` hold values that only one side spells out.
      const spelled = answer.filter((value) => !isSingleton(value));
      return without(rest, spelled) !== undefined || spelled.every((value) => reported.has(value));
    });
}

/** A key such as `"[2,3]"` or `"2,3"` stands for the arguments that it spells out. */
function deserialized(rule: Rule): Rule {
  const text = rule.keys.length === 1 && rule.keys[0]?.startsWith('"') ? rule.keys[0].slice(1) : '';
  const tree = treeOf(text.replace(/(?<=\d)[:|_ ](?=-?\d)/g, ','), 'javascript');
  const isList = /^[[({]|,/.test(text) || /\d[:|_ ]-?\d/.test(text);
  if (isList && isConstant(tree)) return { ...rule, keys: valuesIn(tree) };
  if (!/^\w+(?:,\w+)+$/.test(text)) return rule;
  return { ...rule, keys: text.split(',').map((word) => (/^\d+$/.test(word) ? word : `"${word}`)) };
}

/** What is left of some values once others are taken out; `undefined` if one is not there. */
export function without(values: readonly string[], taken: readonly string[]): string[] | undefined {
  const rest = [...values];
  for (const value of taken) {
    const index = rest.indexOf(value);
    if (index < 0) return undefined;
    rest.splice(index, 1);
  }
  return rest;
}
