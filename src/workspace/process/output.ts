import { StringDecoder } from 'node:string_decoder';

const HEAD_BYTES = 32 * 1024;
const TAIL_BYTES = 96 * 1024;
export const MAX_LINE_BYTES = 1024 * 1024;
const NEWLINE = 0x0a;

export interface CappedOutput {
  write(chunk: Buffer): void;
  text(): string;
}

/** Keeps the start and the end of a stream in fixed memory. */
export function cappedOutput(): CappedOutput {
  const kept = Buffer.alloc(HEAD_BYTES + TAIL_BYTES);
  let total = 0;

  return {
    write(chunk) {
      const copied = total < kept.length ? chunk.copy(kept, total) : 0;
      const overflow = chunk.subarray(copied).subarray(-TAIL_BYTES);
      if (overflow.length > 0) {
        kept.copyWithin(HEAD_BYTES, HEAD_BYTES + overflow.length);
        overflow.copy(kept, kept.length - overflow.length);
      }
      total += chunk.length;
    },
    text() {
      if (total <= kept.length) return kept.toString('utf8', 0, total);
      const gap = `\n[… ${(total - kept.length).toLocaleString('en-US')} bytes left out …]\n`;
      return (
        textBeforeCut(kept.subarray(0, HEAD_BYTES)) + gap + textAfterCut(kept.subarray(HEAD_BYTES))
      );
    },
  };
}

/** A decoder holds back a character whose last bytes are missing. */
function textBeforeCut(bytes: Buffer): string {
  return new StringDecoder().write(bytes);
}

function textAfterCut(bytes: Buffer): string {
  const startsCharacter = (byte: number): boolean => (byte & 0xc0) !== 0x80;
  return bytes.toString('utf8', Math.max(0, bytes.findIndex(startsCharacter)));
}

export interface LineSplitter {
  write(chunk: Buffer): void;
  end(): void;
}

/** Splits a stream into lines without their endings. A line is cut at `MAX_LINE_BYTES`. */
export function lineSplitter(onLine: (line: string) => void): LineSplitter {
  let pieces: Buffer[] = [];
  let held = 0;

  function hold(bytes: Buffer): void {
    const piece = bytes.subarray(0, MAX_LINE_BYTES - held);
    if (piece.length === 0) return;
    pieces.push(piece);
    held += piece.length;
  }

  function emit(line: string): void {
    onLine(line.endsWith('\r') ? line.slice(0, -1) : line);
  }

  function emitHeld(): void {
    const line = textBeforeCut(Buffer.concat(pieces));
    pieces = [];
    held = 0;
    emit(line);
  }

  return {
    write(chunk) {
      const first = chunk.indexOf(NEWLINE);
      if (first === -1) return hold(chunk);
      hold(chunk.subarray(0, first));
      emitHeld();

      const last = chunk.lastIndexOf(NEWLINE);
      if (last > first) {
        for (const line of chunk.toString('utf8', first + 1, last).split('\n')) emit(line);
      }
      hold(chunk.subarray(last + 1));
    },
    end() {
      if (held > 0) emitHeld();
    },
  };
}
