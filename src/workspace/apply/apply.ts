import { join } from 'node:path';
import { inspect } from '../../base/disk';
import { codeOf, Fault, messageOf } from '../../base/fault';
import { modeChange, type FileChange, type Patch } from '../../base/patch';
import { listSome } from '../../base/text/text';
import { parentsOf } from '../relative-path';
import type { WorkspaceOptions } from '../site';
import { diskRefusal, nameRefusal } from '../snapshot/refusal';
import {
  dropEntry,
  mark,
  places,
  pushPending,
  readEntry,
  withJournal,
  type Applied,
  type Entry,
  type Place,
} from './journal';
import { mergeVersions } from './merge';
import {
  holds,
  isSame,
  readUserFile,
  removeEmptyFolder,
  setExecuteBits,
  writeUserFile,
  type Content,
} from './user-files';

type Source = Pick<Applied, 'run' | 'candidate'>;

export async function applyPatch(
  workspace: WorkspaceOptions,
  patch: Patch,
  source: Source,
): Promise<Applied> {
  const { root } = workspace;
  if (patch.length === 0) {
    throw new Fault('usage', 'This candidate changed no file.', 'There is nothing to apply.');
  }

  return withSettledJournal(root, async () => {
    const entry = await plan(workspace, patch, source);
    const place = await pushPending(root, entry);
    try {
      for (const { path, before, after, executable } of entry.files) {
        if (!(await holds(root, path, before))) throw conflict([path]);
        await writeUserFile(root, { path, content: after });
        // As with git, whoever may read an executable file may run it.
        if (executable !== undefined)
          await setExecuteBits(root, path, (mode) => (executable ? mode >> 2 : 0));
      }
      await mark(root, place, 'applied');
    } catch (error) {
      await takeBack(root, place, entry);
      throw error;
    }
    return summary(entry);
  });
}

export async function undoLatest(root: string): Promise<Applied> {
  if (places(root).length === 0) throw nothingToUndo();

  return withSettledJournal(root, async () => {
    const [place] = places(root);
    if (!place) throw nothingToUndo();
    const entry = await readEntry(root, place);

    const changed = [];
    for (const { path, before, after } of entry.files) {
      if (!(await holds(root, path, after)) && !(await holds(root, path, before)))
        changed.push(path);
    }
    if (changed.length > 0) {
      throw new Fault(
        'conflict',
        `${listSome(changed)} changed after the apply, so nothing was undone.`,
        'Take your own edits back first, or revert the change by hand.',
      );
    }

    await takeBack(root, await mark(root, place, 'pending'), entry);
    return summary(entry);
  });
}

export async function lastApplied(root: string): Promise<Applied | undefined> {
  await recover(root);
  const place = places(root).find(({ state }) => state === 'applied');
  const entry = place && (await readEntry(root, place));
  return entry && !(await isRevertedByHand(root, entry)) ? summary(entry) : undefined;
}

/** As by `git restore` or `git stash`. A change of mode alone is taken to stand. */
async function isRevertedByHand(root: string, { files }: Entry): Promise<boolean> {
  const written = files.filter(({ before, after }) => !isSame(before, after));
  const reverted = await Promise.all(written.map(({ path, before }) => holds(root, path, before)));
  return written.length > 0 && reverted.every(Boolean);
}

/** Takes back what a killed apply or undo left half done. Otherwise it writes nothing. */
export async function recover(root: string): Promise<void> {
  if (places(root).some(({ state }) => state === 'pending')) {
    await withSettledJournal(root, () => Promise.resolve());
  }
}

async function withSettledJournal<T>(root: string, use: () => Promise<T>): Promise<T> {
  try {
    return await withJournal(root, async () => {
      for (const place of places(root)) {
        if (place.state === 'pending') await takeBack(root, place, await readEntry(root, place));
      }
      return use();
    });
  } catch (error) {
    if (!codeOf(error)) throw error;
    throw new Fault(
      'workspace',
      `The files could not be changed (${messageOf(error)}).`,
      'Check that they are writable and that the disk has room, and try again.',
    );
  }
}

/** Restores each file that still holds what we wrote. Any other has been the user's since. */
async function takeBack(root: string, place: Place, entry: Entry): Promise<void> {
  for (const { path, before, after, mode, executable } of entry.files) {
    if (await holds(root, path, after)) await writeUserFile(root, { path, content: before, mode });
    if (executable !== undefined && mode !== undefined && (await holds(root, path, before))) {
      await setExecuteBits(root, path, () => mode);
    }
  }
  for (const folder of entry.folders.toReversed()) await removeEmptyFolder(root, folder);
  await dropEntry(root, place);
}

/** Works out every write before the first is made. */
async function plan(workspace: WorkspaceOptions, patch: Patch, source: Source): Promise<Entry> {
  const { root } = workspace;
  const files: Entry['files'] = [];
  const merged: string[] = [];
  const conflicts: string[] = [];

  for (const change of patch) {
    const { path } = change;
    const refusal = nameRefusal(path) ?? diskRefusal(root, path);
    if (refusal) {
      throw new Fault(
        'conflict',
        `Nothing was applied, because ${path} cannot be written: ${refusal}.`,
        'Solve again from the files as they are now.',
      );
    }

    const before = await readUserFile(root, path);
    const after = await reconcile(workspace, change, before);
    if (after === undefined) {
      conflicts.push(path);
      continue;
    }
    const stats = inspect(join(root, path));
    const mode = stats && stats.mode & 0o777;
    const wasExecutable = ((mode ?? 0) & 0o100) !== 0;
    const { executable } = modeChange({
      before: wasExecutable,
      after: change.executable ?? wasExecutable,
    });
    if (isSame(before, after) && executable === undefined) continue;
    if (!isSame(after, change.after)) merged.push(path);
    files.push({ path, before, after, mode, executable });
  }

  if (conflicts.length > 0) throw conflict(conflicts);
  if (files.length === 0) {
    throw new Fault('usage', 'This change is already applied.', 'There is nothing more to do.');
  }
  const parents = new Set(files.flatMap(({ path }) => parentsOf(path)));
  const folders = [...parents].filter((folder) => !inspect(join(root, folder)));
  return { ...source, merged, folders, files };
}

/** What the file should hold, given what it holds now; `undefined` for a conflict. */
async function reconcile(
  workspace: WorkspaceOptions,
  { before, after }: FileChange,
  current: Content,
): Promise<Content | undefined> {
  if (isSame(current, before) || isSame(current, after)) return after;
  if (!before || !after || !current) return undefined;
  return mergeVersions(workspace, { base: before, user: current, candidate: after });
}

function summary({ run, candidate, files, merged }: Entry): Applied {
  return { run, candidate, paths: files.map(({ path }) => path), merged };
}

function conflict(paths: readonly string[]): Fault {
  return new Fault(
    'conflict',
    `Your edits to ${listSome(paths)} conflict with this change, so nothing was applied.`,
    'Solve again from the files as they are now, or copy what you need from the diff.',
  );
}

function nothingToUndo(): Fault {
  return new Fault('usage', 'There is nothing to undo.', 'Undo takes back an earlier apply.');
}
