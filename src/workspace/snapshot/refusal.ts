import { join } from 'node:path';
import { entriesOf, inspect } from '../../base/disk';
import { isExportPath } from '../export-paths';
import { childOf, parentOf, parentsOf } from '../relative-path';
import type { Site } from '../site';
import { isIgnored, type Listing } from './listing';
import { isRegular, type Tree } from './object-store';

/** Windows drops trailing dots and spaces and has short names; macOS skips invisible characters. */
const GIT_FOLDER = /^(\.git|git~1)[. ]*$/i;
const INVISIBLE = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
const WINDOWS_RESERVED = /[\\:*?"<>|]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
const MAX_NAME_BYTES = 255;

/** Why no workspace would take a file at this path. */
export function nameRefusal(path: string): string | undefined {
  const names = path.split('/');
  if (path.includes('\0') || names.some((name) => ['', '.', '..'].includes(name))) {
    return 'it is not a path inside the workspace';
  }
  if (names.some((name) => GIT_FOLDER.test(name.replace(INVISIBLE, '')))) {
    return "it is in git's own folder";
  }
  if (names.some((name) => name.toLowerCase() === '.grpo')) return 'it is in the .grpo folder';
  if (names.some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES)) return 'its name is too long';
  if (process.platform === 'win32' && names.some((name) => WINDOWS_RESERVED.test(name))) {
    return 'Windows does not allow its name';
  }
  return undefined;
}

/** What on the disk stands in the way of a regular file at this path under `root`. */
export function diskRefusal(root: string, path: string): string | undefined {
  for (const folder of parentsOf(path)) {
    const stats = inspect(join(root, folder));
    if (!stats) return undefined;
    if (stats.isSymbolicLink()) return `it lies behind the link ${folder}`;
    if (!stats.isDirectory()) return `${folder} is a file, not a folder`;
  }
  const stats = inspect(join(root, path));
  if (!stats || stats.isFile()) return undefined;
  if (stats.isSymbolicLink()) return 'it is a link';
  return stats.isDirectory() ? 'it is a folder' : 'it is not a regular file';
}

export interface Contents {
  readonly site: Site;
  readonly listing: Listing;
  readonly tree: Tree;
}

/** Why a candidate may not write at this path from the root. */
export async function snapshotRefusal(
  { site, listing, tree }: Contents,
  path: string,
): Promise<string | undefined> {
  const full = site.prefix + path;
  const badName = nameRefusal(path);
  if (badName || isRegular(tree.get(full))) return badName;
  if (isExportPath(path)) return 'its name is kept for exported lessons';

  const obstacle = diskRefusal(site.root, path) ?? caseRefusal(site.root, path);
  if (obstacle) return obstacle;

  const steps = [...parentsOf(full), full];
  if (steps.some((step) => tree.has(step))) return 'a file or a link is in its way';
  if (steps.some((step) => listing.otherCheckouts.includes(step))) {
    return 'it is in another checkout of the project';
  }
  if (steps.some((step) => listing.absent.has(step))) return 'it is not checked out';
  if (path.split('/').includes('node_modules') || steps.some((step) => isEnvironment(site, step))) {
    return 'it is among the installed dependencies';
  }
  if (await isIgnored(site, listing, full)) return 'it is ignored by git';
  return undefined;
}

export function isEnvironment(site: Site, folder: string): boolean {
  return ['pyvenv.cfg', 'conda-meta'].some((marker) => inspect(join(site.top, folder, marker)));
}

/** Two such names are one file on macOS and Windows, so the pair would break a teammate's checkout. */
function caseRefusal(root: string, path: string): string | undefined {
  const fold = (name: string): string => name.normalize('NFC').toLowerCase();
  for (const step of [...parentsOf(path), path]) {
    const folder = parentOf(step);
    const siblings = entriesOf(join(root, folder)).map(({ name }) => childOf(folder, name));
    if (siblings.includes(step)) continue;
    const twin = siblings.find((sibling) => fold(sibling) === fold(step));
    return twin && `its name differs from ${twin} only by case`;
  }
  return undefined;
}
