import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf, defined, field, type Grammar, type Reading } from '../grammar';

export const go: Grammar = {
  read(node) {
    const name = field(node, 'name')?.text;
    const body = field(node, 'body');

    switch (node.type) {
      case 'function_declaration':
        return defined('function', { name, node, body });
      case 'method_declaration': {
        const receiver = field(node, 'receiver')?.descendantsOfType('type_identifier')[0];
        return defined('function', { name, node, body, parent: receiver?.text });
      }
      case 'type_declaration':
        return readSpecifications(node, 'type');
      case 'const_declaration':
      case 'var_declaration':
        return readSpecifications(node, 'constant');
      default:
        return [];
    }
  },
};

/** One declaration may hold a list in parentheses. */
function readSpecifications(declaration: Node, kind: 'type' | 'constant'): Reading[] {
  const specifications = childrenOf(declaration)
    .flatMap((child) => (child.type === 'var_spec_list' ? childrenOf(child) : [child]))
    .filter((child) => field(child, 'name'));

  return specifications.flatMap((specification) =>
    defined(kind, {
      name: field(specification, 'name')?.text,
      node: specifications.length > 1 ? specification : declaration,
    }),
  );
}
