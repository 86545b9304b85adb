import { sameBytes, type FileChange, type Patch } from '../../../base/patch';
import { bytesWithLineEnding, lineEndingOfBytes } from '../../../base/text/line-endings';
import { decodeText, isBinary } from '../../../base/text/text';
import { damageIn } from '../../../code/edits/damage';
import { createDraft } from '../../../code/edits/draft';
import { Refusal } from '../../../code/edits/edit';
import { safePath } from '../../../code/edits/paths';
import type { Syntax } from '../../../code/syntax/syntax';
import type { Changes, LeftOut } from '../../../models/agent';
import type { Snapshot } from '../../../workspace/snapshot/snapshot';
import type { Shown } from './showing';

/** Aider adds these to `.gitignore` unless told not to. */
const OWN_IGNORE_LINES = /^(?:\.aider\*|\.env)$/gm;

/**
 * Puts an agent's changes through the refusals that a model's edits meet. A refused file is left
 * out, and not the whole change: an agent leaves things lying about that it never meant to hand in.
 */
export async function admit(
  { files, leftOut: earlier }: Extract<Changes, { kind: 'read' }>,
  {
    snapshot,
    syntax,
    shown,
  }: { readonly snapshot: Snapshot; readonly syntax: Syntax; readonly shown: Shown },
): Promise<{ patch: Patch; leftOut: LeftOut[] }> {
  const draft = createDraft(snapshot, []);
  const leftOut = [...earlier];

  async function take({ path, after, executable }: Omit<FileChange, 'before'>): Promise<void> {
    const before = await snapshot.read(path);
    if (safePath(path) !== path) throw new Refusal('Its name holds a backslash.');
    // Taking it would also take out whatever the agent was not shown.
    if (!sameBytes(before, await shown.read(path))) throw new Refusal('It holds lessons.');
    if (after && isBinary(after)) throw new Refusal('It is a binary file.');
    if (after && onlyIgnoresScratchFiles(path, before, after)) return;
    await draft.write(path, before && after ? withLineEndingsOf(before, after) : after);
    if (executable !== undefined) draft.setExecutable(path, executable);
  }

  // Removals go first, so that a file can be renamed by case alone.
  for (const file of files.toSorted((a, b) => Number(!b.after) - Number(!a.after))) {
    try {
      await take(file);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      leftOut.push({ path: file.path, reason: error.message });
    }
  }

  const whole = await draft.patch();
  const damaged = await damageIn(whole, syntax);
  const patch = whole.filter(({ path }) => !damaged.some((damage) => damage.path === path));
  return { patch, leftOut: [...damaged, ...leftOut] };
}

function onlyIgnoresScratchFiles(
  path: string,
  before: Uint8Array | undefined,
  after: Uint8Array,
): boolean {
  if (path !== '.gitignore') return false;
  const [old, now] = [before ? decodeText(before) : '', decodeText(after)];
  const added = now.slice(old.length);
  return (
    now.startsWith(old) && added.includes('.aider*') && !added.replace(OWN_IGNORE_LINES, '').trim()
  );
}

/** Some agents write every file with LF, which would show each line of a CRLF file as changed. */
function withLineEndingsOf(before: Uint8Array, after: Uint8Array): Uint8Array {
  const isAllCrlf =
    lineEndingOfBytes(before) && sameBytes(before, bytesWithLineEnding(before, '\r\n'));
  return isAllCrlf ? bytesWithLineEnding(after, '\r\n') : after;
}
