import { FILE_HEADERS_ONLY, formatPatch, structuredPatch, type StructuredPatch } from 'diff';
import { shortHash } from './hash';
import { decodeText, isBinary } from './text';

/** One file's bytes before and after a change. `null` means that the file does not exist. */
export interface FileChange {
  /** Relative to the workspace root, with forward slashes, like every path in the engine. */
  readonly path: string;
  readonly before: Uint8Array | null;
  readonly after: Uint8Array | null;
  /** For a new file in a slot. One that exists keeps its mode. */
  readonly executable?: boolean;
}

/** All that a candidate changed in the snapshot: one entry a file, sorted by path. */
export type Patch = readonly FileChange[];

export interface DiffSize {
  readonly files: number;
  readonly added: number;
  readonly removed: number;
}

/** Equal for patches that leave the same bytes, so that each is tested once. */
export function patchKey(patch: Patch): string {
  return shortHash(
    JSON.stringify(patch.map(({ path, after }) => [path, after && shortHash(after)])),
  );
}

/** One patch of several. For a file that is in more than one, the last counts. */
export function layered(...patches: Patch[]): Patch {
  const changes = new Map(patches.flat().map((change) => [change.path, change]));
  return [...changes.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function reversed(patch: Patch): Patch {
  return layered(patch.map(({ path, before, after }) => ({ path, before: after, after: before })));
}

/** Two missing files are the same too. */
export function sameBytes(
  a: Uint8Array | null | undefined,
  b: Uint8Array | null | undefined,
): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : !a && !b;
}

export function unifiedDiff(patch: Patch, { context = 3 } = {}): string {
  return patch.map((change) => formatPatch(hunksOf(change, context), FILE_HEADERS_ONLY)).join('');
}

export function diffSize(patch: Patch): DiffSize {
  const lines = patch.map(changedLines);
  return {
    files: patch.length,
    added: lines.reduce((sum, { added }) => sum + added.length, 0),
    removed: lines.reduce((sum, { removed }) => sum + removed.length, 0),
  };
}

/** The lines that a unified diff adds, without their marks. */
export function addedIn(diff: string): string[] {
  return diff.match(/(?<=^\+)(?!\+\+ ).*\S.*/gm) ?? [];
}

export function changedLines(change: FileChange): { added: string[]; removed: string[] } {
  const lines = hunksOf(change, 0).hunks.flatMap((hunk) => hunk.lines);
  const marked = (mark: string): string[] =>
    lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(1));
  return { added: marked('+'), removed: marked('-') };
}

function hunksOf({ path, before, after }: FileChange, context: number): StructuredPatch {
  const oldName = before ? `a/${path}` : '/dev/null';
  const newName = after ? `b/${path}` : '/dev/null';
  return structuredPatch(
    oldName,
    newName,
    readable(before),
    readable(after),
    undefined,
    undefined,
    { context },
  );
}

function readable(bytes: Uint8Array | null): string {
  if (!bytes) return '';
  return isBinary(bytes) ? `(binary, ${bytes.length} bytes)\n` : decodeText(bytes);
}
