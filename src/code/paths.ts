import { posix } from 'node:path';
import { groupBy } from '../base/collections';
import { isBuiltOrBorrowed, isCodePath } from '../base/source-kinds';
import { exclusionOf } from './exclusions';

/** The paths that may go into a first prompt unasked, arranged for quick look-ups. */
export interface PathIndex {
  readonly all: ReadonlySet<string>;
  /** By `stemOf`. */
  readonly byStem: ReadonlyMap<string, readonly string[]>;
  readonly byFolder: ReadonlyMap<string, readonly string[]>;
}

const FOLDER_MODULE = /\/(index|__init__|mod|lib)$/;

const FAMILIES = [
  /\.([cm]?[jt]sx?|vue|svelte|astro)$/,
  /\.py[ix]?$/,
  /\.(java|kt|scala|groovy)$/,
  /\.(c|cc|cpp|h|hpp)$/,
  /\.exs?$/,
  /\.(sh|bash|bats)$/,
];

export function indexPaths(paths: readonly string[]): PathIndex {
  const all = paths.filter((path) => !isBuiltOrBorrowed(path) && !exclusionOf(path));
  return {
    all: new Set(all),
    byStem: groupBy(all, stemOf),
    byFolder: groupBy(all, (path) => posix.dirname(path)),
  };
}

/** What code imports it as: `src/cart` for both `src/cart.ts` and `src/cart/index.ts`. */
export function moduleOf(path: string): string {
  return path.replace(/(\.d)?\.\w+$/, '').replace(FOLDER_MODULE, '');
}

/** The module's name however it is spelled: `lineitem` for `line-item.ts` and `LineItem.java`. */
export function stemOf(path: string): string {
  return asStem(posix.basename(moduleOf(path)));
}

/** The stem that a test file is named after: `cart` for `cart.test.js` and `test_cart.py`. */
export function testedStemOf(testFile: string): string {
  return stemOf(testFile).replace(/^test|\.?(tests?|spec)$/g, '');
}

export function asStem(name: string): string {
  return name.toLowerCase().replace(/[_-]/g, '');
}

export function isFolderModule(path: string): boolean {
  return FOLDER_MODULE.test(`/${path}`.replace(/(\.d)?\.\w+$/, ''));
}

/** Equal for files whose code can call one another's. */
export function familyOf(path: string): string {
  return FAMILIES.find((family) => family.test(path))?.source ?? posix.extname(path);
}

/** Code of the same family whose module has this name, such as `cart` or `shop/cart`. Nearest first. */
export function modulesNamed(index: PathIndex, name: string, from: string): string[] {
  const family = familyOf(from);
  const named = (index.byStem.get(stemOf(`${name}.x`)) ?? [])
    .filter((path) => !name.includes('/') || path.includes(name))
    .filter((path) => isCodePath(path) && familyOf(path) === family);
  return nearestFirst(named, from);
}

/** By the leading folders that they share with `from`, then by any others, then by depth. */
export function nearestFirst(paths: readonly string[], from: string): string[] {
  const folders = from.split('/').slice(0, -1);
  const nearness = (path: string): number => {
    const own = path.split('/').slice(0, -1);
    const parting = own.findIndex((folder, depth) => folder !== folders[depth]);
    const shared = own.filter((folder) => folders.includes(folder)).length;
    return (parting < 0 ? own.length : parting) * 100 + shared * 10 - own.length;
  };
  return paths
    .map((path) => ({ path, nearness: nearness(path) }))
    .sort((a, b) => b.nearness - a.nearness)
    .map(({ path }) => path);
}
