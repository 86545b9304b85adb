import { posix } from 'node:path';
import type { FileChange, Patch } from '../../base/patch';
import { isBuiltOrBorrowed, isTestPath, saysItIsGenerated } from '../../base/source-kinds';
import { encodeLike } from '../../base/text/saved-text';
import { decodeText } from '../../base/text/text';
import { exclusionOf } from '../../code/exclusions';
import { answerLines, squashed, type Replacement } from './setup';
import type { Recipe } from './task';
import { breakFiles, type BrokenFile, type Tree } from './tree';

/** From today's tree to a task's. */
export interface TaskChanges {
  /** The setup. Its reverse is the reference. */
  readonly breakage: Patch;
  /** Removes the built and vendored copies that hold the answer. No solution has to restore them. */
  readonly removals: Patch;
}

const BUILD_OUTPUT = /(^|\/)(dist|coverage)\/|^(build|out|target|_site)\/|\.(min\.js|map)$/;
const BYTECODE = /\.(py[co]|class)$/;
/** Anything shorter is an idiom, and finding it elsewhere gives nothing away. */
const SHORTEST_ANSWER = 40;

export async function changesFor(
  tree: Tree,
  { setup, subjects }: Pick<Recipe, 'setup' | 'subjects'>,
): Promise<TaskChanges | 'misfit' | 'copied'> {
  const files = await breakFiles(tree, setup);
  if (!files) return 'misfit';

  const holders = await holdersOfAnswer(tree, setup, files);
  for (const path of holders) {
    const isBroken = files.some((file) => file.path === path);
    if (isBroken || !(await isDerived(tree, path))) return 'copied';
  }
  const copies = new Set([...holders, ...(await compiledCopies(tree, subjects, files))]);
  for (const { path } of files) copies.delete(path);

  const change = async (path: string, text: string | null): Promise<FileChange> => {
    const before = (await tree.snapshot.read(path)) ?? new Uint8Array();
    return { path, before, after: text === null ? null : encodeLike(before, text) };
  };
  return {
    breakage: await Promise.all(files.map(({ path, broken }) => change(path, broken))),
    removals: await Promise.all([...copies].map((path) => change(path, null))),
  };
}

/** The files of the broken tree that still have the answer, word for word. */
async function holdersOfAnswer(
  { snapshot }: Tree,
  setup: readonly Replacement[],
  files: readonly BrokenFile[],
): Promise<string[]> {
  const holders = new Set<string>();
  for (const replacement of setup) {
    const lost = answerLines(replacement);
    // One line proves nothing unless what stands around it is there too.
    const lines = lost.length > 1 ? lost : replacement.find.split('\n').map((line) => line.trim());
    const answer = squashed(lines.join(''));
    if (answer.length < SHORTEST_ANSWER) continue;

    const longest = lines.reduce((a, b) => (b.length > a.length ? b : a));
    for (const { path } of await snapshot.search([longest], { limit: 200, perFile: 1 })) {
      const edited = files.find((file) => file.path === path);
      const text = edited
        ? edited.broken
        : decodeText((await snapshot.read(path)) ?? new Uint8Array());
      if (squashed(text ?? '').includes(answer)) holders.add(path);
    }
  }
  return [...holders];
}

async function isDerived(tree: Tree, path: string): Promise<boolean> {
  if (isBuiltOrBorrowed(path) || BUILD_OUTPUT.test(path)) return true;
  return exclusionOf(path) === 'bundle' || saysItIsGenerated((await tree.text(path)) ?? '');
}

/** A compiler rewords the answer, so its output is known by the names of functions and files. */
async function compiledCopies(
  { snapshot }: Tree,
  subjects: readonly string[],
  files: readonly BrokenFile[],
): Promise<string[]> {
  const stemOf = (path: string): string => posix.basename(path).replace(/[.$].*/, '');
  const stems = files.map(({ path }) => stemOf(path));
  const bytecode = snapshot.files.filter(
    (path) => BYTECODE.test(path) && stems.includes(stemOf(path)),
  );

  const names = subjects.map((subject) => subject.replace(/.*\./, ''));
  const built = [];
  for (const path of snapshot.files.filter((one) => BUILD_OUTPUT.test(one) && !isTestPath(one))) {
    const bytes = Buffer.from((await snapshot.read(path)) ?? []);
    if (names.some((name) => bytes.includes(name))) built.push(path);
  }
  return [...bytecode, ...built];
}
