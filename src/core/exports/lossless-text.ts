import { BYTE_ORDER_MARK, decode, encode, encodingOf, withoutMark } from '../encoding';
import { Fault } from '../fault';
import { isBinary } from '../text';

/** A file's text, from which `encode` gives back the very same bytes. */
export interface LosslessText {
  /** Without the byte order mark. */
  readonly text: string;
  /** New Markdown in characters that this file can hold. */
  readonly spell: (markdown: string) => string;
  readonly encode: (text: string) => Uint8Array;
}

export function readLosslessly(bytes: Uint8Array, path: string): LosslessText {
  const encoding = encodingOf(bytes);
  if (encoding.startsWith('utf-16') ? bytes.length % 2 === 1 : isBinary(bytes)) {
    throw new Fault('conflict', `${path} is not text.`, 'Save it as UTF-8, or move it away.');
  }

  const marked = decode(bytes, encoding);
  const mark = marked.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  return {
    text: withoutMark(marked),
    spell: (markdown) => (encoding === 'windows-1252' ? inAscii(markdown) : markdown),
    encode: (text) => encode(mark + text, encoding),
  };
}

/** Character references mean the same in every legacy encoding. */
function inAscii(markdown: string): string {
  return markdown.replace(/\P{ASCII}/gu, (character) => `&#${character.codePointAt(0)};`);
}
