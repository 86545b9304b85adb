/** Sorts what git ignores into what every copy gets, and what waits for the user's grant. */
import { readFileSync, type Dirent } from 'node:fs';
import { join, posix } from 'node:path';
import { entriesOf, giveWay, inspect, unlessUnreachable } from '../../base/disk';
import { isExportPath } from '../export-paths';
import {
  isBuildFolder,
  isCache,
  isGeneratedFolder,
  isToolEnvironment,
  mayBeCode,
  stemOf,
} from '../ignored-kinds';
import { childOf, foldersOf, parentOf } from '../relative-path';
import type { Frozen } from '../snapshot/frozen';
import { isEnvironment } from '../snapshot/refusal';
import type { Borrowed } from './dependencies';
import { withoutPrivateCode, type IgnoredFile } from './private-code';

/** Paths are from the top. */
export interface IgnoredCode {
  /** Generated modules and build output, file by file. */
  readonly code: readonly IgnoredFile[];
  /** Whole folders of installed packages, such as `.tox`. */
  readonly environments: readonly Borrowed[];
  /** Settings, data, code that holds a secret, and folders too large to look through. */
  readonly withheld: readonly string[];
}

/** For each ignored folder. */
const MOST_IGNORED = { files: 20_000, bytes: 1024 ** 3 };

const NEVER_COPIED = new Set(['.git', '.grpo']);
/** These runners build into a folder of the slot's own, or from nothing. */
const REBUILT_BY = {
  target: ['Cargo.toml', 'pom.xml'],
  build: ['build.gradle', 'build.gradle.kts'],
};
const COMPILED_IN_PLACE = /\.([cm]?tsx?|coffee|res|pyx|proto|pegjs|peggy|y|g4)$/;
/** A script's `#!`, ELF and Mach-O. */
const PROGRAM_START = /^(2321|7f454c46|cffaedfe|cafebabe)/;

interface Found {
  code: IgnoredFile[];
  environments: Borrowed[];
  withheld: string[];
}

export async function findIgnoredCode(
  frozen: Frozen,
  dependencies: readonly Borrowed[],
): Promise<IgnoredCode> {
  const { site, tree, listing } = frozen;
  const taken = new Set([...dependencies.map(({ path }) => path), ...listing.otherCheckouts]);
  // A file that is new since an earlier snapshot is not ignored, and may be that task's answer.
  const isListed = (path: string): boolean => tree.has(path) || listing.paths.has(path);
  const folders = foldersOf([...tree.keys(), ...listing.paths]);
  const sources = new Set(
    [...tree.keys()].filter((path) => COMPILED_IN_PLACE.test(path)).map(moduleOf),
  );

  /** Gives up, with `false`, once it has seen too many files. */
  async function visit(
    path: string,
    entry: Dirent,
    within: Found & { isOutput: boolean },
  ): Promise<boolean> {
    const { name } = entry;
    const source = join(site.top, path);
    if (taken.has(path) || NEVER_COPIED.has(name) || isCache(name) || isExportPath(path))
      return true;

    if (!entry.isDirectory()) {
      const isOutput = within.isOutput || sources.has(moduleOf(path));
      const isCode = mayBeCode(path, { isOutput }) || isProgram(source, entry);
      if (isCode) within.code.push({ path, source, isOutput });
      else if (entry.isFile() || entry.isSymbolicLink()) within.withheld.push(path);
      return within.code.length + within.withheld.length <= MOST_IGNORED.files;
    }

    const isOutput = isBuildFolder(name) || isGeneratedFolder(name);
    if (name === 'node_modules' || isToolEnvironment(name) || isEnvironment(site, path)) {
      within.environments.push({ path, source });
    } else if (inspect(join(source, '.git')) || (name.startsWith('.') && !isOutput)) {
      within.withheld.push(path);
    } else if (
      !isRebuilt(path, frozen) &&
      source !== site.cacheFolder &&
      !path.endsWith('.next/cache')
    ) {
      await giveWay();
      const inner = { ...within, isOutput: within.isOutput || isOutput };
      for (const child of entriesOf(source)) {
        if (!(await visit(childOf(path, child.name), child, inner))) return false;
      }
    }
    return true;
  }

  const parts: Found[] = [];
  for (const folder of foldersOf(tree.keys())) {
    await giveWay();
    if (!inspect(join(site.top, folder))?.isDirectory()) continue;
    for (const entry of entriesOf(join(site.top, folder))) {
      const path = childOf(folder, entry.name);
      if (isListed(path) || folders.has(path)) continue;
      const found: Found = { code: [], environments: [], withheld: [] };
      const isOutput = folder.split('/').some(isGeneratedFolder);
      const fits =
        (await visit(path, entry, { ...found, isOutput })) &&
        sizeOf(found.code) <= MOST_IGNORED.bytes;
      parts.push(fits ? found : { code: [], environments: [], withheld: [path] });
    }
  }

  const withheld = parts.flatMap((part) => part.withheld);
  const all = parts.flatMap((part) => part.code);
  const code = await withoutPrivateCode(site, all, withheld);
  const given = new Set(code);
  return {
    code,
    environments: parts.flatMap((part) => part.environments),
    withheld: [...withheld, ...all.filter((file) => !given.has(file)).map(({ path }) => path)],
  };
}

function moduleOf(path: string): string {
  return childOf(parentOf(path), stemOf(path));
}

function isRebuilt(path: string, { tree }: Frozen): boolean {
  const [, manifests = []] =
    Object.entries(REBUILT_BY).find(([name]) => name === posix.basename(path)) ?? [];
  return manifests.some((name) => tree.has(childOf(parentOf(path), name)));
}

/** On some file systems every file may be executed, so its first bytes must agree. */
function isProgram(file: string, entry: Dirent): boolean {
  if (!entry.isFile() || entry.name.includes('.')) return false;
  const stats = inspect(file);
  if (!stats || (stats.mode & 0o111) === 0 || stats.size > MOST_IGNORED.bytes) return false;
  const start = unlessUnreachable(() => readFileSync(file).toString('hex', 0, 4)) ?? '';
  return PROGRAM_START.test(start);
}

function sizeOf(files: readonly Borrowed[]): number {
  return files.reduce((sum, { source }) => sum + (inspect(source)?.size ?? 0), 0);
}
