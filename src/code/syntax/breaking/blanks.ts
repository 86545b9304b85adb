/** What stands in an emptied body, so that the file still compiles. */
import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf, field, firstLine } from '../grammar';
import { docstringOf, endOfHead } from '../languages/python';
import type { Rewrite } from './function-body';

interface Place {
  readonly declaration: Node;
  readonly body: Node;
  /** The whole file. */
  readonly text: string;
}

export type Blanker = (place: Place) => Rewrite[];

const BLOCKS = new Set(['block', 'statement_block', 'statement_list']);
const THROW = "throw new Error('Not implemented');";

export const blankJavaScript: Blanker = (place) => [inBraces(place, [THROW])];

export const blankTypeScript: Blanker = (place) => {
  const names = orphanedNames(place);
  const strict = names.length > 0 ? [[`void [${names.join(', ')}];`, THROW]] : [];
  return [[THROW], ...strict].map((lines) => inBraces(place, lines));
};

export const blankJava: Blanker = (place) => [
  inBraces(place, ['throw new UnsupportedOperationException("Not implemented");']),
];

export const blankRust: Blanker = (place) => {
  const uses = orphanedNames(place).map((name) => `let _ = &${name};`);
  const strict = uses.length > 0 ? [[...uses, 'todo!()']] : [];
  return [['todo!()'], ...strict].map((lines) => inBraces(place, lines));
};

/** A panic would end the whole test binary at the first failure, so it returns zeros. */
export const blankGo: Blanker = (place) => {
  const zeros = resultTypesOf(place.declaration).map(zeroOf);
  const ending = zeros.length > 0 ? [`return ${zeros.join(', ')}`] : [];
  return [inBraces(place, ['// TODO: not implemented', ...ending])];
};

/** Comments go too, since they tell what the code did. The parser keeps the first outside the body. */
export const blankPython: Blanker = ({ declaration, body, text }) => {
  const head = endOfHead(declaration);
  const [first] = statementsOf(body);
  if (!head || !first) return [];
  const gap = firstLine(first) > head.endPosition.row + 1 ? `\n${indentAt(first, text)}` : ' ';
  return [{ start: head.endIndex, end: body.endIndex, text: `${gap}raise NotImplementedError` }];
};

/** The code of a body, which may be an arrow function's one expression. */
export function statementsOf(body: Node): Node[] {
  if (!BLOCKS.has(body.type)) return [body];
  const docstring = docstringOf(body);
  return childrenOf(body)
    .filter((child) => !child.type.endsWith('comment') && child.id !== docstring?.id)
    .flatMap((child) => (child.type === 'statement_list' ? statementsOf(child) : [child]));
}

function inBraces({ declaration, body, text }: Place, lines: readonly string[]): Rewrite {
  const outer = indentAt(declaration, text);
  const [first = body] = statementsOf(body);
  const own = indentAt(first, text);
  const inner =
    own.length > outer.length ? own : outer + (/^(\t| {2,4})\S/m.exec(text)?.[1] ?? '  ');
  const block = ['{', ...lines.map((line) => inner + line), `${outer}}`].join('\n');
  return { start: body.startIndex, end: body.endIndex, text: block };
}

function indentAt({ startIndex }: Node, text: string): string {
  const lineStart = text.lastIndexOf('\n', startIndex) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart, startIndex))?.[0] ?? '';
}

/** Parameters, imports and helpers that only this body uses, which a strict compiler would miss. */
function orphanedNames({ declaration, body, text }: Place): string[] {
  const namesIn = (node: Node | undefined): string[] =>
    node?.descendantsOfType('identifier').flatMap((name) => name?.text ?? []) ?? [];
  const parameters = namesIn(field(declaration, 'parameters'));
  const outside = text.slice(0, body.startIndex) + text.slice(body.endIndex);

  return [...new Set(namesIn(body))].filter((name) => {
    if (parameters.includes(name)) return true;
    if (!/^\w+$/.test(name) || outside.split(new RegExp(`\\b${name}\\b`)).length !== 2)
      return false;
    return new RegExp(`^(import\\b[^;'"]*|(function|const|fn|static) )\\b${name}\\b`, 'm').test(
      outside,
    );
  });
}

function resultTypesOf(declaration: Node): string[] {
  const result = field(declaration, 'result');
  if (result?.type !== 'parameter_list') return result ? [result.text] : [];
  return childrenOf(result).flatMap((parameter) => {
    const type = field(parameter, 'type')?.text;
    const length = Math.max(1, parameter.childrenForFieldName('name').length);
    return type ? Array.from({ length }, () => type) : [];
  });
}

function zeroOf(type: string): string {
  if (type === 'string') return '""';
  if (type === 'bool') return 'false';
  if (/^(u?int\d*|float\d+|byte|rune|uintptr)$/.test(type)) return '0';
  if (/^(\*|\[\]|<-|(map|func|chan|interface)\b|(error|any)$)/.test(type)) return 'nil';
  return `*new(${type})`;
}
