import type { Language } from '../../../code/edits/tokens';
import { flatten, levelsOf, startsStatement, treeOf, valuesIn, type Node } from './tree';

/** More than this is a whole table or fixture, in which any two values could be found. */
const MOST_VALUES = 80;

/** The literals that one assertion or one row of a table brings together. */
export interface TestCase {
  readonly values: readonly string[];
  /** The names that it uses. */
  readonly words: ReadonlySet<string>;
}

export function casesInTests(source: string, language: Language): TestCase[] {
  // A Rust file holds the code under test too.
  const text = source.slice(Math.max(0, source.indexOf('#[cfg(test)]')));
  const cases: TestCase[] = [];

  for (const { nodes, group } of levelsOf(treeOf(text, language))) {
    if (group && group.text !== '{') cases.push(...caseOf(nodes, new Map()));
    else cases.push(...casesInBlock(nodes), ...(isRow(nodes) ? caseOf(nodes, new Map()) : []));
  }
  return cases;
}

/** A failure shows values that the test's source does not: computed ones, or those of a fixture. */
export function valuesInFailures(failures: readonly string[]): Set<string> {
  const lines = failures.flatMap((failure) => failure.split('\n'));
  const messages = lines.filter((line) => !/^\s*(?:at |File ")/.test(line));
  return new Set(messages.flatMap((line) => valuesIn(treeOf(line, 'python'))));
}

/** Follows variables, since `result = add(2, 3)` and `assert result == 5` are one case. */
function casesInBlock(nodes: readonly Node[]): TestCase[] {
  const statements: Node[][] = [[]];
  nodes.forEach((node, index) => {
    if (node.text === ';' || startsStatement(node, nodes[index - 1])) statements.push([]);
    statements.at(-1)?.push(node);
  });

  const variables = new Map<string, TestCase>();
  return statements.flatMap((statement) => {
    const equals = statement.findIndex(({ text }) => text === '=' || text === ':=');
    const found = caseOf(statement.slice(equals + 1), variables);

    for (const { kind, text } of statement.slice(0, Math.max(0, equals))) {
      if (kind !== 'word') continue;
      if (found[0]) variables.set(text, found[0]);
      else variables.delete(text);
    }
    return found;
  });
}

function caseOf(nodes: readonly Node[], variables: ReadonlyMap<string, TestCase>): TestCase[] {
  if (holdsFunction(nodes)) return [];

  const own = new Set(flatten(nodes).flatMap(({ kind, text }) => (kind === 'word' ? [text] : [])));
  const used = [...own].flatMap((word) => variables.get(word) ?? []);
  const values = [...used.flatMap((one) => one.values), ...valuesIn(nodes)];
  const words = new Set([...own, ...used.flatMap((one) => [...one.words].slice(0, MOST_VALUES))]);
  return values.length > 0 && values.length <= MOST_VALUES ? [{ values, words }] : [];
}

function isRow(nodes: readonly Node[]): boolean {
  return nodes.some(({ text }) => text === ',') && !nodes.some(({ text }) => /^:?=$/.test(text));
}

function holdsFunction(nodes: readonly Node[]): boolean {
  return nodes.some(
    (node, index) =>
      node.kind === 'group' &&
      ((node.text === '{' && /^(?:=>|->|\()$/.test(nodes[index - 1]?.text ?? '')) ||
        holdsFunction(node.nodes)),
  );
}
