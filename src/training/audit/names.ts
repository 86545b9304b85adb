/** What a rule speaks of, and whether a tree or a task has to do with it. */
import { identifiersIn, symbolsIn } from '../../base/text/identifiers';
import { wordsOf } from '../../base/text/words';
import { symbolsPresent } from '../../library/lessons/lost-names';
import { isRuleFile } from '../../workspace/export-paths';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { Passage } from './passages';

/** With a folder or an extension in it, and neither a glob nor part of an address. */
const PATH = /(?<![\w./:~*$<>{}@-])(?:\.\/)?(\.?\w[\w.-]*(?:\/[\w.-]*|\.[a-z]\w*)+)(?![\w/*<{(-])/g;
const CODE = /```\w*([^]*?)```|`([^`]+)`/g;

/** Tests cannot tell what these are worth, whichever words they share with a task. */
const BEYOND_TESTS =
  /\b(?:secrets?|credentials?|passwords?|api keys?|force[- ]?push\w*|push(?:ing)?|production|releas\w+|publish\w*|deploy\w*|licen[cs]\w+|pull requests?|commit messages?)\b/i;

export function pathsIn(text: string): string[] {
  const paths = [...text.matchAll(PATH)].map(([, path = '']) => path.replace(/[./]+$/, ''));
  return [...new Set(paths)].filter((path) => !path.includes('..'));
}

/** A rule may give only the end of a path. */
export function holdsPath(files: readonly string[], path: string): boolean {
  return files.some((file) => `/${file}/`.includes(`/${path}/`));
}

/** Those of the rules' symbols and paths that this tree holds. */
export async function namesHeld(
  passages: readonly Passage[],
  snapshot: Snapshot,
): Promise<Set<string>> {
  const symbols = passages.flatMap(({ text }) => symbolsIn(text));
  const paths = passages
    .flatMap(({ text }) => pathsIn(text))
    .filter((path) => !isRuleFile(path) && holdsPath(snapshot.files, path));
  return new Set([...(await symbolsPresent(symbols, snapshot)), ...paths]);
}

export function namesIn({ text }: Passage): string[] {
  return [...symbolsIn(text), ...pathsIn(text)];
}

/**
 * The rules that some work touched on: it holds a file or a piece of code that the rule names, or
 * most of the rule's words.
 */
export function exercisedIn(work: string, passages: readonly Passage[]): Passage[] {
  const [identifiers, words] = [identifiersIn(work), new Set(wordsOf(work))];

  return passages.filter(({ text, source }) => {
    if (BEYOND_TESTS.test(text.replace(CODE, ' '))) return false;

    // `npm test` has nothing to do with `npm publish`, so all of a line of code must be there.
    const code = [...source.matchAll(CODE)].flatMap(([, block, span = '']) =>
      (block ?? span).split('\n'),
    );
    const pieces = [...code, ...symbolsIn(text.replace(CODE, ' '))]
      .map((piece) => [...identifiersIn(piece)])
      .filter((piece) => piece.length > 0);
    const own = [...new Set(wordsOf(text))];
    return (
      pieces.some((piece) => piece.every((name) => identifiers.has(name))) ||
      pathsIn(text).some((path) => work.includes(path)) ||
      own.filter((word) => words.has(word)).length * 2 > own.length
    );
  });
}
