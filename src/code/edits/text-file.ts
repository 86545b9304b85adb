import {
  BYTE_ORDER_MARK,
  decode,
  encode,
  encodingOf,
  withoutMark,
  type Encoding,
} from '../../base/text/encoding';
import { isBinary } from '../../base/text/text';
import { Refusal, type Splice } from './edit';
import { align } from './lines';

/** A file as lines, with all that it takes to give back the same bytes. */
export interface TextFile {
  readonly lines: readonly string[];
  /** By line. The last is empty when the file has no final newline. */
  readonly endings: readonly string[];
  readonly hasByteOrderMark: boolean;
  readonly encoding: Encoding;
}

export function isEditable(bytes: Uint8Array): boolean {
  return !isUtf16(bytes) && !isBinary(bytes);
}

function isUtf16(bytes: Uint8Array): boolean {
  return encodingOf(bytes).startsWith('utf-16');
}

export function readTextFile(bytes: Uint8Array): TextFile {
  if (isUtf16(bytes)) {
    throw new Refusal('It is encoded as UTF-16, which cannot be edited. Change another file.');
  }
  if (isBinary(bytes)) {
    throw new Refusal('It is a binary file, which cannot be edited. Change another file.');
  }

  const encoding = encodingOf(bytes);
  const text = decode(bytes, encoding);
  const parts = withoutMark(text).split(/(\r?\n)/);
  if (parts.at(-1) === '') parts.pop();
  else parts.push('');

  return {
    lines: parts.filter((_, index) => index % 2 === 0),
    endings: parts.filter((_, index) => index % 2 === 1),
    hasByteOrderMark: text.startsWith(BYTE_ORDER_MARK),
    encoding,
  };
}

export function newFileBytes(lines: readonly string[]): Uint8Array {
  return spliceFile(readTextFile(new Uint8Array()), [{ start: 0, end: 0, lines }]);
}

/** The file's bytes after splices that do not overlap. A line that a splice repeats is untouched. */
export function spliceFile(file: TextFile, splices: readonly Splice[]): Uint8Array {
  const usual = usualEnding(file);
  const parts: string[] = [];
  let next = 0;

  const keepUpTo = (end: number): void => {
    for (; next < end; next++) parts.push(file.lines[next] ?? '', file.endings[next] || usual);
  };

  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (splice.start < next) throw new Refusal('The reply changes the same lines twice.');
    keepUpTo(splice.start);

    let replacedEnding: string | undefined;
    for (const { kind, text } of align(file.lines.slice(splice.start, splice.end), splice.lines)) {
      if (kind === 'added') {
        parts.push(text, replacedEnding || usual);
      } else if (kind === 'removed') {
        replacedEnding = file.endings[next++];
      } else {
        replacedEnding = undefined;
        keepUpTo(next + 1);
      }
    }
  }
  keepUpTo(file.lines.length);
  if (file.endings.at(-1) === '') parts.pop();

  const mark = file.hasByteOrderMark ? BYTE_ORDER_MARK : '';
  return encode(mark + parts.join(''), file.encoding, refuseCharacter);
}

function usualEnding({ endings }: TextFile): string {
  const share = (ending: string): number => endings.filter((one) => one === ending).length;
  return share('\r\n') > share('\n') ? '\r\n' : '\n';
}

function refuseCharacter(character: string): never {
  throw new Refusal(
    `It is not encoded as UTF-8, and cannot hold "${character}". Use an escape sequence or ASCII.`,
  );
}
