import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf, defined, field, scope, type Grammar, type Reading } from '../grammar';

const FUNCTION_VALUES = new Set(['arrow_function', 'function_expression', 'generator_function']);
const TRANSPARENT = new Set(['parenthesized_expression', 'as_expression', 'satisfies_expression']);

/** JavaScript, TypeScript and TSX. */
export const javascript: Grammar = {
  read: (node) => read(node, node),
  enclosures: [
    ['class _ {', '}'],
    ['const _ = {', '}'],
  ],
};

/** `whole` is the statement that holds the node, `export` included. */
function read(node: Node, whole: Node): Reading[] {
  const name = field(node, 'name')?.text;
  const body = field(node, 'body');

  switch (node.type) {
    case 'export_statement': {
      const declaration = field(node, 'declaration');
      const value = field(node, 'value');
      if (declaration) return read(declaration, whole);
      return value ? readExported(value, whole) : [];
    }
    case 'function_declaration':
    case 'generator_function_declaration':
    case 'method_definition':
      return defined('function', { name, node: whole, body });
    case 'class_declaration':
    case 'abstract_class_declaration':
      return [...defined('class', { name, node: whole, body }), ...scope(body, name)];
    case 'interface_declaration':
    case 'type_alias_declaration':
    case 'enum_declaration':
      return defined('type', { name, node: whole, body });
    case 'lexical_declaration':
    case 'variable_declaration':
      return readVariables(node, whole);
    case 'field_definition':
    case 'public_field_definition':
    case 'pair': {
      const key = name ?? (field(node, 'property') ?? field(node, 'key'))?.text;
      const value = unwrap(field(node, 'value'));
      if (!value || !FUNCTION_VALUES.has(value.type)) return [];
      return readBinding(value, { name: key?.replace(/^['"]|['"]$/g, ''), node: whole });
    }
    case 'expression_statement':
    case 'ambient_declaration':
    case 'unary_expression':
    case 'parenthesized_expression':
      return childrenOf(node).flatMap((child) => read(child, whole));
    case 'assignment_expression':
      return readAssignment(node, whole);
    case 'internal_module':
    case 'module':
      return scope(body);
    case 'call_expression':
      return readWrapper(node);
    default:
      return [];
  }
}

function readVariables(declaration: Node, whole: Node): Reading[] {
  const declarators = childrenOf(declaration).filter(({ type }) => type === 'variable_declarator');
  return declarators.flatMap((declarator) => {
    const name = field(declarator, 'name');
    const value = unwrap(field(declarator, 'value'));
    const isImport = /^(await )?(require|import)\(/.test(value?.text ?? '');
    if (name?.type !== 'identifier' || isImport) return [];
    return readBinding(value, {
      name: name.text,
      node: declarators.length > 1 ? declarator : whole,
    });
  });
}

/** `exports.parse = …`, `module.exports = …` and `Cart.prototype.total = …`. */
function readAssignment(assignment: Node, whole: Node): Reading[] {
  const target = field(assignment, 'left')?.text ?? '';
  const value = unwrap(field(assignment, 'right'));
  if (!value || !/^[\w$.]+$/.test(target)) return [];
  if (value.type === 'assignment_expression') return readAssignment(value, whole);
  if (target === 'module.exports') return readExported(value, whole);

  const owners = target.replace(/^(module\.)?exports\./, '').split('.');
  const name = owners.pop();
  const parent = owners.findLast((owner) => owner !== 'prototype');
  if (name === 'prototype') return value.type === 'object' ? scope(value, parent) : [];

  const isExported = /^(module\.)?exports\./.test(target) && value.type !== 'identifier';
  const isCode = FUNCTION_VALUES.has(value.type) || value.type === 'class';
  return isExported || isCode ? readBinding(value, { name, node: whole, parent }) : [];
}

function readExported(exported: Node, whole: Node): Reading[] {
  const value = unwrap(exported);
  if (!value || value.type === 'identifier') return [];
  if (value.type === 'object') return scope(value);
  return readBinding(value, { name: field(value, 'name')?.text ?? 'default', node: whole });
}

function readBinding(
  value: Node | undefined,
  binding: { name: string | undefined; node: Node; parent?: string },
): Reading[] {
  const body = field(value, 'body');
  if (value && FUNCTION_VALUES.has(value.type)) {
    // An arrow's expression may start on the next line, and is no part of the head.
    const opening = body?.type === 'statement_block' ? body : (body?.previousSibling ?? undefined);
    return defined('function', { ...binding, body: opening });
  }
  if (value?.type === 'class') {
    return [...defined('class', { ...binding, body }), ...scope(body, binding.name)];
  }
  const members = value?.type === 'object' ? scope(value, binding.name) : [];
  return [...defined('constant', binding), ...members];
}

/** A function that is called at once, or a UMD factory, holds a whole module. */
function readWrapper(call: Node): Reading[] {
  const callee = unwrap(field(call, 'function'));
  if (!callee || !FUNCTION_VALUES.has(callee.type)) return [];
  return [callee, ...childrenOf(field(call, 'arguments')).map(unwrap)]
    .filter((value) => value && FUNCTION_VALUES.has(value.type))
    .flatMap((value) => scope(field(value, 'body')));
}

function unwrap(node: Node | undefined): Node | undefined {
  return node && TRANSPARENT.has(node.type) ? unwrap(childrenOf(node)[0]) : node;
}
