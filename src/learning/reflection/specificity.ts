/** Tells a lesson about this repository from general advice, and from one about files it lacks. */
import { symbolsIn } from '../../base/text/identifiers';
import { symbolsPresent } from '../../library/lessons/lost-names';
import { matchesAny } from '../../library/lessons/paths';
import type { Snapshot } from '../../workspace/snapshot/snapshot';

export interface Known {
  readonly files: readonly string[];
  /** Those of the lessons' symbols that the repository holds. */
  readonly symbols: ReadonlySet<string>;
  /** What the candidates ran and were told, which can name files that git ignores. */
  readonly seen: string;
}

export async function knownTo(
  texts: readonly string[],
  { snapshot, seen }: { readonly snapshot: Snapshot; readonly seen: string },
): Promise<Known> {
  const symbols = await symbolsPresent(texts.flatMap(symbolsIn), snapshot);
  return { files: snapshot.files, symbols, seen };
}

export function whyNotSpecific(text: string, { files, symbols, seen }: Known): string | undefined {
  const paths = pathsIn(text);
  const exists = (path: string): boolean => matchesAny([`**/${asGlob(path)}`], files);

  const isInKnownFolder = (path: string): boolean =>
    files.some((file) => file.startsWith(`${path.split('/')[0]}/`));
  const missing = paths.find(
    (path) => isInKnownFolder(path) && /\.\w+$/.test(path) && !exists(path) && !seen.includes(path),
  );
  if (missing !== undefined) {
    return `the repository has no file ${missing}; for a family of files, write <name> in the path`;
  }

  const programs = [...text.matchAll(/`(\S+ )[^`]+`/g)].map(([, program = '']) => program);
  const isSpecific =
    paths.some(exists) ||
    symbolsIn(text).some((symbol) => symbols.has(symbol)) ||
    programs.some((program) => seen.includes(program));
  return isSpecific
    ? undefined
    : 'it is general advice, which names no file, symbol or command of this repository in `backticks`';
}

/** The words with a slash or an extension, without what a test runner puts after a file. */
function pathsIn(text: string): string[] {
  return text
    .split(/[\s`'"();]+|,(?![^{]*\})/)
    .map((word) => word.replace(/:.*|[.!?]+$/, '').replace(/^\.\//, ''))
    .filter((word) => /\w\/|[\w>}]\.[a-z]\w*$/i.test(word));
}

function asGlob(path: string): string {
  return path.replace(/<[^<>/]*>|\{[^{},/]*\}/g, '*');
}
