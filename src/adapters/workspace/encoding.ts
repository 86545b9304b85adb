import { BYTE_ORDER_MARK, decode, encode, encodingOf, withoutMark } from '../../core/encoding';
import { lineEndingOf, withLineEnding } from '../../core/line-endings';

/** The bytes that an editor would save: the text, in the file's own encoding and line endings. */
export function encodeLike(text: string, original: Uint8Array | undefined): Uint8Array {
  if (!original) return Buffer.from(text);
  const old = decode(original);
  const marked = (old.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '') + withoutMark(text);
  // An editor evens out mixed line endings when it loads a file, and that alone is no change.
  if (withLineEnding(marked, '\n') === withLineEnding(old, '\n')) return original;

  const ending = lineEndingOf(old);
  return encode(ending ? withLineEnding(marked, ending) : marked, encodingOf(original));
}
