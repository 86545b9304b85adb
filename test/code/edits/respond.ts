import assert from 'node:assert/strict';
import { applyEdits, type EditOptions } from '../../../src/code/edits/apply';
import { parseReply } from '../../../src/code/reply/reply';
import { createSyntax } from '../../../src/code/syntax/syntax';
import { memorySnapshot } from '../../support/memory-snapshot';

type Files = Record<string, string | Uint8Array>;
type Options = Partial<EditOptions>;

const syntax = createSyntax();

export const lines = (...all: string[]) => `${all.join('\n')}\n`;

export const fenced = (code: string, info = '') => `\`\`\`${info}\n${code}\`\`\`\n`;

export const block = (path: string, search: string, replace: string) =>
  [path, '<<<<<<< SEARCH', search, '=======', replace, '>>>>>>> REPLACE\n']
    .filter(Boolean)
    .join('\n');

/** Parses a reply and applies it to some files, all of which the model has seen. */
export async function respond(files: Files, text: string, options: Options = {}) {
  const reply = parseReply({ text, cutOff: false });
  if (reply.kind !== 'edits') {
    return { kind: 'refused', why: reply.kind === 'unusable' ? reply.why : reply.kind } as const;
  }
  return applyEdits({
    snapshot: memorySnapshot(files),
    syntax,
    base: [],
    edits: reply.edits,
    shown: Object.keys(files),
    excerpted: [],
    ...options,
  });
}

/** The changed files, one character a byte; `null` for a deleted one. */
export async function changes(files: Files, text: string, options?: Options) {
  const result = await respond(files, text, options);
  if (result.kind === 'refused') assert.fail(result.why);
  return Object.fromEntries(
    result.patch.map(({ path, after }) => [path, after && Buffer.from(after).toString('latin1')]),
  );
}

export async function refusal(files: Files, text: string, options?: Options) {
  const result = await respond(files, text, options);
  if (result.kind === 'applied') {
    assert.fail(
      `Applied:\n${result.patch.map(({ after }) => Buffer.from(after ?? '')).join('\n')}`,
    );
  }
  return result.why;
}
