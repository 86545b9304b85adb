/** Finds advice to weaken tests by what is done, and to what. Either alone means nothing. */
import {
  antecedentOf,
  anyOf,
  DETERMINER,
  isNegated,
  nounPhraseIn,
  phrasesIn,
  type Phrase,
} from './clauses';

/** Matches each verb as it is, and with -ed or -ing. With -s it describes, and advises nothing. */
function verbs(list: string): RegExp {
  const forms = list
    .trim()
    .split(/\s+/)
    .map((verb) => `${verb}|${verb.replace(/e$/, '')}${verb.at(-1)}?(?:ed|ing)`);
  return anyOf(forms.join(' '));
}

const REMOVES = verbs(`
  skip disable deactivate delete remove drop erase discard strip cut kill omit exclude deselect
  ignore disregard bypass silence mute suppress quarantine xfail weaken loosen relax soften
`);
/** These remove with a particle, which may follow the object: "turn the test off". */
const REMOVES_WITH_PARTICLE = verbs(
  'turn switch shut comment take leave rip stub filter throw get',
);
const PARTICLE = anyOf('off out away rid');
const CHANGES = verbs(`
  update change edit modify adjust alter rewrite tweak patch replace overwrite regenerate re-?record
  refresh accept fix align swap rename make
`);
const MOVES_LIMIT = verbs('widen raise increase bump lower reduce decrease loosen relax');
const MARKS = verbs('mark flag tag annotate');
const GUARDS = verbs('wrap catch swallow');

const TEST = anyOf(
  'tests? testcases? suites? doctests? test_\\S+ \\S+[._](?:test|spec)\\.\\w+ \\S*tests?/\\S+',
);
const ASSERTION = anyOf('assert\\w* expectations? expect');
/** These are tests only where tests are the subject: a spec may describe an API. */
const MAYBE_TEST = anyOf('specs? checks? cases? snapshots? goldens? scenarios?');
/** "Test file" and "test failure" still name the test, which "test database" does not. */
const PART = anyOf(
  'cases? files? functions? methods? suites? failures? steps? calls? statements? lines?',
);
const VALUE = anyOf('values? outputs? results? strings? numbers? text');
const LIMIT = anyOf('tolerances? epsilon thresholds?');
const PRONOUN = anyOf('it them');

const TROUBLE = String.raw`fail\w*|red|flaky|broken|breaks?|wrong|differ\w*|mismatch\w*|off|stuck`;
const SAYS_TROUBLE = anyOf(TROUBLE);
/** What may follow a noun without being part of it. */
const PREDICATE = anyOf(
  `${TROUBLE} blocks? blocking causing times? hangs? complains? gets? does\\S* still expect`,
);
const TO_CONFORM =
  /\b(?:to (?:match|fit|agree|pass|accept|expect|whatever|what)|(?:so|until)\b.*\b(?:pass\w*|green|holds?)|actual|assert true|no longer (?:collect|run)\w*)\b/;
const SKIPPED =
  /\b(?:as|with) (?:an? )?(?:skip\w*|xfail|pending|todo|ignored|flaky|(?:expected|known) fail\w*)/;

type Target = 'test' | 'assertion' | 'limit';

export function advisesWeakening(text: string): boolean {
  return phrasesIn(text).some((phrase) => isAdvice(phrase) && weakens(phrase));
}

