import type { Definition } from '../syntax/definition';
import { indentOf, squeeze, wordsOf } from './lines';
import { languageOf, nesting, tokenize, type Language, type Token } from './tokens';

/** Source text and its structure: a file, or the code in a reply. */
export interface Outline {
  readonly language: Language;
  readonly lines: readonly string[];
  readonly definitions: readonly Definition[];
  readonly tokens: readonly Token[];
}

/** Code outside the definitions, from `start` up to `end`, counting lines from 0. */
export interface Statement {
  readonly start: number;
  readonly end: number;
  /** On one line, without comments. */
  readonly text: string;
}

/** `undefined` for a language that we cannot read. */
export function outlineOf(
  path: string,
  lines: readonly string[],
  definitions: readonly Definition[],
): Outline | undefined {
  const language = languageOf(path);
  return language && { language, lines, definitions, tokens: tokenize(lines.join('\n'), language) };
}

/**
 * A method parses only within a class, which whatever follows it may spoil. If code opens with
 * something that was not read as a definition, these are its lines up to the first closing brace.
 */
export function unreadOpening({
  lines,
  tokens,
  definitions,
  language,
}: Outline): string[] | undefined {
  const isRead = (definitions[0]?.startLine ?? Infinity) <= (tokens[0]?.line ?? 0) + 1;
  if (isRead || (language !== 'javascript' && language !== 'java')) return undefined;

  let depth = 0;
  const closing = tokens.find((token) => (depth += nesting(token)) === 0 && token.text === '}');
  return closing && lines.slice(0, closing.line + 1);
}

export function linesOf({ lines }: Outline, definition: Definition): string[] {
  return lines.slice(definition.startLine - 1, definition.endLine);
}

/** The index of the line that names a definition, below any decorators. */
export function nameLineOf({ lines }: Outline, definition: Definition): number {
  for (let index = definition.startLine - 1; index < definition.headEndLine; index++) {
    const line = lines[index] ?? '';
    const isDecorator = /^\s*(?:@[\w.]+(?:\(.*)?|#\[.*)\s*$/.test(line);
    if (!isDecorator && line.includes(definition.name)) return index;
  }
  return definition.startLine - 1;
}

export function signatureOf(outline: Outline, definition: Definition): string {
  return squeeze(outline.lines[nameLineOf(outline, definition)] ?? '');
}

export function contains(outer: Definition, inner: Definition): boolean {
  const isWithin = outer.startLine <= inner.startLine && inner.endLine <= outer.endLine;
  return isWithin && outer !== inner && inner.parent === outer.name;
}

export function outermost({ definitions }: Outline): Definition[] {
  const found: Definition[] = [];
  for (const definition of definitions) {
    const last = found.at(-1);
    if (!last || !contains(last, definition)) found.push(definition);
  }
  return found;
}

export function fullName({ name, parent }: Definition): string {
  return parent ? `${parent}.${name}` : name;
}

/** The words that some definitions use, in their code or their strings. */
export function wordsIn(outline: Outline, definitions: readonly Definition[]): Set<string> {
  return new Set(definitions.flatMap((one) => wordsOf(linesOf(outline, one).join('\n'))));
}

/** The statements that lie outside the given definitions. */
export function statementsOutside(outline: Outline, taken: readonly Definition[]): Statement[] {
  const covered = new Uint8Array(outline.lines.length);
  for (const { startLine, endLine } of taken) covered.fill(1, startLine - 1, endLine);

  const groups: Token[][] = [];
  let depth = 0;
  let previous: Token | undefined;

  for (const token of outline.tokens) {
    if (covered[token.line]) {
      previous = undefined;
      continue;
    }
    const first = groups.at(-1)?.[0];
    const isSameLine = previous?.endLine === token.line;
    const continues =
      first && previous && (isSameLine || depth > 0 || isDeeper(outline, token, first));
    if (!continues) {
      groups.push([]);
      depth = 0;
    }
    groups.at(-1)?.push(token);
    depth += nesting(token);
    previous = token;
  }

  return groups.map((tokens) => ({
    start: tokens[0]?.line ?? 0,
    end: (tokens.at(-1)?.endLine ?? 0) + 1,
    text: tokens
      .map(({ kind, text }) => (kind === 'string' ? text.replace(/^'|'$/g, '"') : text))
      .join(' ')
      .replace(/ ;$/, ''),
  }));
}

function isDeeper({ lines }: Outline, token: Token, first: Token): boolean {
  return indentOf(lines[token.line] ?? '').length > indentOf(lines[first.line] ?? '').length;
}

/** The lines that begin inside a string, where indentation is part of the value. */
export function linesInsideStrings({ tokens, language }: Outline): Set<number> {
  const inside = new Set<number>();
  tokens.forEach((token, index) => {
    const previous = tokens[index - 1];
    const isDocstring =
      language === 'python' && previous?.text === ':' && previous.endLine < token.line;
    if (isDocstring) return;
    for (let line = token.line + 1; line <= token.endLine; line++) inside.add(line);
  });
  return inside;
}
