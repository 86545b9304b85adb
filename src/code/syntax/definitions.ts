import type { Node } from '@vscode/tree-sitter-wasm';
import type { Definition } from './definition';
import { childrenOf, firstLine, lastLine, type Grammar } from './grammar';

/** Some grammars put these beside the definition that they belong to, and not inside it. */
const DECORATORS = new Set(['decorator', 'attribute_item']);

/** The definitions among a node's children and in the scopes that they open. */
export function definitionsIn(scope: Node, grammar: Grammar, owner?: string): Definition[] {
  return childrenOf(scope).flatMap((child) => {
    if (child.isError) return definitionsIn(child, grammar, owner);

    return grammar.read(child).flatMap((reading): Definition[] => {
      const parent = reading.parent ?? owner;
      if (reading.is === 'scope') return definitionsIn(reading.node, grammar, parent);

      const { name, kind, node, headEndLine = firstLine(node) } = reading;
      const start = firstDecorator(node);
      return [
        {
          name,
          kind,
          ...(parent && { parent }),
          startLine: firstLine(start),
          endLine: lastLine(node),
          commentLine: firstLine(firstComment(start)),
          headEndLine,
        },
      ];
    });
  });
}

function firstDecorator(node: Node): Node {
  let first = node;
  while (first.previousNamedSibling && DECORATORS.has(first.previousNamedSibling.type)) {
    first = first.previousNamedSibling;
  }
  return first;
}

/** The top of the unbroken run of comments above a node, or the node itself. */
function firstComment(node: Node): Node {
  let first = node;
  for (let above = before(first); above?.type.endsWith('comment'); above = before(first)) {
    const previous = before(above);
    const trailsCode = previous !== null && lastLine(previous) === firstLine(above);
    if (trailsCode || lastLine(above) < firstLine(first) - 1) break;
    first = above;
  }
  return first;
}

/** Python keeps the comment above a block's first statement outside that block. */
function before(node: Node): Node | null {
  const { previousSibling, parent } = node;
  return previousSibling ?? (parent?.type === 'block' ? parent.previousSibling : null);
}
