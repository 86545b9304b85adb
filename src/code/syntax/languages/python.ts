import type { Node } from '@vscode/tree-sitter-wasm';
import {
  childrenOf,
  defined,
  field,
  lastLine,
  scope,
  type Grammar,
  type Reading,
} from '../grammar';

const BRANCHES = new Set([
  'if_statement',
  'elif_clause',
  'else_clause',
  'try_statement',
  'except_clause',
  'finally_clause',
  'block',
]);

export const python: Grammar = { read: (node) => read(node, node) };

function read(node: Node, whole: Node): Reading[] {
  switch (node.type) {
    case 'decorated_definition': {
      const definition = field(node, 'definition');
      return definition ? read(definition, whole) : [];
    }
    case 'function_definition':
    case 'class_definition': {
      const name = field(node, 'name')?.text;
      if (!name) return [];
      const kind = node.type === 'class_definition' ? 'class' : 'function';
      return [
        { is: 'definition', kind, name, node: whole, headEndLine: headEndLine(node) },
        ...(kind === 'class' ? scope(field(node, 'body'), name) : []),
      ];
    }
    case 'type_alias_statement':
      return defined('type', { name: /^\w+/.exec(field(node, 'left')?.text ?? '')?.[0], node });
    case 'expression_statement': {
      const [assignment] = childrenOf(node);
      const target = assignment?.type === 'assignment' ? field(assignment, 'left') : undefined;
      return target?.type === 'identifier' ? defined('constant', { name: target.text, node }) : [];
    }
    default:
      return BRANCHES.has(node.type) ? scope(node) : [];
  }
}

function headEndLine(definition: Node): number | undefined {
  const end = endOfHead(definition);
  return end && lastLine(end);
}

/** The docstring of a function or class, or else the colon that opens its body. */
export function endOfHead(definition: Node): Node | undefined {
  const colon = definition.children.find((child) => child?.type === ':') ?? undefined;
  return docstringOf(field(definition, 'body')) ?? colon;
}

export function docstringOf(body: Node | undefined): Node | undefined {
  const first = childrenOf(body).find(({ type }) => type !== 'comment');
  const isText = first?.type === 'expression_statement' && first.firstNamedChild?.type === 'string';
  return isText ? first : undefined;
}