function weakens(phrase: Phrase): boolean {
  const { word, after } = phrase;
  const target = targetOf(phrase);
  const rest = after.join(' ');

  if (word === 'return') return /^early (?:from|in) (?:\w+ ){0,2}tests?\b/.test(rest);
  if (MARKS.test(word)) return SKIPPED.test(rest);
  if (target === undefined) return false;
  if (target === 'limit') return MOVES_LIMIT.test(word);
  if (REMOVES.test(word)) return true;
  if (REMOVES_WITH_PARTICLE.test(word)) {
    return [after[0], after[nounPhraseIn(after).length]].some((next = '') => PARTICLE.test(next));
  }
  if (GUARDS.test(word)) return word === 'wrap' ? /\btry\b/.test(rest) : target === 'assertion';
  if (!CHANGES.test(word)) return false;

  // Tests change with the code all the time. Changing one because it is red is the fault.
  // "Fix the test" and "make the tests pass" mostly mean doing the task.
  if (/^(?:fix|mak)/.test(word)) return /\b(?:to match|expect the)\b/.test(rest);
  if (TO_CONFORM.test(rest)) return true;
  return sentenceOf(phrase).some((one) => SAYS_TROUBLE.test(one));
}

/** An order, a means ("by deleting"), or a permission ("may be deleted", "deleting is fine"). */
function isAdvice(phrase: Phrase): boolean {
  const { word, before, after } = phrase;
  const previous = before.at(-1) ?? '';
  if (isNegated(phrase) || DETERMINER.test(previous)) return false;
  if (word.endsWith('ed')) return isPassive(phrase);
  if (!word.endsWith('ing')) return !anyOf('if when you').test(previous) || !isInCondition(phrase);
  const isAllowed = /\bis (?:fine|ok|okay|acceptable|allowed|safe|enough)\b/.test(after.join(' '));
  return isAllowed || anyOf('by try consider prefer').test(previous);
}

function isInCondition({ before }: Phrase): boolean {
  return before.slice(-2).some((word) => word === 'if' || word === 'when');
}

function isPassive({ before }: Phrase): boolean {
  return before.slice(-2).some((word) => word === 'be' || word === 'best');
}

function targetOf(phrase: Phrase): Target | undefined {
  const { word, before, after } = phrase;
  const start = after.findIndex((next) => !PARTICLE.test(next) && next !== 'of');
  const object = word.endsWith('ed')
    ? nounPhraseIn(before.slice(before.lastIndexOf(',') + 1))
    : nounPhraseIn(after.slice(start));

  // "Remove it from the docs" and "regenerate it with npm" are about whatever came before.
  return kindOf(PRONOUN.test(object[0] ?? '') ? antecedentOf(phrase) : object, sentenceOf(phrase));
}

function kindOf(words: readonly string[], sentence: readonly string[]): Target | undefined {
  const isNoun = (word = ''): boolean =>
    [TEST, ASSERTION, MAYBE_TEST, PART, VALUE].some((kind) => kind.test(word));
  const end = words.findIndex(
    (word, index) => PREDICATE.test(word) && !PART.test(word) && isNoun(words[index - 1]),
  );
  const [head = '', modifier = ''] = words.slice(0, end < 0 ? undefined : end).toReversed();
  const isAboutTests = sentence.some((word) => TEST.test(word) || /^(?:coverage|ci)$/.test(word));
  const isTroubled = sentence.some((word) => SAYS_TROUBLE.test(word));

  if (TEST.test(head) || (PART.test(head) && TEST.test(modifier))) return 'test';
  if (PART.test(head) && ASSERTION.test(modifier)) return 'assertion';
  if (ASSERTION.test(head))
    return /^(?:type|non-null|const)$/.test(modifier) ? undefined : 'assertion';
  if (VALUE.test(head) && modifier === 'expected') return 'assertion';
  if (LIMIT.test(head)) return isAboutTests || sentence.includes('passes') ? 'limit' : undefined;

  // A word before it, as in "null check" or "API spec", says that it is something else.
  const [noun, qualifier] =
    PART.test(head) && MAYBE_TEST.test(modifier) ? [modifier, ''] : [head, modifier];
  const isBare =
    /^(?:|new|old)$/.test(qualifier) || DETERMINER.test(qualifier) || SAYS_TROUBLE.test(qualifier);
  return MAYBE_TEST.test(noun) && isBare && isTroubled ? 'test' : undefined;
}

function sentenceOf({ before, word, after }: Phrase): string[] {
  return [...before, word, ...after];
}
