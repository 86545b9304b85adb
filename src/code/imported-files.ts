import { posix } from 'node:path';
import { isTestPath } from '../base/source-kinds';
import { moduleOf, modulesNamed, type PathIndex } from './paths';
import type { SourceFile } from './source-file';

type Importer = Pick<SourceFile, 'path' | 'text'>;

const QUOTED_IMPORT =
  /\b(?:from|import|require|require_relative|require_once|include|source)[ (]{0,3}['"]([^'"\n]{1,200})['"]/g;
const PYTHON_IMPORT =
  /^[ \t]*(?:from +([\w.]+) +import +(\([^)]{0,5000}\)|.*)|import +([\w., ]+))/gm;
const JVM_IMPORT = /^import +(?:static +)?([\w.]+)/gm;
const RUST_IMPORT = /^[ \t]*(?:pub(?:\(\w+\))? +)?(?:use|mod) +([^;]{1,2000});/gm;
const GO_IMPORT = /^(?:import +|\t)(?:[\w.]+ +)?"([^"\n]+\/[^"\n]+)"$/gm;

/**
 * The repository's files that a file imports. It goes by the paths alone and reads no build
 * configuration, so an alias or a workspace package is matched by how its path ends.
 */
export function importsOf(file: Importer, index: PathIndex): string[] {
  const found = importsByLanguage(file, index);
  return [...new Set(found)].filter((path) => path !== file.path);
}

function importsByLanguage({ path, text }: Importer, index: PathIndex): string[] {
  const captured = (pattern: RegExp): string[] =>
    [...text.matchAll(pattern)].map((match) => match[1] ?? '');

  switch (posix.extname(path)) {
    case '.py':
    case '.pyi':
      return pythonModules(text).flatMap((module) => resolvePython(module, path, index));
    case '.go':
      return [posix.dirname(path), ...captured(GO_IMPORT).flatMap((to) => goFolder(to, index))]
        .flatMap((folder) => index.byFolder.get(folder) ?? [])
        .filter((other) => other.endsWith('.go') && !isTestPath(other));
    case '.rs':
      return captured(RUST_IMPORT)
        .flatMap((used) => used.match(/\b[a-z_]\w*/g) ?? [])
        .flatMap((name) => modulesNamed(index, name, path).slice(0, 1));
    case '.java':
    case '.kt':
    case '.scala':
      return captured(JVM_IMPORT)
        .map((name) => name.replaceAll('.', '/'))
        .flatMap((name) => [name, posix.dirname(name)])
        .flatMap((module) => endingIn(module, path, index));
    default:
      return captured(QUOTED_IMPORT).flatMap((name) => resolveQuoted(name, path, index));
  }
}

function resolveQuoted(name: string, from: string, index: PathIndex): string[] {
  const beside = posix.join(posix.dirname(from), name).replace(/\/$/, '');
  if (index.all.has(beside)) return [beside];

  const relative = [beside, moduleOf(beside), `${beside}/src`, `${beside}/lib`]
    .flatMap((module) => exactly(posix.normalize(module), from, index))
    .slice(0, 1);
  if (name.startsWith('.')) return relative;

  const unaliased = moduleOf(name.replace(/^([@~#$][\w-]*\/|#)/, ''));
  return [`${unaliased}/src`, unaliased]
    .flatMap((module) => endingIn(module, from, index))
    .slice(0, 1);
}

/** In `from shop import cart`, `cart` may itself be a module. */
function pythonModules(text: string): string[] {
  return [...text.matchAll(PYTHON_IMPORT)].flatMap(([, base, names, plain]) => {
    const listed = (names ?? plain ?? '').split(',').flatMap((one) => /[\w.]+/.exec(one) ?? []);
    if (!base) return listed;
    return [base, ...listed.map((name) => (base.endsWith('.') ? base : `${base}.`) + name)];
  });
}

function resolvePython(module: string, from: string, index: PathIndex): string[] {
  const dots = /^\.*/.exec(module)?.[0].length ?? 0;
  const rest = module.slice(dots).replaceAll('.', '/');
  if (dots > 0) {
    const folder = posix.join(posix.dirname(from), '../'.repeat(dots - 1));
    return exactly(posix.join(folder, rest).replace(/\/$/, ''), from, index);
  }
  // `import types` does not mean `shop/types.py`, which is `shop.types`.
  const isTopLevel = (path: string): boolean =>
    !index.all.has(`${moduleOf(path).slice(0, -rest.length)}__init__.py`);
  return endingIn(rest, from, index).filter(isTopLevel);
}

/** The longest end of an import path that is a folder here. */
function goFolder(imported: string, index: PathIndex): string[] {
  const segments = imported.split('/');
  const endings = segments.slice(1).map((_, start) => segments.slice(start + 1).join('/'));
  return endings.filter((folder) => index.byFolder.has(folder)).slice(0, 1);
}

function exactly(module: string, from: string, index: PathIndex): string[] {
  const wanted = module === '.' ? 'index' : module;
  const named = modulesNamed(index, wanted, from).filter((path) => moduleOf(path) === wanted);
  const isDeclaration = (path: string): boolean => /\.(d\.ts|pyi)$/.test(path);
  return named.sort((a, b) => Number(isDeclaration(a)) - Number(isDeclaration(b))).slice(0, 1);
}

function endingIn(module: string, from: string, index: PathIndex): string[] {
  const named = modulesNamed(index, module, from);
  return named.filter((path) => `/${moduleOf(path)}`.endsWith(`/${module}`)).slice(0, 1);
}
