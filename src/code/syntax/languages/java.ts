import { defined, field, scope, type Grammar } from '../grammar';

export const java: Grammar = {
  read(node) {
    const name = field(node, 'name')?.text;
    const body = field(node, 'body');

    switch (node.type) {
      case 'class_declaration':
      case 'record_declaration':
      case 'enum_declaration':
        return [...defined('class', { name, node, body }), ...scope(body, name)];
      case 'interface_declaration':
      case 'annotation_type_declaration':
        return [...defined('type', { name, node, body }), ...scope(body, name)];
      case 'enum_body_declarations':
        return scope(node);
      case 'method_declaration':
      case 'constructor_declaration':
      case 'compact_constructor_declaration':
        return body ? defined('function', { name, node, body }) : [];
      case 'field_declaration': {
        const isConstant = /\bstatic\b/.test(node.firstNamedChild?.text ?? '');
        const variable = field(field(node, 'declarator'), 'name')?.text;
        return isConstant ? defined('constant', { name: variable, node }) : [];
      }
      default:
        return [];
    }
  },
  enclosures: [['class _ {', '}']],
};
