import type { Node } from '@vscode/tree-sitter-wasm';
import { defined, field, scope, type Grammar } from '../grammar';

export const rust: Grammar = {
  read(node) {
    const name = field(node, 'name')?.text;
    const body = field(node, 'body');

    switch (node.type) {
      case 'function_item':
      case 'macro_definition':
        return defined('function', { name, node, body });
      case 'struct_item':
      case 'enum_item':
      case 'union_item':
      case 'type_item':
        return defined('type', { name, node, body });
      case 'trait_item':
        return [...defined('type', { name, node, body }), ...scope(body, name)];
      case 'impl_item':
        return scope(body, typeName(field(node, 'type')));
      case 'mod_item':
        return scope(body);
      case 'const_item':
      case 'static_item':
        return defined('constant', { name, node });
      default:
        return [];
    }
  },
};

/** `Cache` for `&'a store::Cache<T>`. */
function typeName(type: Node | undefined): string | undefined {
  return (type?.descendantsOfType('type_identifier')[0] ?? type)?.text;
}
