import { modeChange, sameBytes, type FileChange, type Patch } from '../../base/patch';
import { bytesWithLineEnding, lineEndingOfBytes } from '../../base/text/line-endings';
import { isBinary } from '../../base/text/text';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { Definition } from '../syntax/definition';
import type { Syntax } from '../syntax/syntax';
import { Refusal } from './edit';
import { missingFile, refuseClashes, safePath } from './paths';
import { isEditable, readTextFile, type TextFile } from './text-file';

/** A snapshot with changes laid over it in memory. */
export interface Draft {
  files(): string[];
  read(path: string): Promise<Uint8Array | undefined>;
  /** Refuses a file that is missing. */
  require(path: string): Promise<Uint8Array>;
  /** Refuses a file that is missing or is not text. */
  open(path: string): Promise<TextFile>;
  openIfText(path: string): Promise<TextFile | undefined>;
  /** Whether the snapshot lacks the file. */
  isNew(path: string): Promise<boolean>;
  /** `null` deletes. Refuses a path at which nothing may be written. */
  write(path: string, bytes: Uint8Array | null): Promise<void>;
  isExecutable(path: string): boolean;
  /** For a file that has been written. */
  setExecutable(path: string, executable: boolean): void;
  patch(): Promise<Patch>;
}

/** All that is at hand while one reply is applied. */
export interface Editing {
  readonly draft: Draft;
  /** The files as they were before the reply. */
  readonly original: Draft;
  readonly syntax: Syntax;
  readonly shown: readonly string[];
  readonly excerpted: readonly string[];
  readonly rewriting?: Definition;
  readonly editCount: number;
}

export function createDraft(snapshot: Snapshot, base: Patch): Draft {
  const changed = new Map(base.map(({ path, after }) => [path, after]));
  const modes = new Map(base.map(({ path, executable }) => [path, executable]));

  /** A file with no line ending of its own to follow gets the one that git would give it. */
  async function changeTo(path: string): Promise<FileChange> {
    const [before, after] = [(await snapshot.read(path)) ?? null, changed.get(path) ?? null];
    if (!after) return { path, before, after };

    const followsGit = !isBinary(after) && !(before && lineEndingOfBytes(before));
    const ending = followsGit ? await snapshot.lineEnding(path) : undefined;
    return {
      path,
      before,
      after: ending ? bytesWithLineEnding(after, ending) : after,
      ...modeChange({ before: snapshot.isExecutable(path), after: draft.isExecutable(path) }),
    };
  }

  const draft: Draft = {
    files: () =>
      [...new Set([...snapshot.files, ...changed.keys()])].filter(
        (path) => changed.get(path) !== null,
      ),

    read: async (path) =>
      changed.has(path) ? (changed.get(path) ?? undefined) : snapshot.read(path),

    async require(path) {
      const bytes = await draft.read(path);
      if (!bytes) throw missingFile(path, draft.files());
      return bytes;
    },

    // A miss quotes the file, so a path that was repaired is checked before it is read.
    open: async (path) => readTextFile(await draft.require(safePath(path))),

    async openIfText(path) {
      const bytes = await draft.read(path);
      return bytes && isEditable(bytes) ? readTextFile(bytes) : undefined;
    },

    isNew: async (path) => (await snapshot.read(path)) === undefined,

    async write(path, bytes) {
      const refusal = await snapshot.refusal(path);
      if (refusal) throw new Refusal(`Nothing may be written there: ${refusal}.`);
      if (bytes && !(await draft.read(path))) refuseClashes(path, draft.files());
      changed.set(path, bytes);
    },

    isExecutable: (path) => modes.get(path) ?? snapshot.isExecutable(path),

    setExecutable: (path, executable) => void modes.set(path, executable),

    async patch() {
      const patch: FileChange[] = [];
      for (const path of [...changed.keys()].sort()) {
        const change = await changeTo(path);
        const { before, after, executable } = change;
        if (!sameBytes(before, after) || executable !== undefined) patch.push(change);
      }
      return patch;
    },
  };
  return draft;
}
