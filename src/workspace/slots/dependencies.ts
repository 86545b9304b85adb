import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { entriesOf, inspect, unlessUnreachable, walk } from '../../base/disk';
import { foldersAbove, homeFolder, isWithin, outermost, realPath } from '../process/paths';
import { installOf, packagesHolding } from '../process/toolchains';
import { childOf, foldersOf, parentOf, parentsOf } from '../relative-path';
import type { Frozen } from '../snapshot/frozen';
import { isEnvironment } from '../snapshot/refusal';

/** A file or folder that tests need from the user's tree, and that is not in the snapshot. */
export interface Borrowed {
  /** From the top. */
  readonly path: string;
  /** Where its content really is, since it may be a link. */
  readonly source: string;
}

const MANIFEST =
  /(?:^|\/)(package\.json|composer\.json|Gemfile|go\.mod|pyproject\.toml|setup\.py|requirements\.txt)$/;
/** Beside a manifest, these hold what Composer, Bundler, Go and Yarn's Plug'n'Play installed. */
const BESIDE_MANIFEST = [
  ...['vendor', '.pnp.cjs', '.pnp.js', '.pnp.loader.mjs', '.pnp.data.json'],
  ...['.yarn/cache', '.yarn/unplugged', '.yarn/install-state.gz'],
];
/** What running the tests leaves among the dependencies. */
const TOOL_CACHES = new Set(['.cache', '.vite', '.vite-temp', '.vitest', '__pycache__']);

export function findDependencies({ site, listing, tree }: Frozen): Borrowed[] {
  const folders = foldersOf(tree.keys());
  const projects = new Set(['', parentOf(site.prefix)]);
  for (const path of tree.keys()) if (MANIFEST.test(path)) projects.add(parentOf(path));

  const candidates = new Set(listing.dependencies);
  for (const folder of [...folders, ...projects]) candidates.add(childOf(folder, 'node_modules'));
  for (const project of projects) {
    for (const name of BESIDE_MANIFEST) candidates.add(childOf(project, name));
    for (const entry of entriesOf(join(site.top, project))) {
      const path = childOf(project, entry.name);
      if (!entry.isFile() && !folders.has(path) && isEnvironment(site, path)) candidates.add(path);
    }
  }

  return [...candidates]
    .filter((path) => !folders.has(path) && !tree.has(path) && inspect(join(site.top, path)))
    .filter((path) => !parentsOf(path).some((parent) => tree.has(parent)))
    .sort()
    .flatMap((path) => {
      const source = realPath(join(site.top, path));
      // A link that is merely named like a dependency must not bring a private folder into view.
      const isGenuine =
        source &&
        (isWithin(source, site.top) ||
          basename(source) === basename(path) ||
          isEnvironment(site, path));
      return isGenuine ? [{ path, source }] : [];
    });
}

export interface Survey {
  /** Changes when any borrowed file does. */
  readonly signature: string;
  /** What the dependencies lead to outside the repository: linked packages and interpreters. */
  readonly outside: readonly string[];
}

export async function surveyBorrowed(
  { site }: Frozen,
  borrowed: readonly Borrowed[],
): Promise<Survey> {
  const hash = createHash('sha256');
  const outside = new Set(foldersAbove(site.top).map((folder) => join(folder, 'node_modules')));
  const home = homeFolder(site.env);

  function note(path: string): void {
    const stats = inspect(path);
    if (!stats || stats.isDirectory()) return;
    hash.update(`${path}\0${stats.size}\0${stats.mtimeMs}\0${stats.ino}\0`);

    const target = stats.isSymbolicLink() ? realPath(path) : undefined;
    if (target && !isWithin(target, site.top) && isPackageOrProgram(target)) {
      outside.add(packagesHolding(target) ?? target);
    }
  }

  for (const { source } of borrowed) {
    note(source);
    if (!inspect(source)?.isDirectory()) continue;
    await walk(source, (path, entry) => {
      if (TOOL_CACHES.has(entry.name)) return false;
      if (!entry.isDirectory()) note(path);
      return true;
    });
    const interpreters = baseInterpreterFolder(source);
    if (interpreters) outside.add(installOf(interpreters, home));
  }
  return { signature: hash.digest('hex'), outside: outermost([...outside]) };
}

/** A link can be committed, so one to anything else is no reason to show what it leads to. */
function isPackageOrProgram(path: string): boolean {
  const stats = inspect(path);
  if (stats?.isFile()) return (stats.mode & 0o111) !== 0;
  return inspect(join(path, 'package.json')) !== undefined;
}

function baseInterpreterFolder(environment: string): string | undefined {
  const settings = unlessUnreachable(() => readFileSync(join(environment, 'pyvenv.cfg'), 'utf8'));
  return /^home\s*=\s*(.+\/bin)\s*$/m.exec(settings ?? '')?.[1];
}
