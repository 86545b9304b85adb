/** What a candidate is asked. None of it may give the answer away. */
import { redactSecrets } from '../../base/secrets/secrets';
import { failureMessage } from '../../testing/failures';
import type { TestResult } from '../../testing/test-run';
import { answerLines, squashed, type Replacement } from './setup';

const TRAILER = /^([\w-]+-by|change-id|fixes|closes|resolves|refs?|see):? \S+( .*>)?$/i;
/** An agent could follow it to the answer. */
const LINK_TO_CODE = /https?:\S+\/(commits?|pull|merge_requests|compare)\//;
const FENCED = /^(```|~~~)[^]*?(^\1.*$|(?![^]))/gm;
/** Where a runner says that it failed, which may be the very line. */
const PLACE = /^E\s+|( at )?[\w./-]+\.\w+(:\d+)+: ?/g;
const LONGEST_MESSAGE = 600;

export function blankRequest(subject: string, path: string): string {
  return `Implement \`${subject}\` in ${path}. Its body is only a placeholder. Keep its signature.`;
}

/** A bug report: what goes wrong, and not where. */
export function symptomRequest(test: TestResult): string {
  const message = failureMessage(test.failure ?? '')
    .replace(PLACE, '')
    .replace(/0x[\da-f]{6,}/gi, '0x…');
  const report = `Something has regressed: "${test.name}" used to pass, and now fails`;
  const symptom = /\w/.test(message) ? `${report} with: ${message}` : `${report}.`;
  return `${symptom}\nFind the cause in the source, and fix it.`;
}

/**
 * A commit's message without trailers and the lines that quote its code. Empty if the subject
 * quotes it, or if too little is left to make a request.
 */
export function commitRequest(
  message: string,
  setup: readonly Replacement[],
  longest = LONGEST_MESSAGE,
): string {
  const answer = setup.flatMap(answerLines).map(squashed);
  const left = squashed(setup.map(({ replace }) => replace ?? '').join('\n'));

  function quotesAnswer(line: string): boolean {
    const spans = [...line.matchAll(/`([^`]+)`|\S*[(=<>[\]]\S*/g)]
      .map(([word, quoted]) => squashed(quoted ?? word))
      .filter((span) => span.length >= 4 && /\W/.test(span) && !left.includes(span));
    return answer.some(
      (code) =>
        (code.length >= 8 && squashed(line).includes(code.replace(/;$/, ''))) ||
        spans.some((span) => code.includes(span)),
    );
  }

  const [subject = '', ...body] = message.replace(FENCED, '').split(/\r?\n/);
  if (quotesAnswer(subject)) return '';
  const lines = [subject.replace(/ *\(#\d+\)$/, ''), ...body].filter(
    (line) => !TRAILER.test(line.trim()) && !LINK_TO_CODE.test(line) && !quotesAnswer(line),
  );
  const text = lines
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
  const request = text.length > longest ? (lines[0] ?? '') : text;
  return (request.match(/\p{L}{2,}/gu)?.length ?? 0) < 3 ? '' : redactSecrets(request);
}
