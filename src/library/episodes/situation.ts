/** How a situation is cut down to be stored, searched and told apart from others. */
import { shortHash } from '../../base/hash';
import { redactSecrets } from '../../base/secrets/secrets';
import { clip } from '../../base/text/text';
import { wordsOf } from '../../base/text/words';
import type { Episode, Situation } from './episode';

const TASK_CHARACTERS = 600;
const FAILURE_CHARACTERS = 1000;
const NAMES = 8;
const NAME_CHARACTERS = 200;
const WORDS_PER_FIELD = 120;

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
