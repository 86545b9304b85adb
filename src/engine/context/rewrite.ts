import type { Suspect } from '../../core/context';
import { redactSecrets } from '../../core/secrets';
import { decodeText } from '../../core/text';
import type { Rewrite } from '../../prompts/small-attempt';
import type { Snapshot } from '../ports';

/** A suspect's code, in the parts that a small model is given. */
export async function rewriteOf(
  { path, definition }: Suspect,
  snapshot: Snapshot,
): Promise<Rewrite> {
  const { name, commentLine, startLine, headEndLine, endLine } = definition;
  const lines = redactSecrets(decodeText((await snapshot.read(path)) ?? new Uint8Array())).split(
    '\n',
  );
  const code = lines.slice(startLine - 1, endLine).join('\n');
  const whole = lines.slice(startLine - 1, headEndLine).join('\n');
  // The head of a one-line function holds its bug, so only the part before the body is kept.
  const head = headEndLine < endLine ? whole : whole.slice(0, whole.indexOf(name) + name.length);
  const comment = lines
    .slice(commentLine - 1, startLine - 1)
    .map((line) => `${line}\n`)
    .join('');
  return { path, name, comment, head, body: code.slice(head.length) };
}
