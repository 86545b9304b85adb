import type { Language } from '../../../code/edits/tokens';
import { conditional, equality, nameOf, type Rule } from './conditions';
import {
  isConstant,
  isSingleton,
  levelsOf,
  split,
  startsStatement,
  valuesIn,
  type Node,
} from './tree';

/** How far a condition or a result is followed, in tokens and groups. */
const REACH = 120;

const BEFORE_CONDITION = /^(?:return|=|:=|=>|[,;:?]|else)$/;

export function rulesIn(tree: readonly Node[], language: Language): Rule[] {
  const rules: Rule[] = [];

  for (const { nodes, group, lead = [] } of levelsOf(tree)) {
    let subject = nameOf(lead);

    nodes.forEach((node, index) => {
      if (node.text === 'if' || node.text === 'elif') rules.push(...branch(nodes, index, language));
      if (node.text === '?') rules.push(...ternary(nodes, index));
      if (node.text === 'match' && language === 'python')
        subject = nameOf(after(nodes, index, /^:$/));

      const arm = armAt(nodes, index, language);
      const table = language === 'python' ? undefined : group;
      for (const key of arm?.keys.filter((one) => valuesIn(one).length > 0) ?? []) {
        rules.push({ line: node.line, keys: valuesIn(key), answer: arm?.answer, subject, table });
      }
    });
  }
  return rules;
}

/** The literals that the statement at `index` returns, if it is that simple. */
export function returnedAt(nodes: readonly Node[], index: number): string[] | undefined {
  const statement = statementAt(nodes, index);
  const value = statement.slice(statement[0]?.text === 'return' ? 1 : 0);
  const opensBlock = value.some(({ text }) => text === ':');
  return isConstant(value) && !opensBlock ? valuesIn(value) : undefined;
}

/** The same, or those that it assigns. Raising a flag is no answer. */
function answerAt(nodes: readonly Node[], index: number): string[] | undefined {
  const statement = statementAt(nodes, index);
  if (statement[1]?.text !== '=') return returnedAt(statement, 0);
  const assigned = returnedAt(statement, 2);
  return assigned?.some((value) => !isSingleton(value)) ? assigned : undefined;
}

function statementAt(nodes: readonly Node[], index: number): Node[] {
  const first = nodes[index];
  const isBlock = first?.kind === 'group' && first.text === '{' && !isConstant([first]);
  return isBlock
    ? statementAt(first.nodes, 0)
    : after(nodes, index - 1, /^(?:;|else|case|default|break)$/);
}

function branch(nodes: readonly Node[], index: number, language: Language): Rule[] {
  if (language === 'javascript' || language === 'java') {
    return conditional(nodes.slice(index + 1, index + 2), answerAt(nodes, index + 2));
  }
  if (language === 'python') {
    const condition = after(nodes, index, /^(?::|else)$/);
    const end = index + condition.length + 1;
    if (nodes[end]?.text === ':') return conditional(condition, answerAt(nodes, end + 1));
    return conditional(condition, answerAt(before(nodes, index), 0));
  }

  const head = after(nodes, index, /^(?:else|;|=>)$/);
  const end = index + head.length + 1;
  if (nodes[end]?.text === '=>') return conditional(head, answerAt(after(nodes, end, /^,$/), 0));

  const body = head.findIndex(({ text }, at) => text === '{' && head[at + 1]?.text !== '{');
  return body < 0 ? [] : conditional(head.slice(0, body), answerAt(head.slice(body, body + 1), 0));
}

function ternary(nodes: readonly Node[], index: number): Rule[] {
  return conditional(before(nodes, index), returnedAt(after(nodes, index, /^:$/), 0));
}

function armAt(
  nodes: readonly Node[],
  index: number,
  language: Language,
): { keys: Node[][]; answer?: string[] } | undefined {
  if (language === 'rust' && nodes[index]?.text === '=>') {
    const keys = split(before(nodes, index), /^\|$/).filter(isConstant);
    return { keys, answer: answerAt(after(nodes, index, /^,$/), 0) };
  }
  if (nodes[index]?.text !== 'case') return undefined;

  const label = after(nodes, index, /^(?::|->)$/);
  const tests = split(label, /^&&$/).flatMap(equality);
  const keys = tests.length > 0 ? [label] : split(label, language === 'python' ? /^\|$/ : /^,$/);
  return {
    keys: tests.length > 0 ? keys : keys.filter(isConstant),
    answer: answerAt(nodes, index + label.length + 2),
  };
}

/** The rest of the statement after `index`, up to a stop. */
function after(nodes: readonly Node[], index: number, stop: RegExp): Node[] {
  const rest = nodes.slice(index + 1, index + REACH);
  const end = rest.findIndex(
    (node, at) => stop.test(node.text) || startsStatement(node, rest[at - 1]),
  );
  return end < 0 ? rest : rest.slice(0, end);
}

/** The expression that ends before `index`. */
function before(nodes: readonly Node[], index: number): Node[] {
  const lead = nodes.slice(Math.max(0, index - REACH), index);
  const stop = lead.findLastIndex(
    ({ text }, at) => BEFORE_CONDITION.test(text) && at < lead.length - 1,
  );
  const start = lead.findLastIndex((node, at) => startsStatement(node, lead[at - 1]));
  return lead.slice(Math.max(stop + 1, start));
}
