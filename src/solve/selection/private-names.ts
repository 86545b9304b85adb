/** A rival cannot be blamed for not guessing a name or a message that the task left open. */
import { changedLines, type Patch } from '../../base/patch';
import { identifiersIn } from '../../base/text/identifiers';
import { decodeText } from '../../base/text/text';
import { usesIn } from '../../code/names';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { Authored } from '../scoring/new-tests';

const STRING = /(["'`])((?:[^\\\n]|\\.)*?)\1/g;
const PLACEHOLDER = /\$?\{[^{}]*\}|%\w|\\./;
/** A shorter string is a value, which the tests may rightly insist on. */
const FEWEST_WORDS = 2;

/** The names, new files and messages that a candidate made up, and that its own tests rely on. */
export async function privateNamesOf(
  { patch, tests }: Authored,
  { task, snapshot }: { readonly task: string; readonly snapshot: Snapshot },
): Promise<string[]> {
  const [code, tested] = [addedText(patch), addedText(tests)];
  const testedWords = identifiersIn(tested);
  const asked = identifiersIn(task);

  const modules = patch.flatMap(({ path, before }) => (before ? [] : stemOf(path)));
  const quoted = stringsIn(code).filter((text) => /^\w*(?:_|[a-z][A-Z])\w+$/.test(text));
  const names = [...usesIn(code).map(({ name }) => name), ...modules, ...quoted].filter(
    (name) => testedWords.has(name) && !asked.has(name),
  );
  const messages = sharedPhrases(stringsIn(code), stringsIn(tested)).filter(
    (phrase) => !task.toLowerCase().includes(phrase.toLowerCase()),
  );

  const old = patch.map(({ before }) => (before ? decodeText(before) : '')).join('\n');
  const oldWords = identifiersIn(old);
  const madeUp = [...new Set(messages.filter((phrase) => !old.includes(phrase)))];
  for (const name of new Set(names.filter((one) => !oldWords.has(one)))) {
    const found = await snapshot.search([name], { limit: 1, wholeWord: true });
    if (found.length === 0) madeUp.push(name);
  }
  return madeUp;
}

/** Whether a failure comes of a private name that the rival's patch lacks. */
export function turnsOnPrivateName(
  failure: string,
  { names, rival }: { readonly names: readonly string[]; readonly rival: Patch },
): boolean {
  const has = (text: string, name: string): boolean =>
    /^[\w$]+$/.test(name) ? identifiersIn(text).has(name) : text.includes(name);
  const written = [addedText(rival), ...rival.map(({ path }) => path)].join('\n');
  return names.some((name) => has(failure, name) && !has(written, name));
}

function addedText(patch: Patch): string {
  return patch.flatMap((change) => changedLines(change).added).join('\n');
}

function stemOf(path: string): string {
  return path.replace(/^.*\/|\.\w+$/g, '');
}

function stringsIn(code: string): string[] {
  const patterns = [...code.matchAll(/(?<=[(,] ?)\/([^/\n]+)\//g)].map(([, text = '']) => text);
  return [...[...code.matchAll(STRING)].map(([, , text = '']) => text), ...patterns];
}

/** A test may quote a part of a message, or all of it with its blanks filled in. */
function sharedPhrases(messages: readonly string[], quotes: readonly string[]): string[] {
  const phrasesIn = (texts: readonly string[]): string[] =>
    texts
      .flatMap((text) => text.split(PLACEHOLDER))
      .map((part) => part.trim())
      .filter((part) => (part.match(/\p{L}{2,}(?=\s|$)/gu) ?? []).length >= FEWEST_WORDS);
  return [
    ...phrasesIn(messages).filter((phrase) => quotes.some((quote) => quote.includes(phrase))),
    ...phrasesIn(quotes).filter((phrase) => messages.some((text) => text.includes(phrase))),
  ];
}
