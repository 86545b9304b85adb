/** A lesson's paths, spelled out for agents that take a glob at its word. */
import picomatch from 'picomatch';
import { exactGlob } from '../lessons/paths';

const INNERMOST_CHOICE = /(?<!\\)\{([^{}]*,[^{}]*)\}/;
/** Each pair of braces multiplies the globs, so past this many the rest become `*`. */
const MOST_ALTERNATIVES = 64;

/** To us `src/billing` is all that the folder holds, and `*.ts` is such a file at any depth. */
export function explicitGlobs(
  paths: readonly string[],
  repository: { readonly files: readonly string[]; readonly submodules: readonly string[] },
): string[] {
  // A clone without its submodules must come to the same globs.
  const { submodules } = repository;
  const files = repository.files.filter(
    (file) => !submodules.some((one) => file.startsWith(`${one}/`)),
  );
  const folders = submodules.map((one) => `${one}/file`);

  const globs = paths
    .map((path) => exactGlob(path, files))
    .filter(Boolean)
    .flatMap((glob) => {
      const asFile = glob.includes('/') || glob === '**' ? glob : `**/${glob}`;
      if (glob.endsWith('**')) return [asFile];

      const isFile = picomatch(asFile, { dot: true });
      const isInside = picomatch(`${glob}/**`, { dot: true });
      const isFolder = [...files, ...folders].some((file) => isInside(file) && !isFile(file));
      if (isFolder) return [`${glob}/**`];
      const isInSubmodule = submodules.some((one) => glob.startsWith(`${one}/`));
      return isInSubmodule ? [asFile, `${glob}/**`] : [asFile];
    });
  return [...new Set(globs.map((glob) => glob.replace(/[\p{C}\p{Zl}\p{Zp}`<]/gu, '?')))].sort();
}

/** For people and models, and for a lesson's file: `app/[id]`, however it was escaped. */
export function withoutEscapes(glob: string): string {
  return glob.replace(/\\([[\]()])|\[([[\]()])\]/g, '$1$2');
}

/** Claude Code reads a glob as `.gitignore` does, where parentheses mean nothing. */
export function asIgnorePattern(glob: string): string {
  return glob.replace(/\\([()])/g, '$1');
}

/**
 * Copilot and Cursor split at every comma, and Cursor keeps a space after one. VS Code's globs have
 * no backslash, so a bracket stands in a class of its own, which other readers take too.
 */
export function asCommaList(globs: readonly string[]): string {
  const plain = globs.flatMap(withoutChoices).map((glob) =>
    asIgnorePattern(glob)
      .replace(/\\([[\]])/g, '[$1]')
      .replaceAll(',', '?'),
  );
  return [...new Set(plain)].join(',');
}

function withoutChoices(glob: string): string[] {
  let globs = [glob];
  while (globs.some((one) => INNERMOST_CHOICE.test(one))) {
    const isFull = globs.length >= MOST_ALTERNATIVES;
    globs = globs.flatMap((one) => {
      const choices = isFull ? ['*'] : (INNERMOST_CHOICE.exec(one)?.[1]?.split(',') ?? ['']);
      return choices.map((choice) => one.replace(INNERMOST_CHOICE, () => choice));
    });
  }
  return globs;
}
