/** What a lesson's paths mean. Whatever matches them does so here. */
import picomatch from 'picomatch';

/** An escaped character, `[[...slug]]`, `[id]`, or `(shop)` with any sign before it. */
const GROUP = /\\.|\[\[[^[\]/]*\]\]|\[[^[\]/]+\]|([@+!*?]?)(\([^()/]*\))/g;

/** Whether a path is the file, lies in the folder or fits the glob of any of a lesson's paths. */
export function pathMatcher(
  globs: readonly string[],
  files: readonly string[],
): (path: string) => boolean {
  const patterns = globs
    .map((glob) => exactGlob(glob, files))
    .filter(Boolean)
    .flatMap((glob) => [glob, `${glob}/**`, ...(glob.includes('/') ? [] : [`**/${glob}`])]);
  const matches = picomatch(patterns, { dot: true });
  return (path) => matches(path);
}

export function matchesAny(globs: readonly string[], files: readonly string[]): boolean {
  return files.some(pathMatcher(globs, files));
}

/**
 * The glob for picomatch, from the root. Web frameworks put brackets and parentheses in names, so
 * `[id]` is a name where one of the files has it, and otherwise a class of characters.
 */
export function exactGlob(glob: string, files: readonly string[]): string {
  const isName = (text: string): boolean => files.some((file) => file.includes(text));
  const escaped = (text: string): string => text.replace(/[[\]()|]/g, '\\$&');

  return glob
    .replace(/^\.?\//, '')
    .replace(/\/$/, '')
    .replace(GROUP, (group, sign?: string, parentheses?: string) => {
      if (group.startsWith('\\')) return group;
      const isPattern = parentheses === undefined || sign !== '' || parentheses.includes('|');
      return isPattern && !isName(parentheses ?? group) ? group : escaped(group);
    });
}

/** Whether the globs could match a file in a folder whose contents are unknown. */
export function mayMatchIn(globs: readonly string[], folder: string): boolean {
  const names = folder.split('/');
  return globs.some((glob) => {
    const parts = exactGlob(glob, [folder]).split('/');
    if (parts.length === 1 || /\{[^}]*\//.test(glob)) return true;

    const anyDepth = parts.indexOf('**');
    const fixed = parts.slice(0, anyDepth < 0 ? undefined : anyDepth).slice(0, names.length);
    return fixed.every((part, at) =>
      picomatch.isMatch(names[at] ?? '', part || '*', { dot: true }),
    );
  });
}
