/** What a replay task asks for: the commit's message, or what a model writes from the commit. */
import { redactedDiff, type Patch } from '../../../base/patch';
import { redactSecrets } from '../../../base/secrets/secrets';
import { isProductCode } from '../../../base/source-kinds';
import {
  CHARACTERS_PER_TOKEN,
  clip,
  count,
  decodeText,
  listSome,
  startOf,
} from '../../../base/text/text';
import { bullets, fenced, paragraphs } from '../../../code/fence';
import { addedLines, copiesAnyOf } from '../../../library/answers';
import type { Message } from '../../../models/chat';
import type { Budget } from '../../../models/meter';
import type { Model } from '../../../models/model';
import { costOf } from '../../../models/usage';
import type { Estimate } from '../../training';
import { commitRequest } from '../requests';
import { testsAlone, type Change } from './commit';
import { missingFrom, type Novelties } from './fairness';
import type { Dropped } from './task';

export interface Subject extends Change {
  readonly message: string;
  readonly novelties: Novelties;
}

const LONGEST_MESSAGE = 2000;
const LONGEST_DIFF = 30_000;
const DRAFTS = 2;
const USUAL_TOKENS = { input: 3700, output: 300 };

export function requestFromMessage({ message, reference, novelties }: Subject): string | Dropped {
  const textOf = (bytes: Uint8Array | null): string => (bytes ? decodeText(bytes) : '');
  const undoing = codeIn(reference).map(({ path, before, after }) => ({
    path,
    find: textOf(after),
    replace: textOf(before),
  }));
  const request = commitRequest(message, undoing, LONGEST_MESSAGE);
  if (request === '') return { rejection: 'vague' };
  return unfairness(request, novelties) ?? request;
}

const RULES = `You turn a commit into the request that led to it. A developer who has the repository as it was before the commit will get your request and nothing else. The commit's tests, which they cannot see, will judge their work.

- Write as a maintainer does in an issue: what is wrong or missing as a user meets it, and what should happen instead. A short example helps; make up your own.
- Say what, and never how. Name no file, private function or step of the fix, and quote no code from the commit.
- Leave nothing to guess that the tests check: each behaviour, and every new public name, parameter and exact text.
- Leave out what the repository's conventions already settle, such as where code goes, what else must change with it, or how it is tested.
- Do not mention the commit or its tests.

Reply with the request alone, in under 250 words. If the tests check private details that no request would state, reply: SKIP: the reason`;

export async function requestFromModel(
  subject: Subject,
  { model, signal }: { readonly model: Model; readonly signal: AbortSignal },
): Promise<string | Dropped> {
  const messages: Message[] = [
    { role: 'system', content: RULES },
    { role: 'user', content: describeCommit(subject, model) },
  ];
  for (let draft = 1; ; draft++) {
    const reply = await model.complete({ messages, maxTokens: 1000 }, { temperature: 0, signal });
    const request = redactSecrets(reply.text.trim());
    const skipped = /^\W*SKIP\b\W*([^]*)/.exec(request);
    if (skipped) return { rejection: 'unfair', detail: startOf(skipped[1] ?? '', 200) };
    if (request === '' || reply.cutOff) return { rejection: 'vague' };

    const fault = unfairness(request, subject.novelties) ?? disclosure(request, subject);
    if (!fault) return request;
    if (draft === DRAFTS) return fault;
    messages.push(
      { role: 'assistant', content: request },
      { role: 'user', content: `${fault.detail} Write the request again.` },
    );
  }
}

export function estimateOf(
  requests: number,
  { writer, budget }: { readonly writer: Model; readonly budget: Budget },
): Estimate {
  const [input, output] = [requests * USUAL_TOKENS.input, requests * USUAL_TOKENS.output];
  const cost = costOf(writer.price, input, output);
  const price = cost ? ` ($${cost.toFixed(2)})` : '';
  const { maxTokens = Infinity, maxCost = Infinity } = budget;
  return {
    rollouts: 0,
    message: `${writer.name} will read past commits to write up to ${count(requests, 'request')}: roughly ${count(input + output, 'token')}${price}.`,
    exceedsCap: input + output > maxTokens || (cost ?? 0) > maxCost,
  };
}

function describeCommit(subject: Subject, { profile }: Model): string {
  const room = Math.min(LONGEST_DIFF, profile.window * 0.3 * CHARACTERS_PER_TOKEN);
  const shown = (patch: Patch): string => fenced(clip(redactedDiff(patch), room), 'diff');
  const needed = neededBy(subject).map(redactSecrets);
  return paragraphs(
    `# The commit's message\n\n${clip(redactSecrets(subject.message), LONGEST_MESSAGE)}`,
    `# Its change\n\n${shown(subject.reference)}`,
    `# Its tests\n\n${shown(testsAlone(subject))}`,
    needed.length > 0 &&
      `# New names and texts\n\nThe tests use these, so the request must hold each as it is.\n${bullets(needed)}`,
  );
}

function unfairness(request: string, novelties: Novelties): Dropped | undefined {
  const missing = missingFrom(request, novelties).map((text) => `"${redactSecrets(text)}"`);
  if (missing.length === 0) return undefined;
  return { rejection: 'unfair', detail: `The request lacks ${listSome(missing, 8)}.` };
}

/** A line that holds a new name or text may have to be quoted, as a signature or a message. */
function disclosure(request: string, subject: Subject): Dropped | undefined {
  const needed = neededBy(subject);
  const quoted = [...addedLines(codeIn(subject.reference)), ...addedLines(testsAlone(subject))]
    .filter((line) => !needed.some((text) => line.includes(text)))
    .find((line) => copiesAnyOf([line], request));
  if (quoted === undefined) return undefined;
  return { rejection: 'telling', detail: `The request quotes the commit: ${quoted.trim()}` };
}

function neededBy({ novelties }: Subject): string[] {
  return [...novelties.names, ...novelties.texts];
}

function codeIn(patch: Patch): Patch {
  return patch.filter(({ path }) => isProductCode(path));
}
