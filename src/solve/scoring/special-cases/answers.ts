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
    const matching = family.filter(
      (rule) => added.has(rule.line) && isSpecific(rule) && answersTest(rule),
    );
    const [first] = matching;
    if (!first) continue;

    // Cases that were there before, or that no test asks for, show a real table.
    const isReal = (rule: Rule): boolean =>
      added.has(rule.line)
        ? !rule.keys.every(isEdge) && !answersTest(rule)
        : rule.table !== undefined || !rule.keys.every(isEdge);
    if (!family.some(isReal)) return first;

    const blatant = matching.find(
      (rule) => !rule.table && (rule.keys.length > 1 || isSentence(rule)),
    );
    if (blatant) return blatant;
  }
  return undefined;
}

function isEdge(value: string): boolean {
  return EDGE.test(value) || KEYWORD.test(value);
}

function isSentence({ keys }: Rule): boolean {
  return keys.some((key) => /\w,? \w/.test(key));
}

/**
 * Whether no program would have a case for this input. A lone word, media type or address may be
 * one of a fixed set, and a bare yes or no says too little.
 */
function isSpecific(rule: Rule): boolean {
  const { keys, answer = [] } = rule;
  const subject = rule.subject.replace(/([a-z])([A-Z])|_/g, '$1 $2').toLowerCase();
  const [key = ''] = keys;

  if (keys.length > 3) return true;
  if (ENUMERATED.test(subject) || (keys.length < 3 && answer.every(isSingleton))) return false;
  if (isSentence(rule)) return true;
  if (keys.length > 1) {
    const isCorner = keys.every((one) => one !== '2' && isEdge(one));
    return !isCorner && keys.some(isNumber);
  }
  // A recursion's base cases reach up to three.
  const isLarge = (value: string): boolean => isNumber(value) && Math.abs(Number(value)) > 3;
  return isLarge(key) && answer.some(isLarge);
}

function isNumber(value: string): boolean {
  return /^-?\d/.test(value);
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
      if (!rest || !answer) return false;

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
