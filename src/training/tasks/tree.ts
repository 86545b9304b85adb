import { isUtf8 } from 'node:buffer';
import { groupBy } from '../../base/collections';
import { decodeText, isBinary } from '../../base/text/text';
import type { Syntax } from '../../code/syntax/syntax';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import { hunksBetween, replaced, type Replacement } from './setup';
import { subjectOf } from './splits';

/** Today's files, as text. */
export interface Tree {
  readonly snapshot: Snapshot;
  readonly syntax: Syntax;
  /** `undefined` for a file that is missing, very large or not UTF-8. */
  text(path: string): Promise<string | undefined>;
}

/** What a setup makes of one file. */
export interface BrokenFile {
  readonly path: string;
  readonly sound: string;
  readonly broken: string | null;
}

const MOST_BYTES = 500_000;

export function treeOf(snapshot: Snapshot, syntax: Syntax): Tree {
  const texts = new Map<string, Promise<string | undefined>>();

  async function load(path: string): Promise<string | undefined> {
    const bytes = await snapshot.read(path);
    const isText = bytes && bytes.length <= MOST_BYTES && isUtf8(bytes) && !isBinary(bytes);
    return isText ? decodeText(bytes) : undefined;
  }

  function text(path: string): Promise<string | undefined> {
    const loading = texts.get(path) ?? load(path);
    texts.set(path, loading);
    return loading;
  }
  return { snapshot, syntax, text };
}

/** `undefined` when the setup does not fit today's files. */
export async function breakFiles(
  tree: Tree,
  setup: readonly Replacement[],
): Promise<BrokenFile[] | undefined> {
  const files: BrokenFile[] = [];
  for (const [path, replacements] of groupBy(setup, (one) => one.path)) {
    const sound = await tree.text(path);
    const broken = sound === undefined ? undefined : replaced(sound, replacements);
    if (sound === undefined || broken === undefined) return undefined;
    files.push({ path, sound, broken });
  }
  return files;
}

/** The functions that change; failing that, the other definitions; failing that, the files. */
export async function subjectsIn(
  { syntax }: Tree,
  files: readonly BrokenFile[],
): Promise<string[]> {
  const touched = [];
  for (const { path, sound, broken } of files) {
    const hunks = hunksBetween(sound, broken ?? '', 0);
    const definitions = await syntax.definitions(path, sound);
    touched.push(
      ...definitions.filter(({ startLine, endLine }) =>
        // Lines that come back at a function's very end are still its own.
        hunks.some(({ oldStart, oldLines }) =>
          oldLines === 0
            ? startLine < oldStart && oldStart <= endLine + 1
            : startLine < oldStart + oldLines && oldStart <= endLine,
        ),
      ),
    );
  }
  const functions = touched.filter(({ kind }) => kind === 'function');
  const names = (functions.length > 0 ? functions : touched).map(subjectOf);
  return names.length > 0 ? [...new Set(names)] : files.map(({ path }) => path);
}
