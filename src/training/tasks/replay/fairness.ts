/**
 * Hidden tests are fair only if they can be passed without guessing. A name or a message that the
 * commit made up, and that its tests depend on, has to be in the request.
 */
import { posix } from 'node:path';
import { changedLines, type FileChange } from '../../../base/patch';
import { isProductCode } from '../../../base/source-kinds';
import { foldedName } from '../../../base/text/identifiers';
import { decodeText } from '../../../base/text/text';
import { languageOf, tokenize } from '../../../code/edits/tokens';
import { testsAlone, type Change } from './commit';

/** What both the reference and its tests use, and the parent's tree nowhere has. */
export interface Novelties {
  readonly names: readonly string[];
  readonly texts: readonly string[];
}

interface Vocabulary {
  readonly words: readonly string[];
  /** What strings hold between their placeholders and escapes. */
  readonly texts: readonly string[];
}

const WORD = /[\p{L}_][\p{L}\p{N}_]*/gu;
const GAP = /\$?\{[^{}]*\}|%[-+# \d.]*[a-zA-Z]|\\[nrt]|\n/;
const DOCSTRING = /^[ \t]*r?("""|''')[^]*?\1/gm;

export async function noveltiesOf(change: Change): Promise<Novelties> {
  const { parent, reference } = change;
  const source = reference.filter(({ path }) => isProductCode(path)).map(introducedBy);
  const tests = testsAlone(change).map((one) =>
    vocabularyOf(one.path, changedLines(one).added.join('\n')),
  );

  const introduced = new Set(source.flatMap(({ words }) => words).map(foldedName));
  const written = source.flatMap(({ texts }) => texts).join('\n');
  const names = tests
    .flatMap(({ words }) => words)
    .filter((word) => introduced.has(foldedName(word)));
  const phrases = tests.flatMap(({ texts }) => texts).flatMap((text) => phrasesIn(text, written));

  async function absent(texts: readonly string[], { wholeWord = false } = {}): Promise<string[]> {
    const found = [];
    for (const text of new Set(texts)) {
      if ((await parent.search([text], { limit: 1, wholeWord })).length === 0) found.push(text);
    }
    return found;
  }
  return { names: await absent(names, { wholeWord: true }), texts: await absent(phrases) };
}

/** Those that a request would leave a candidate to guess. */
export function missingFrom(request: string, { names, texts }: Novelties): string[] {
  const words = new Set(request.match(WORD)?.map(foldedName));
  const plain = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ');
  return [
    ...names.filter((name) => !words.has(foldedName(name))),
    ...texts.filter((text) => !plain(request).includes(plain(text))),
  ];
}

/** Tests import a new file by its name. */
function introducedBy({ path, before, after }: FileChange): Vocabulary {
  const [old, now] = [before, after].map((bytes) => {
    const text = bytes ? decodeText(bytes) : '';
    return vocabularyOf(path, languageOf(path) === 'python' ? text.replace(DOCSTRING, '') : text);
  });
  const fresh = (kind: keyof Vocabulary): string[] => {
    const known = new Set(old?.[kind]);
    return now?.[kind].filter((one) => !known.has(one)) ?? [];
  };
  const named = before ? [] : (posix.parse(path).name.match(WORD) ?? []);
  return { words: [...fresh('words'), ...named], texts: fresh('texts') };
}

/** Comments are left out. A file in no known language is all text. */
function vocabularyOf(path: string, code: string): Vocabulary {
  const language = languageOf(path);
  const tokens = language ? tokenize(code, language) : [{ kind: 'string', text: code }];
  const texts = tokens
    .filter(({ kind }) => kind === 'string')
    .flatMap(({ text }) => text.replace(/^[a-z]{1,2}(?=["'])/, '').split(GAP))
    .map((text) => text.replaceAll('\\', ''));
  const names = tokens.filter(({ kind }) => kind === 'word').map(({ text }) => text);
  return { words: [...names, ...texts].flatMap((text) => text.match(WORD) ?? []), texts };
}

/** The longest runs of two words or more that are in `written` too. */
function phrasesIn(text: string, written: string): string[] {
  const words = [...text.matchAll(WORD)].map(({ 0: word, index }) => ({
    start: index,
    end: index + word.length,
  }));
  const between = (first: number, last: number): string =>
    text.slice(words[first]?.start, words[last]?.end);

  const phrases = [];
  for (let first = 0, last = 0; first < words.length; first = last = last + 1) {
    while (last + 1 < words.length && written.includes(between(first, last + 1))) last++;
    if (last > first) phrases.push(between(first, last));
  }
  return phrases;
}
