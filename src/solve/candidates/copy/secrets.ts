/** Masks secrets in a copy's files, and puts them back in what a command made of those files. */
import { diffArrays } from 'diff';
import { holdsSecret, isSecretPath, REDACTED, redactSecrets } from '../../../base/secrets/secrets';
import { isBinary } from '../../../base/text/text';
import { Refusal } from '../../../code/edits/edit';
import type { Shown } from '../../../models/agent';

const EMPTY = new Uint8Array();
/** A larger binary file is shown unread, and a larger text is not shown. */
const MOST_READ = { binary: 8 * 1024 ** 2, text: 128 * 1024 ** 2 };

const MOST_CHANGED_LINES = 3000;

const LOSES_SECRET = `${REDACTED} hides a secret, which this would lose. Leave such lines as they are, and where they are.`;

/** A file for secrets is empty, as is a binary file that holds one. In a text, every line stays. */
export function masked(path: string, bytes: Uint8Array): Uint8Array {
  if (isSecretPath(path)) return EMPTY;
  if (isBinary(bytes)) {
    // Without its zeros, UTF-16 reads as plain text.
    const isRead = bytes.length <= MOST_READ.binary;
    return isRead && holdsSecret(textOf(bytes).replaceAll('\0', '')) ? EMPTY : bytes;
  }
  if (bytes.length > MOST_READ.text) return EMPTY;
  const text = textOf(bytes);
  const kept = redactSecrets(text);
  return kept === text ? bytes : Buffer.from(kept, 'latin1');
}

export function withoutSecrets(shown: Shown): Shown {
  const paths = new Set<string>();
  const [secretLines, maskedLines] = [new Set<string>(), new Set<string>()];

  function original(path: string, bytes: Uint8Array): Uint8Array {
    const plain = shown.original(path, bytes);
    const seen = masked(path, plain);
    if (seen === plain) return plain;

    paths.add(path);
    const real = seen === EMPTY ? [] : linesOf(plain);
    for (const [index, line] of linesOf(seen).entries()) {
      if (real[index] === undefined || real[index] === line) continue;
      secretLines.add(real[index].trim());
      maskedLines.add(line.trim());
    }
    return seen;
  }

  /** A key that the candidate made up, for a test say, is no secret from it. */
  function maskedIfUsers(path: string, bytes: Uint8Array): Uint8Array {
    const isUsers = paths.has(path) || linesOf(bytes).some((line) => secretLines.has(line.trim()));
    return isUsers ? masked(path, bytes) : bytes;
  }

  const restored: Shown['restored'] = (path, change) => {
    const [real, after] = [change.before ?? EMPTY, shown.restored(path, change)];
    const seen = maskedIfUsers(path, real);
    if (seen !== real && (seen === EMPTY || !after)) throw new Refusal('It holds a secret.');
    if (!after || (seen === real && !textOf(after).includes(REDACTED))) return after;

    const [realLines, seenLines] = [linesOf(real), linesOf(seen)];
    const lines =
      seen === real
        ? linesOf(after)
        : restoredLines(linesOf(after), { real: realLines, seen: seenLines });
    const isStray = (line: string): boolean =>
      maskedLines.has(line.trim()) && !realLines.includes(line);
    if (lines.some(isStray)) throw new Refusal(LOSES_SECRET);
    return Buffer.from(lines.join('\n'), 'latin1');
  };

  return {
    ...shown,
    original,
    patched: (path, bytes) => maskedIfUsers(path, shown.patched(path, bytes)),
    restored,
  };
}

/** Each masked line must still be there. Only the space around it may have changed. */
function restoredLines(
  lines: readonly string[],
  { real, seen }: Record<'real' | 'seen', readonly string[]>,
): string[] {
  const trimmed = (all: readonly string[]): string[] => all.map((line) => line.trim());
  const result: string[] = [];
  let index = 0;

  const parts = diffArrays(trimmed(seen), trimmed(lines), { maxEditLength: MOST_CHANGED_LINES });
  if (!parts) throw new Refusal('It holds a secret, and too much of it changed at once.');

  for (const { value, added, removed } of parts) {
    for (const text of value) {
      const line = lines[result.length] ?? '';
      const secret = added || real[index] === seen[index] ? undefined : real[index]?.trim();
      if (removed && secret !== undefined) throw new Refusal(LOSES_SECRET);
      if (!removed) result.push(secret === undefined ? line : line.replace(text, () => secret));
      if (!added) index++;
    }
  }
  return result;
}

/** A character for each byte, so that any encoding and line ending comes back as it was. */
function textOf(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
}

function linesOf(bytes: Uint8Array): string[] {
  return textOf(bytes).split('\n');
}
