/** Where the project itself is built, installed or cached. In a practice task, that holds the answer. */
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { groupBy } from '../../base/collections';
import { entriesOf } from '../../base/disk';
import { decodeText } from '../../base/text/text';
import { isBuildFolder, isCompiled, stemOf } from '../ignored-kinds';
import { isWithin, outermost, realPath } from '../process/paths';
import { findToolchains } from '../process/toolchains';
import { parentOf } from '../relative-path';
import type { Site } from '../site';
import type { Frozen } from '../snapshot/frozen';
import type { Snapshot } from '../snapshot/snapshot';
import type { Borrowed } from './dependencies';
import type { IgnoredFile } from './private-code';

/** A package in such a folder is not the project's, and may be named like a dependency. */
const NOT_OWN = /(^|\/)(tests?|testing|fixtures?|examples?|docs?|_?vendor|third_party)\//;
const SITES = [
  'lib/python*/*-packages',
  'local/lib/python*/*-packages',
  'python*/*-packages',
  'Lib/site-packages',
];
const NODE_PLACES = ['', '*/node_modules/', '@*/*/node_modules/', '.pnpm/*/node_modules/'];
const TRANSFORM_CACHES = ['.cache', '.vite', '.vitest'];

/** The ignored code that was not made from the project's own. For an earlier commit, all output is too new. */
export function withoutOwnOutput(
  code: readonly IgnoredFile[],
  { frozen, isPast }: { readonly frozen: Frozen; readonly isPast: boolean },
): IgnoredFile[] {
  const stems = new Set([...frozen.tree.keys(), ...frozen.listing.paths].map(stemOf));
  const mayHoldAnswer = ({ path, isOutput }: IgnoredFile): boolean =>
    (isPast && isOutput) ||
    stems.has(stemOf(path)) ||
    isCompiled(path) ||
    path.split('/').some(isBuildFolder);
  return code.filter((file) => !mayHoldAnswer(file));
}

/** Among the borrowed dependencies, by path from the top. */
export async function installedWithin(
  snapshot: Snapshot,
  installed: readonly Borrowed[],
): Promise<string[]> {
  const python = pythonGlobs(snapshot);
  const node = [...(await nodeGlobs(snapshot)), ...TRANSFORM_CACHES];
  return installed.flatMap(({ path, source }) =>
    matching(source, path.endsWith('node_modules') ? node : python).map(
      (found) => `${path}/${found}`,
    ),
  );
}

/** In the toolchains, and in the further folders that a confined command can read. */
export async function installedElsewhere(
  snapshot: Snapshot,
  { site, readable }: { readonly site: Site; readonly readable: readonly string[] },
): Promise<string[]> {
  const modules = await namesIn(snapshot, 'go.mod', /^module\s+"?([\w./~-]+)/m);
  const crates = await namesIn(snapshot, 'Cargo.toml', /^name\s*=\s*"([\w-]+)"/m);
  const node = await nodeGlobs(snapshot);
  const globs = [
    ...pythonGlobs(snapshot).flatMap((glob) => [glob, `*/${glob}`]),
    ...node.map((glob) => `lib/node_modules/${glob}`),
    // Go's cache spells a capital as "!" and its small letter.
    ...modules
      .map((name) => name.replace(/[A-Z]/g, (letter) => `?${letter.toLowerCase()}`))
      .flatMap((name) => [`${name}@*`, `cache/download/${name}/@v/*.zip`]),
    ...crates.map((name) => `{src,cache}/*/${name}-[0-9]*`),
  ];

  const { installs, packageCaches } = findToolchains(site.env);
  const roots = [...new Set([...installs, ...packageCaches, ...readable])].flatMap(
    (root) => realPath(root) ?? [],
  );
  const found = roots.flatMap((root) =>
    matching(root, root.endsWith('node_modules') ? node : globs).map((path) => join(root, path)),
  );
  return outermost(found).filter((path) => !isWithin(path, site.top) && !isWithin(site.top, path));
}

function pythonGlobs({ files }: Snapshot): string[] {
  const own = files.filter((path) => /^[\w/-]+\.py$/.test(path));
  const packages = new Set(own.filter((path) => path.endsWith('/__init__.py')).map(parentOf));
  const tops = [...packages].filter((path) => !packages.has(parentOf(path)) && !NOT_OWN.test(path));
  const modules = own.flatMap((path) => /^(?:src\/)?(\w+)\.py$/.exec(path)?.[1] ?? []);
  const names = [
    // Under a namespace, a package is installed with some of the folders above it.
    ...tops.flatMap((path) => path.split('/').map((_, at, all) => all.slice(at).join('/'))),
    ...modules.flatMap((name) => [`${name}.py`, `__pycache__/${name}.*`]),
  ];
  return SITES.flatMap((site) => names.map((name) => `${site}/${name}`));
}

async function nodeGlobs(snapshot: Snapshot): Promise<string[]> {
  const names = await namesIn(snapshot, 'package.json', /"name"\s*:\s*"([\w@][\w./-]*)"/);
  return NODE_PLACES.flatMap((place) => names.map((name) => place + name));
}

async function namesIn(snapshot: Snapshot, manifest: string, name: RegExp): Promise<string[]> {
  const paths = snapshot.files.filter(
    (path) => posix.basename(path) === manifest && !NOT_OWN.test(path),
  );
  const contents = await Promise.all(paths.map((path) => snapshot.read(path)));
  return contents.flatMap((bytes) => (bytes && name.exec(decodeText(bytes))?.[1]) ?? []);
}

/** It follows no link, since one that leads to the repository leads to the copy. */
function matching(root: string, globs: readonly string[]): string[] {
  const found: string[] = [];
  const byFirst = groupBy(globs, (glob) => glob.split('/')[0] ?? '');
  const entries = entriesOf(root).filter((entry) => !entry.isSymbolicLink());
  for (const [first, alike] of byFirst) {
    const matches = /[*?{[]/.test(first) ? picomatch(first) : (name: string) => name === first;
    const rests = alike.map((glob) => glob.slice(first.length + 1));
    for (const { name } of entries.filter((entry) => matches(entry.name))) {
      if (rests.includes('')) found.push(name);
      else found.push(...matching(join(root, name), rests).map((path) => `${name}/${path}`));
    }
  }
  return found;
}
