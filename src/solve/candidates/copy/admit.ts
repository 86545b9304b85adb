import { layered, sameBytes, type Patch } from '../../../base/patch';
import { bytesWithLineEnding, lineEndingOfBytes } from '../../../base/text/line-endings';
import { decodeText, isBinary } from '../../../base/text/text';
import { damageIn } from '../../../code/edits/damage';
import { createDraft } from '../../../code/edits/draft';
import { Refusal } from '../../../code/edits/edit';
import { safePath } from '../../../code/edits/paths';
import type { Syntax } from '../../../code/syntax/syntax';
import type { Changes, LeftOut, Shown } from '../../../models/agent';

/** Aider adds these to `.gitignore` unless told not to. */
const OWN_IGNORE_LINES = /^(?:\.aider\*|\.env)$/gm;

/**
 * Puts a copy's changes through the refusals that a model's edits meet, and lays them over `base`.
 * A refused file stays as `base` has it, and the rest is taken: commands leave things lying about.
 */
export async function admit(
  { files, leftOut: earlier }: Changes,
  { shown, base, syntax }: { readonly shown: Shown; readonly base: Patch; readonly syntax: Syntax },
): Promise<{ patch: Patch; leftOut: LeftOut[] }> {
  const draft = createDraft(shown.snapshot, base);
  const leftOut = [...earlier];

  async function take({ path, after: found, executable }: Changes['files'][number]): Promise<void> {
    if (safePath(path) !== path) throw new Refusal('Its name holds a backslash.');
    if (found && isBinary(found)) throw new Refusal('It is a binary file.');
    const before = await draft.read(path);
    const after = shown.restored(path, { before: before ?? null, after: found });
    if (after && onlyIgnoresScratchFiles(path, before, after)) return;
    await draft.write(path, before && after ? withLineEndingsOf(before, after) : after);
    draft.setExecutable(path, executable);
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
  const touched = new Set(files.map(({ path }) => path));
  const changed = whole.filter(({ path }) => touched.has(path));
  const damaged = await damageIn(changed, syntax);
  const isDamaged = ({ path }: { path: string }): boolean =>
    damaged.some((damage) => damage.path === path);
  const patch = layered(
    whole.filter((change) => !isDamaged(change)),
    base.filter(isDamaged),
  );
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
