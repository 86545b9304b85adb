export type LineEnding = '\n' | '\r\n';

/** The ending of most lines; `undefined` for text of one line. */
export function lineEndingOf(text: string): LineEnding | undefined {
  const all = text.split('\n').length - 1;
  if (all === 0) return undefined;
  return (text.split('\r\n').length - 1) * 2 > all ? '\r\n' : '\n';
}

export function withLineEnding(text: string, ending: LineEnding): string {
  return text.replace(/\r?\n/g, ending);
}

export function lineEndingOfBytes(bytes: Uint8Array): LineEnding | undefined {
  return lineEndingOf(byteByByte(bytes));
}

export function bytesWithLineEnding(bytes: Uint8Array, ending: LineEnding): Uint8Array {
  return Buffer.from(withLineEnding(byteByByte(bytes), ending), 'latin1');
}

/** One character a byte, so that any encoding comes back unharmed. */
function byteByByte(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString('latin1');
}
