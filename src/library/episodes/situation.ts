/** How a situation is cut down to be stored, searched and told apart from others. */
import { shortHash } from '../../base/hash';
import { redactSecrets } from '../../base/secrets/secrets';
import { clip } from '../../base/text/text';
import { wordsOf } from '../../base/text/words';
import { codeNamesIn } from '../../code/names';
import type { Episode, Situation } from './episode';

const TASK_CHARACTERS = 600;
const FAILURE_CHARACTERS = 1000;
const NAMES = 8;
const NAME_CHARACTERS = 200;
const WORDS_PER_FIELD = 120;
const WORDS_OF_CODE = 200;

/** `at Cart.total (cart.js:3:9)`, or `line 3, in total`. */
const FRAME = /(?:^\s+at (?:async |new )?(?:[\w$]+\.)*|\d[,:] in )([\w$]+)(?= ?\(|$)/gm;

/** A failure with fewer distinct words, such as "exit code 1", could belong to any task. */
const TELLING_WORDS = 6;

/** Secrets go first, since a cut through one would hide it from the search for them. */
export function excerpt(text: string, limit: number): string {
  return clip(redactSecrets(text), limit);
}

export function condense({ task, targets, files, failure }: Situation): Situation {
  return {
    task: excerpt(task.trim(), TASK_CHARACTERS),
    targets: targets.slice(0, NAMES).map((target) => excerpt(target, NAME_CHARACTERS)),
    files: files.slice(0, NAMES),
    failure: excerpt(failure.trim(), FAILURE_CHARACTERS),
  };
}

export function searchWords({ task, targets, files, failure }: Situation): Episode['words'] {
  const spaced = (text: string): string => wordsOf(text).slice(0, WORDS_PER_FIELD).join(' ');
  return {
    task: spaced([task, ...targets].join('\n')),
    files: spaced(files.join('\n')),
    failure: spaced(steadyPart(failure)),
  };
}

/**
 * What an episode is about, in the words of the code that it changed. A later request seldom repeats
 * an earlier one's wording, but it speaks of the same files, symbols and messages.
 */
export function codeWords({ situation, diff }: Pick<Episode, 'situation' | 'diff'>): string {
  return [...new Set(wordsOf(`${situation.task}\n${diff}`))].slice(0, WORDS_OF_CODE).join(' ');
}

/** The symbols that an error names, in its message or as the functions of its stack. */
export function symbolWords({ failure }: Situation): string {
  const functions = [...failure.matchAll(FRAME)].map(([, name]) => name);
  const messages = steadyPart(failure).replace(/^FAILED .*/gm, '');
  return [...new Set(wordsOf([...functions, ...codeNamesIn(messages)].join(' ')))].join(' ');
}

/** What an embedding model reads. Small ones stop early, so the frames of a stack are left out. */
export function embeddingText({ task, targets, failure }: Situation): string {
  return [task, steadyPart(failure) || targets.join('\n')].join('\n');
}

/** Equal for attempts that met the same failure, edited the same files and ended the same way. */
export function signatureOf(
  attempt: Pick<Episode, 'kind' | 'situation' | 'diff' | 'outcome'>,
): string {
  const { task, targets, failure } = attempt.situation;
  const before = wordsOf(steadyPart(failure));
  const subject = new Set(before).size < TELLING_WORDS ? [wordsOf(task), targets] : [];
  const edited = attempt.diff.match(/^(?:---|\+\+\+) [ab]\/.*/gm) ?? [];
  const after = wordsOf(steadyPart(attempt.outcome));
  return shortHash(JSON.stringify([attempt.kind, before, subject, edited, after]));
}

/** A failure less what differs from run to run: stack frames, folders, addresses and numbers. */
function steadyPart(failure: string): string {
  return failure
    .replace(/^[ \t]+at .*(?::\d+\)?|\))$/gm, '')
    .replace(/(?<![\w.])(?:[A-Za-z]:)?(?:[\\/][\w.@+~-]+)+[\\/]/g, '')
    .replace(/\b(?:0x[0-9a-f]+|(?=[a-f]*\d)[0-9a-f]{7,}|\d+(?:\.\d+)?(?:m?s)?)\b/gi, '0')
    .replace(/\n\s*\n/g, '\n');
}
