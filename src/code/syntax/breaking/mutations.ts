import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf, field } from '../grammar';
import type { Rewrite } from './function-body';

const OPPOSITES = {
  '<': '<=',
  '>': '>=',
  '==': '!=',
  '===': '!==',
  '&&': '||',
  and: 'or',
  '+': '-',
  '+=': '-=',
  is: 'is not',
  in: 'not in',
  true: 'false',
  True: 'False',
};
const SWAPS = new Map<string, string>(
  Object.entries(OPPOSITES).flatMap(([a, b]) => [
    [a, b],
    [b, a],
  ]),
);

const OPERATIONS = new Set([
  ...['binary_expression', 'binary_operator', 'boolean_operator', 'comparison_operator'],
  ...['augmented_assignment', 'augmented_assignment_expression', 'compound_assignment_expr'],
]);
const INTEGERS = /^(number|integer|int_literal|(decimal_)?integer_literal)$/;
const LOOPS = /^(for_statement|while_statement|while_expression|do_statement|loop_expression)$/;
/** A change here spoils a message or a type, and teaches nothing. */
const LEFT_ALONE = /^(throw_statement|raise_statement|macro_invocation|type_annotation|type)$/;

/** Each small slip that the code could have had: an operator, a negation, a constant off by one. */
export function mutationsIn(node: Node): Rewrite[] {
  if (LEFT_ALONE.test(node.type)) return [];
  // A slip in what steers a loop tends to make it endless, which costs a whole timeout.
  if (LOOPS.test(node.type)) {
    const body = node.type === 'for_statement' ? field(node, 'body') : undefined;
    return body ? mutationsIn(body) : [];
  }
  return [...ownMutations(node), ...childrenOf(node).flatMap(mutationsIn)];
}

function ownMutations(node: Node): Rewrite[] {
  if (OPERATIONS.has(node.type)) {
    const operator = field(node, 'operator') ?? field(node, 'operators');
    const joinsText = operator?.text.startsWith('+') && /["'`]/.test(node.text);
    const isForeign = operator?.text === 'in' && node.type === 'binary_expression';
    return operator && !joinsText && !isForeign ? swapped(operator) : [];
  }
  if (node.type === 'true' || node.type === 'false' || node.type === 'boolean_literal') {
    return swapped(node);
  }
  if (INTEGERS.test(node.type) && /^\d$/.test(node.text)) {
    return [replacing(node, `${Number(node.text) + 1}`)];
  }
  const isNegation = /^(!|not)$/.test(node.firstChild?.text ?? '') && node.childCount === 2;
  return isNegation && node.lastChild ? [replacing(node, node.lastChild.text)] : [];
}

function swapped(token: Node): Rewrite[] {
  const opposite = SWAPS.get(token.text);
  return opposite ? [replacing(token, opposite)] : [];
}

function replacing({ startIndex, endIndex }: Node, text: string): Rewrite {
  return { start: startIndex, end: endIndex, text };
}
