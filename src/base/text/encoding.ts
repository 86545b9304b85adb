import { utf16be, utf16le, utf8, windows1252 } from 'iconv-lite/codecs';
import { isUtf8 } from 'node:buffer';

const CODECS = {
  'utf-8': utf8,
  'utf-16le': utf16le,
  'utf-16be': utf16be,
  'windows-1252': windows1252,
};

export type Encoding = keyof typeof CODECS;

export const BYTE_ORDER_MARK = '\uFEFF';

/** Windows-1252 has a character for every byte, so a file in any other encoding survives it too. */
export function encodingOf(bytes: Uint8Array): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}

/** A byte order mark stays in the text, so that `encode` gives back the same bytes. */
export function decode(bytes: Uint8Array, encoding = encodingOf(bytes)): string {
  return CODECS[encoding].decode(bytes, { stripBOM: false });
}

/** `onMissing` is given each character that the encoding lacks, and returns its stand-in. */
export function encode(
  text: string,
  encoding: Encoding,
  onMissing: (character: string) => string = () => '?',
): Buffer {
  // The library gives `null` only to a handler that cancels, which ours cannot.
  return Buffer.from(
    CODECS[encoding].encode(text, { invalidCharHandler: onMissing }) as Uint8Array,
  );
}

export function withoutMark(text: string): string {
  return text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text;
}
