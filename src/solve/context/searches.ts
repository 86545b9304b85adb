import { posix } from 'node:path';
import { groupBy } from '../../base/collections';
import { isCodePath, isProductCode, isTestPath } from '../../base/source-kinds';
import { identifiersIn } from '../../base/text/identifiers';
import { codeNamesIn } from '../../code/names';
import { familyOf, modulesNamed, nearestFirst } from '../../code/paths';
import type { Clues, Lead } from './clues';
import type { Repository } from './reader';
import { tellingWords } from './wording';

/** What stands before a name where it is defined, by extension. */
const KEYWORDS: Readonly<Record<string, readonly string[]>> = {
  '.py': ['def', 'class'],
  '.go': ['func', 'type', ')'],
  '.rs': ['fn', 'struct', 'enum', 'trait'],
  '.rb': ['def', 'class', 'module'],
};
const OTHER_KEYWORDS = ['function', 'class', 'export const', 'interface', 'fun', 'func'];

const PROSE = /\.(md|mdx|mdc|rst|txt|adoc|po)$|(^|\/)[A-Z]+$|(^|\/)\./;

const MOST_NAMES = 40;
const MOST_TERMS = 6;
/** A term in more files than this tells nothing. */
const MOST_FILES_A_TERM = 200;
const MOST_WORD_LEADS = 12;

/** The files that define names which `from` uses. It takes one search, however many the names. */
export async function searchDefinitions(
  { names: allNames, from, nearness }: { names: readonly string[]; from: string; nearness: number },
  { snapshot, index }: Repository,
): Promise<Lead[]> {
  const names = allNames.filter((name) => name.length > 2).slice(0, MOST_NAMES);
  if (names.length === 0) return [];

  const keywords = KEYWORDS[posix.extname(from)] ?? OTHER_KEYWORDS;
  const texts = names.flatMap((name) => keywords.map((keyword) => `${keyword} ${name}`));
  const matches = await snapshot.search(texts, { limit: 2000, wholeWord: true, perFile: 10 });
  const usable = matches
    .filter(({ path }) => index.all.has(path) && familyOf(path) === familyOf(from))
    .map(({ path, text }) => ({ path, text, words: identifiersIn(text) }));

  return names.flatMap((name) => {
    const defining = usable
      .filter(({ words }) => words.has(name))
      .filter(({ text }) => keywords.some((keyword) => text.includes(`${keyword} ${name}`)))
      .map(({ path }) => path);
    const classFiles = /^[A-Z]/.test(name) ? modulesNamed(index, name, from) : [];
    const paths = [...new Set([...defining, ...classFiles])].filter(isProductCode);
    return nearestFirst(paths, from)
      .slice(0, 2)
      .map((path, place) => ({
        path,
        nearness: nearness / (1 + place) / paths.length ** 0.25,
        reason: `defines ${name}`,
      }));
  });
}

/** The files that hold the most of the task's rarer terms. */
export async function searchWords(clues: Clues, { snapshot, index }: Repository): Promise<Lead[]> {
  const searches = termsOf(clues).map(async ({ term, spellings, worth }) => {
    const matches = await snapshot.search(spellings, { limit: MOST_FILES_A_TERM, perFile: 1 });
    if (matches.length === MOST_FILES_A_TERM) return [];

    const paths = matches
      .map(({ path }) => path)
      .filter((path) => index.all.has(path) && !isTestPath(path))
      .filter((path) => isCodePath(path) || (worth > 1 && !PROSE.test(path)));
    return paths.map((path) => ({ path, term, weight: worth / Math.sqrt(paths.length) }));
  });
  const hits = (await Promise.all(searches)).flat();

  return [...groupBy(hits, ({ path }) => path)]
    .map(([path, own]) => ({
      path,
      nearness: Math.min(0.8, 0.25 + 0.25 * own.reduce((sum, { weight }) => sum + weight, 0)),
      reason: `mentions "${own[0]?.term}"`,
    }))
    .map((lead) => (isProductCode(lead.path) ? lead : { ...lead, nearness: lead.nearness / 2 }))
    .sort((a, b) => b.nearness - a.nearness)
    .slice(0, MOST_WORD_LEADS);
}

/** Quoted phrases and names first, then the longest words, which tend to be the rarest. */
function termsOf({ task, tests }: Clues): { term: string; spellings: string[]; worth: number }[] {
  const phrases = task.match(/(?<=["`])\w[^"`\n]{5,80}(?=["`])/g) ?? [];
  const exact = [...new Set([...phrases, ...codeNamesIn(task)])].filter(({ length }) => length > 2);
  // Each term costs a pass over the repository, and failing tests lead further than plain words.
  const words = tellingWords(tests.length > 0 ? '' : task)
    .filter((word) => word.length > 2 && !exact.some((name) => tellingWords(name).includes(word)))
    .sort((a, b) => b.length - a.length);

  return [
    ...exact.map((term) => ({ term, spellings: [term], worth: 2 })),
    ...words.map((term) => {
      const capitalised = term.charAt(0).toUpperCase() + term.slice(1);
      return { term, spellings: [term, capitalised, term.toUpperCase()], worth: 1 };
    }),
  ].slice(0, MOST_TERMS);
}
