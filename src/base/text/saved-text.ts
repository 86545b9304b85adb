/** Text files as people's editors save them, and what can be wrong with one. */
import type { FileProblem } from '../file-problem';
import { BYTE_ORDER_MARK, decode, encode, withoutMark } from './encoding';

export type Flaw = Omit<FileProblem, 'file'>;

/** What a file holds. There is no `value` when one of the flaws is an error. */
export interface Reading<Value> {
  readonly value?: Value;
  readonly flaws: readonly Flaw[];
}

export function unreadable(line: number, message: string): Reading<never> {
  return { flaws: [{ line, severity: 'error', message }] };
}

export function warning(line: number, message: string): Flaw {
  return { line, severity: 'warning', message };
}

/** Hands `parse` the file's text with LF line ends, unless it is binary or half merged. */
export function readSaved<Value>(
  bytes: Uint8Array,
  parse: (text: string) => Reading<Value>,
): Reading<Value> {
  const text = decodeSaved(bytes);
  if (text.includes('\0')) {
    return unreadable(lineAt(text, text.indexOf('\0')), 'This is not text. Save it as UTF-8.');
  }

  // A row of equals signs alone proves nothing: in Markdown it underlines a heading.
  const marker = /^(?:<{7}|>{7}(?= \S))(?: |$)/m.exec(text);
  if (marker) {
    const message = 'A merge conflict is unresolved. Keep one side and remove the markers.';
    return unreadable(lineAt(text, marker.index), message);
  }
  return parse(text);
}

export function decodeSaved(bytes: Uint8Array): string {
  return withLineFeeds(withoutMark(decode(bytes, wideEncodingOf(bytes))));
}

/** Encodes new text with the line ends, byte order mark and width of the file that it replaces. */
export function encodeLike(original: Uint8Array, text: string): Uint8Array {
  const encoding = wideEncodingOf(original) ?? 'utf-8';
  const before = decode(original, encoding);
  const mark = before.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const ending = /\r\n?|\n/.exec(before)?.[0] ?? '\n';
  return encode(mark + text.replaceAll('\n', ending), encoding);
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** Windows PowerShell writes UTF-16. Without a mark, its first letter's zero byte gives it away. */
function wideEncodingOf(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  const [first, second] = [bytes[0], bytes[1]];
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return undefined;
}
