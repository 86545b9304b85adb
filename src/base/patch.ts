import {
  applyPatch,
  FILE_HEADERS_ONLY,
  formatPatch,
  structuredPatch,
  type StructuredPatch,
} from 'diff';
import { shortHash } from './hash';
import { isSecretPath, redactSecrets } from './secrets/secrets';
import { decode, encode, encodingOf } from './text/encoding';
import { decodeText, isBinary } from './text/text';

/** One file's bytes before and after a change. `null` means that the file does not exist. */
export interface FileChange {
  /** Relative to the workspace root, with forward slashes, like every path in the engine. */
  readonly path: string;
  readonly before: Uint8Array | null;
  readonly after: Uint8Array | null;
  /** Present only when the mode changes. A new file counts as not executable before. */
  readonly executable?: boolean;
}

/** All that a candidate changed in the snapshot: one entry a file, sorted by path. */
export type Patch = readonly FileChange[];

export interface DiffSize {
  readonly files: number;
  readonly added: number;
  readonly removed: number;
}

/** Equal for patches that leave the same bytes and modes, so that each is tested once. */
export function patchKey(patch: Patch): string {
  const results = patch.map(({ path, after, executable }) => [
    path,
    after && shortHash(after),
    ...(executable === undefined ? [] : [executable]),
  ]);
  return shortHash(JSON.stringify(results));
}

/** One patch of several. For a file that is in more than one, the last counts. */
export function layered(...patches: Patch[]): Patch {
  const changes = new Map(patches.flat().map((change) => [change.path, change]));
  return [...changes.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function reversed(patch: Patch): Patch {
  return layered(
    patch.map(({ path, before, after, executable }) => ({
      path,
      before: after,
      after: before,
      ...(before && executable !== undefined && { executable: !executable }),
    })),
  );
}

/** The change that leads from the result of `earlier` to the result of `patch`. Both start from the same files. */
export function rebasedOn(earlier: Patch, patch: Patch): Patch {
  const changes = layered(reversed(earlier), patch).map((change) => {
    const { after: before = change.before } =
      earlier.find(({ path }) => path === change.path) ?? {};
    return { ...change, before };
  });
  return changes.filter(changesAnything);
}

export function changesAnything({ before, after, executable }: FileChange): boolean {
  return executable !== undefined || !sameBytes(before, after);
}

/** What another version of a file holds once it has the same change; `undefined` where that does not fit. */
export function carriedTo(
  other: Uint8Array | null,
  { before, after }: Pick<FileChange, 'before' | 'after'>,
): Uint8Array | null | undefined {
  if (sameBytes(other, before) || sameBytes(other, after)) return after;
  if (!other || !before || !after || [other, before, after].some(isBinary)) return undefined;

  const hunks = structuredPatch('', '', decode(before), decode(after), '', '', { context: 1 });
  const text = applyPatch(decode(other), hunks);
  return text === false ? undefined : encode(text, encodingOf(other));
}

/** The part of a `FileChange` that tells its mode. */
export function modeChange(
  isExecutable: Record<'before' | 'after', boolean>,
): Pick<FileChange, 'executable'> {
  return isExecutable.before === isExecutable.after ? {} : { executable: isExecutable.after };
}

/** Two missing files are the same too. */
export function sameBytes(
  a: Uint8Array | null | undefined,
  b: Uint8Array | null | undefined,
): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : !a && !b;
}

export function unifiedDiff(patch: Patch, { context = 3 } = {}): string {
  // Only git's headers can tell a mode, and `git apply` needs them on every file or on none.
  const hasModes = patch.some(({ executable }) => executable !== undefined);
  return patch
    .map((change) => ({ ...hunksOf(change, context), ...(hasModes && gitHeaderOf(change)) }))
    .map((file) => formatPatch(file, FILE_HEADERS_ONLY))
    .join('');
}

/** For a model. Files are masked whole, since a hunk may begin inside a key, below what gives it away. */
export function redactedDiff(patch: Patch, options?: { readonly context?: number }): string {
  const redacted = (bytes: Uint8Array | null): Uint8Array | null =>
    bytes && !isBinary(bytes) ? Buffer.from(redactSecrets(decodeText(bytes))) : bytes;
  const shown = patch
    .filter(({ path }) => !isSecretPath(path))
    .map((change) => ({
      ...change,
      before: redacted(change.before),
      after: redacted(change.after),
    }));
  return unifiedDiff(shown, options);
}

function gitHeaderOf({ before, after, executable }: FileChange): Partial<StructuredPatch> {
  const header = { isGit: true, isCreate: !before, isDelete: !after };
  if (executable === undefined) return header;
  const [oldMode, newMode] = executable ? ['100644', '100755'] : ['100755', '100644'];
  return { ...header, oldMode, newMode };
}

export function diffSize(patch: Patch): DiffSize {
  const lines = patch.map(changedLines);
  return {
    files: patch.length,
    added: lines.reduce((sum, { added }) => sum + added.length, 0),
    removed: lines.reduce((sum, { removed }) => sum + removed.length, 0),
  };
}

/** A `FileChange` whose sides are already text. */
export interface TextChange {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
}

export function textDiff(changes: readonly TextChange[]): string {
  const bytes = (text: string | null): Buffer | null => (text === null ? null : Buffer.from(text));
  return unifiedDiff(
    changes.map(({ path, before, after }) => ({
      path,
      before: bytes(before),
      after: bytes(after),
    })),
  );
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
