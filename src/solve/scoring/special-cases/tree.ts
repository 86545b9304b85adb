import { nesting, tokenize, type Language, type Token } from '../../../code/edits/tokens';

/** Deeper brackets are read as plain tokens, which bounds every recursion over a tree. */
const DEEPEST = 24;

/** What a pair of brackets holds. Its `text` is the opening bracket. */
export interface Group {
  readonly kind: 'group';
  readonly text: string;
  readonly line: number;
  readonly endLine: number;
  readonly nodes: readonly Node[];
}

export type Node = Token | Group;

const SINGLETONS = new Map([
  ...['true', 'True'].map((word) => [word, 'true'] as const),
  ...['false', 'False'].map((word) => [word, 'false'] as const),
  ...['null', 'None', 'nil', 'undefined'].map((word) => [word, 'null'] as const),
]);

/** Words that only wrap a literal. */
const WRAPPER =
  /^(?:new|Some|Ok|vec|String|from|to_string|to_owned|into|List|Arrays|Map|Set|of|asList|Optional|Decimal|BigDecimal|set|tuple|list|int|long|double|float\d*|string|rune|byte|map|bool)$/;

export function treeOf(text: string, language: Language): Node[] {
  const root: Node[] = [];
  const open: { token: Token; nodes: Node[] }[] = [];
  let ignored = 0;

  const close = (endLine: number): void => {
    const group = open.pop();
    if (!group) return;
    const { token, nodes } = group;
    (open.at(-1)?.nodes ?? root).push({ ...token, kind: 'group', endLine, nodes });
  };

  for (const token of tokenize(text, language)) {
    const change = nesting(token);
    if (change > 0 && open.length < DEEPEST) open.push({ token, nodes: [] });
    else if (change < 0 && ignored === 0) close(token.line);
    else if (change === 0) (open.at(-1)?.nodes ?? root).push(token);
    else ignored += change;
  }
  while (open.length > 0) close(open.at(-1)?.nodes.at(-1)?.endLine ?? 0);
  return root;
}

/** Every list of siblings, outermost first, with the group that holds it and what precedes that. */
export function* levelsOf(
  nodes: readonly Node[],
  holder?: { group: Group; lead: readonly Node[] },
): Generator<{ nodes: readonly Node[]; group?: Group; lead?: readonly Node[] }> {
  yield { nodes, ...holder };
  for (const [index, group] of nodes.entries()) {
    if (group.kind !== 'group') continue;
    const lead = nodes.slice(Math.max(0, index - 12), index);
    yield* levelsOf(group.nodes, { group, lead: lead.filter((n) => n.endLine === group.line) });
  }
}

export function flatten(nodes: readonly Node[]): Token[] {
  return nodes.flatMap((node) => (node.kind === 'group' ? flatten(node.nodes) : [node]));
}

export function split(nodes: readonly Node[], separator: RegExp): Node[][] {
  const parts: Node[][] = [[]];
  for (const node of nodes) {
    if (separator.test(node.text)) parts.push([]);
    else parts.at(-1)?.push(node);
  }
  return parts.filter((part) => part.length > 0);
}

/** Whether a new line starts a new statement, as it does unless an operator joins the two. */
export function startsStatement(node: Node, previous: Node | undefined): boolean {
  if (!previous || node.line === previous.endLine) return false;
  const joins = /^(?:[.?+]|[=!]==?|&&|\|\|)$/;
  return !joins.test(node.text) && !joins.test(previous.text) && !/^[=\\]$/.test(previous.text);
}

/**
 * The literals in some code, spelled alike in every language: `5` for `5.0` and `5L`, `"a` for any
 * quoting of that string, and `true`, `false` and `null`.
 */
export function valuesIn(nodes: readonly Node[]): string[] {
  return flatten(nodes).flatMap(({ kind, text }, index, tokens) => {
    if (kind === 'string') return [`"${unquoted(text)}`];
    if (kind !== 'number') return SINGLETONS.get(text) ?? [];

    const digits = text.replaceAll('_', '');
    const size = Number.isNaN(Number(digits)) ? parseFloat(digits) : Number(digits);
    return [String(tokens[index - 1]?.text === '-' ? -size : size)];
  });
}

export function isSingleton(value: string): boolean {
  return SINGLETONS.has(value);
}

function unquoted(text: string): string {
  const [opening = '', quotes = ''] = /^[a-z]*#?("""|'''|["'`/])/.exec(text) ?? [];
  return text.slice(opening.length, text.lastIndexOf(quotes)).replace(/\\(["'])/g, '$1');
}

/** Whether code is a literal, or a collection of literals, and computes nothing. */
export function isConstant(nodes: readonly Node[]): boolean {
  return (
    nodes.length > 0 &&
    nodes.every((node, index) => {
      const next = nodes[index + 1]?.text;
      switch (node.kind) {
        case 'group':
          return node.nodes.length === 0 || isConstant(node.nodes);
        case 'word':
          return (
            SINGLETONS.has(node.text) || WRAPPER.test(node.text) || next === ':' || next === '{'
          );
        case 'string':
          return !/^(?:`[^]*\$\{|f[^]*\{|\/)/.test(node.text);
        case 'number':
          return true;
        case 'symbol':
          return /^(?:[-,:.!&]|::)$/.test(node.text);
      }
    })
  );
}
