import { isTestPath } from '../base/source-kinds';
import { blockAt, holds, isBlank, linesOf, textOf, type Range } from './lines';
import type { Definition } from './syntax/definition';

export interface SourceFile {
  readonly path: string;
  /** With secrets redacted. */
  readonly text: string;
  readonly lines: readonly string[];
  /** `text` is not the file's own: something was left out, or it is a notebook's cells. */
  readonly isRedacted: boolean;
  readonly definitions: readonly Definition[];
  /** In order. Together they hold every line that is not blank, once. */
  readonly pieces: readonly Piece[];
}

/** What is ranked, and shown or left out, as one: a function, a class's head, a run of statements. */
export interface Piece extends Range {
  readonly path: string;
  readonly text: string;
  /** What it defines, or is part of. Guessed in a language that we cannot parse. */
  readonly name?: string;
  readonly definition?: Definition;
  readonly isImports: boolean;
  readonly isTest: boolean;
}

const MOST_LOOSE_LINES = 40;

const IMPORT_LINE =
  /^(import\b|from \S+ import\b|export (type )?[{*]|(pub )?(use|mod) |using |package |#include|require|(const|let|var) .*\brequire\()/m;
const INLINE_TEST = /^\s*#\[(\w+::)?test\b/m;
const GUESSED_NAMES = [
  /^\s*(?:\w+ ){0,4}(?:defp?|function|func|fun|fn|sub|class|module|struct|interface|enum) +(?:self\.)?(\w+)/,
  /^\s*(?!return|else|new|throw|await)(?:[\w<>[\],*&:?]+ ){1,6}[*&]?(?:\w+::)?(\w+)\([^;]*$/,
  /^(\w+) ?\(\) ?\{/,
];

export function sourceFile(parts: Omit<SourceFile, 'lines' | 'pieces'>): SourceFile {
  const { path, definitions } = parts;
  const lines = linesOf(parts.text);
  const spans = definitions.length > 0 ? definedSpans(definitions) : guessedSpans(lines);
  const isTestFile = isTestPath(path);

  const pieces = partition(lines, spans).map(({ range, span }): Piece => {
    const text = textOf(lines, range);
    return {
      ...range,
      path,
      text,
      name: span?.name,
      definition: span?.definition,
      isImports: !span && IMPORT_LINE.test(text),
      isTest: isTestFile || INLINE_TEST.test(text),
    };
  });
  return { ...parts, lines, pieces };
}

export function pieceAt(file: SourceFile, line: number): Piece | undefined {
  return file.pieces.find((piece) => holds(piece, line));
}

interface Span extends Range {
  readonly name: string;
  readonly definition?: Definition;
}

/** A class's own constants stay with its head. */
function definedSpans(definitions: readonly Definition[]): Span[] {
  return definitions
    .filter(({ kind, parent }) => !(parent && kind === 'constant'))
    .map((definition) => {
      const { name, commentLine: from, endLine: to } = definition;
      return { name, from, to, definition };
    });
}

function guessedSpans(lines: readonly string[]): Span[] {
  return lines.flatMap((line, index) => {
    const start = line.slice(0, 200);
    const name = GUESSED_NAMES.map((pattern) => pattern.exec(start)?.[1]).find(Boolean);
    return name ? [{ name, ...blockAt(lines, index + 1) }] : [];
  });
}

/** Each line goes to the innermost span around it. Lines in none are split at paragraphs. */
function partition(
  lines: readonly string[],
  spans: readonly Span[],
): { range: Range; span?: Span }[] {
  const owners = new Array<Span | undefined>(lines.length + 1);
  for (const span of spans) owners.fill(span, span.from, span.to + 1);

  const parts: { range: { from: number; to: number }; span?: Span }[] = [];
  lines.forEach((text, index) => {
    if (isBlank(text)) return;
    const line = index + 1;
    const span = owners[line];
    const last = parts.at(-1);
    const startsParagraph = isBlank(lines[index - 1]) && /^\S/.test(text);
    const isFull = last !== undefined && line - last.range.from >= MOST_LOOSE_LINES;

    if (last && last.span === span && (span || !(startsParagraph || isFull))) last.range.to = line;
    else parts.push({ range: { from: line, to: line }, span });
  });
  return parts;
}
