/** The values in front matter, which are YAML but for the globs that people leave unquoted. */
import { isScalar, isSeq, parseDocument, Scalar } from 'yaml';

export type FieldValue = string | readonly string[];

const QUOTED = /(?<=^|[\s[,])(?:"(?:[^"\\]|\\[^])*"|'(?:[^']|'')*')/.source;
const QUOTED_OR_COMMENT = new RegExp(`${QUOTED}|([ \\t]*(?<=^|\\s)#.*)`, 'g');
const QUOTED_OR_CHARACTER = new RegExp(`${QUOTED}|[^]`, 'g');
const NOTHING = /^(?:~|null)$/i;

/** Bare, and a string to every YAML reader. */
const PLAIN = /^(?!(?:true|false|null|yes|no|on|off|y|n)$)[a-z][\w./*-]*$/i;

/** What follows a key's colon, over all its lines. `undefined` when it cannot be read. */
export function parseValue(source: string): FieldValue | undefined {
  return readYaml(source) ?? readYaml(withQuotes(source));
}

/** Written by hand, since ids hash these bytes and must not move with a library's version. */
export function formatValue(value: FieldValue): string {
  if (typeof value !== 'string') return `[${value.map(formatValue).join(', ')}]`;
  return PLAIN.test(value) ? value : JSON.stringify(value);
}

/** Splits at commas and line ends, but not inside quotes or a glob's `{a,b}`. */
export function splitList(text: string): string[] {
  const items = [''];
  let depth = 0;

  for (const [piece] of text.matchAll(QUOTED_OR_CHARACTER)) {
    if (piece === '{') depth++;
    if (piece === '}' && depth > 0) depth--;
    if (depth === 0 && (piece === ',' || piece === '\n')) items.push('');
    else items[items.length - 1] += piece;
  }
  return items.map((item) => item.trim()).filter((item) => item !== '');
}

/** Each with the spaces before it. */
export function commentsIn(source: string): string[] {
  return [...source.matchAll(QUOTED_OR_COMMENT)].flatMap(([, comment]) =>
    comment === undefined ? [] : [comment.replace(/^#/, ' #')],
  );
}

/** `undefined` unless it is a text or a list of texts. */
function readYaml(source: string): FieldValue | undefined {
  const yaml = `value: ${source}`;
  const document = parseDocument(yaml, { schema: 'failsafe', prettyErrors: false });
  if (document.errors.length > 0) return undefined;

  function textOf(node: unknown): string | undefined {
    // To YAML `!test/**` is a tag and `&x` an anchor, and the glob would be lost.
    if (!isScalar(node) || node.tag || node.anchor || !node.range) return undefined;
    if (node.type === Scalar.QUOTE_DOUBLE || node.type === Scalar.QUOTE_SINGLE) return node.source;
    if (node.type !== Scalar.PLAIN) return node.source?.trim();
    // YAML would join a glob on each line into one, and keep the quotes in `a, "b"`.
    const typed = yaml.slice(node.range[0], node.range[1]);
    return typed.includes('\n') || splitList(typed).some(isQuoted) ? undefined : bare(typed);
  }

  const value = document.get('value', true);
  if (!isSeq(value) || value.tag) return textOf(value);
  const items = value.items.map(textOf);
  return items.every((item) => item !== undefined) ? items.filter(Boolean) : undefined;
}

/** Makes YAML of what Cursor writes and people type: to YAML `*.ts` is an alias, and `{a,b}` a map. */
function withQuotes(source: string): string {
  const code = source
    .replace(QUOTED_OR_COMMENT, (quoted, comment?: string) => (comment ? '' : quoted))
    .trim();
  const quote = (item: string): string =>
    isQuoted(item) ? item.replaceAll('\n', '\n ') : JSON.stringify(bare(item));
  const list = (items: string[]): string => `[${items.map((item) => quote(item.trim())).join()}]`;

  if (/^-(?:\s|$)/.test(code)) return list(code.split(/^\s*-(?:[ \t]+|$)/m));
  if (/^\[[^]*\]$/.test(code)) return list(splitList(code.slice(1, -1)));
  if (/^\[[^\]]*$/.test(code)) return code;
  const items = splitList(code);
  return items.length > 1 && items.some(isQuoted) ? list(items) : quote(code);
}

/** Word processors and chat programs curl the quotes. */
function bare(text: string): string {
  return NOTHING.test(text) ? '' : text.replace(/^[“‘](.*)[”’]$/, '$1');
}

function isQuoted(item: string): boolean {
  return /^["']/.test(item);
}
