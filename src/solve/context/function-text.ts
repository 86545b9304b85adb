import { redactSecrets } from '../../base/secrets/secrets';
import { decodeText } from '../../base/text/text';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { LikelyFunction } from './context';

/** A function's code, in the parts that a small model is given. */
export async function rewriteOf(
  { path, definition }: LikelyFunction,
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

/** The function to rewrite. */
export interface Rewrite {
  readonly path: string;
  readonly name: string;
  /** The lines above it, each with its line break. */
  readonly comment: string;
  /** Its signature, with the docstring where there is one. */
  readonly head: string;
  /** All the rest. */
  readonly body: string;
}
