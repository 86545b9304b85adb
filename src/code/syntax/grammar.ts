import type { Node } from '@vscode/tree-sitter-wasm';
import type { Definition } from './definition';

/** How to find the definitions in one language's syntax tree. */
export interface Grammar {
  /** What one statement defines. Anything that it does not know defines nothing. */
  read(node: Node): Reading[];
  /** Text to put before and after a fragment that is not valid alone, such as a method. */
  readonly enclosures?: readonly (readonly [string, string])[];
}

export type Reading =
  | {
      readonly is: 'definition';
      readonly name: string;
      readonly kind: Definition['kind'];
      /** All of it, with its decorators and `export`. */
      readonly node: Node;
      readonly parent?: string;
      /** The line on which its head ends; its first when absent. */
      readonly headEndLine?: number;
    }
  /** A node whose children may define more: a class body, a namespace, a branch. */
  | { readonly is: 'scope'; readonly node: Node; readonly parent?: string };

export function field(node: Node | null | undefined, name: string): Node | undefined {
  return node?.childForFieldName(name) ?? undefined;
}

export function childrenOf(node: Node | undefined): Node[] {
  return node?.namedChildren.filter((child) => child !== null) ?? [];
}

export function firstLine(node: Node): number {
  return node.startPosition.row + 1;
}

/** Some nodes take in the line break that ends them. */
export function lastLine(node: Node): number {
  const { row, column } = node.endPosition;
  return column === 0 && row > node.startPosition.row ? row : row + 1;
}

/** A definition whose head ends where its body opens. Nothing, if an error cost it its name. */
export function defined(
  kind: Definition['kind'],
  parts: { name: string | undefined; node: Node; body?: Node; parent?: string },
): Reading[] {
  const { name, node, body, parent } = parts;
  if (!name) return [];
  return [{ is: 'definition', kind, name, node, parent, headEndLine: body && firstLine(body) }];
}

export function scope(node: Node | undefined, parent?: string): Reading[] {
  return node ? [{ is: 'scope', node, parent }] : [];
}
