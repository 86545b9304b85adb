import { nearestFirst, stemOf, type PathIndex } from './paths';

/** A place in the repository that a text names. */
export interface Mention {
  readonly path: string;
  readonly line?: number;
}

/** `a.js:3`, `"a.py", line 3`, `a.ts(3,1)`, `A.java:[3,1]`, `a.cs:line 3`, `a.pl line 3`, or no line. */
const PLACE =
  /(?<![\w@./\\-])([\w@./\\-]{1,300}\.[A-Za-z]\w{0,6})\b(?:(?::\[?|"?,? line |\(|:line )(\d+))?/g;
const FOREIGN = /(node_modules|site-packages|\/lib\/python[\d.]*|\/rustc|\/pkg\/mod)\//;

/** In order of appearance. `near` settles which file a bare name means. */
export function mentionsIn(text: string, index: PathIndex, near = ''): Mention[] {
  return [...text.matchAll(PLACE)].flatMap(([, written = '', line]) => {
    const path = resolve(written.replaceAll('\\', '/'), index, near);
    return path ? [{ path, line: line ? Number(line) : undefined }] : [];
  });
}

/** The frames of a failure, innermost first. Python prints that one last. */
export function framesIn(failure: string, index: PathIndex, near: string): Mention[] {
  const mentions = mentionsIn(failure, index, near);
  return mentions.some(({ path }) => path.endsWith('.py')) ? mentions.reverse() : mentions;
}

/** The text without its paths, whose folder names would pass for words. */
export function withoutPaths(text: string): string {
  return text.replace(PLACE, (place, path: string, line?: string) =>
    line || path.includes('/') ? ' ' : place,
  );
}

function resolve(written: string, index: PathIndex, near: string): string | undefined {
  const path = written.replace(/^(\.\.?\/)+/, '');
  if (index.all.has(path)) return path;
  if (FOREIGN.test(path)) return undefined;

  const fitting = (index.byStem.get(stemOf(path)) ?? []).filter(
    (known) => known.endsWith(`/${path}`) || (path.startsWith('/') && path.endsWith(`/${known}`)),
  );
  return nearestFirst(fitting, near)[0];
}
