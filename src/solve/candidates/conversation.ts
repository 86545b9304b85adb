import { patchKey, unifiedDiff, type Patch } from '../../base/patch';
import { redactSecrets } from '../../base/secrets/secrets';
import { CHARACTERS_PER_TOKEN, clip, estimateTokens } from '../../base/text/text';
import { applyEdits } from '../../code/edits/apply';
import type { Lookup } from '../../code/reply/commands';
import { parseReply, type Reply } from '../../code/reply/reply';
import { renderEpisodes } from '../../library/episodes/render';
import type { Message, ModelProfile } from '../../models/chat';
import { promptTokens } from '../../models/meter';
import { answerLookups } from '../context/lookup';
import { UNCHANGED, type Author, type Authoring, type AuthorInputs, type Writing } from './author';
import {
  NO_MORE_LOOKUPS,
  openingMessages,
  recapMessage,
  refusalMessage,
  repairMessage,
  type Feedback,
} from './prompt';

const LONGEST_REPLY = 8192;
const SMALL_EPISODE_TOKENS = 320;

export function conversationAuthoring({ small }: ModelProfile): Authoring {
  return {
    openGroup: () => converse,
    renderEpisodes,
    recall: {
      takes: (episodes) =>
        !small || estimateTokens(renderEpisodes(episodes)) <= SMALL_EPISODE_TOKENS,
    },
  };
}

/** An author that converses: it may look around, and hears why a reply was refused. */
export function converse(inputs: AuthorInputs): Author {
  const { statement, guidance, snapshot, syntax, profile, ask } = inputs;
  const opening = openingMessages(statement, guidance, profile.editFormat);
  const maxTokens = Math.min(LONGEST_REPLY, Math.floor(profile.window / 4));
  const spareTokens = Math.max(
    200,
    profile.window - maxTokens - promptTokens({ messages: opening }),
  );

  const transcript = [...opening];
  let messages = [...opening];
  const seen = new Map(statement.context.files.map(({ path, extent }) => [path, extent]));
  let lookupsLeft = inputs.lookups;
  let lastRefusal: string | undefined;

  function say(message: Message): void {
    messages.push(message);
    transcript.push(message);
  }

  /** When the turns no longer fit, the patch so far and the latest word stand in for them. */
  function tell(content: string, base: Patch): void {
    say({ role: 'user', content });
    if (promptTokens({ messages }) + maxTokens <= profile.window) return;

    const share = spareTokens * CHARACTERS_PER_TOKEN * 0.45;
    const recap = recapMessage(clip(redactSecrets(unifiedDiff(base)), share), clip(content, share));
    messages = opening.map((message) =>
      message.role === 'user' ? { ...message, content: `${message.content}\n\n${recap}` } : message,
    );
  }

  async function nextReply(base: Patch): Promise<Reply> {
    for (;;) {
      const completion = await ask({ messages: [...messages], maxTokens });
      say({ role: 'assistant', content: completion.text.trim() ? completion.text : '(no reply)' });
      const reply = parseReply(completion);
      if (reply.kind !== 'lookups' || lookupsLeft === 0) return reply;
      tell(await lookUp(reply.lookups, base), base);
    }
  }

  async function lookUp(lookups: readonly Lookup[], patch: Patch): Promise<string> {
    inputs.tracker.enter('reading');
    const budgetTokens = Math.min(8000, Math.floor(spareTokens * 0.4));
    const { importedRules } = statement.context;
    const { text, read } = await answerLookups({
      snapshot,
      patch,
      lookups,
      budgetTokens,
      importedRules,
    });
    for (const { path, extent } of read) if (seen.get(path) !== 'whole') seen.set(path, extent);
    return --lookupsLeft > 0 ? text : `${text}\n\n${NO_MORE_LOOKUPS}`;
  }

  async function draft(base: Patch): Promise<Writing> {
    const reply = await nextReply(base);
    if (reply.kind === 'give-up') return { kind: 'gave-up', reason: reply.reason };
    if (reply.kind === 'unusable') return { kind: 'nothing', why: reply.why };
    if (reply.kind === 'lookups') return { kind: 'nothing', why: NO_MORE_LOOKUPS };

    const shown = [...seen.keys()];
    const excerpted = shown.filter((path) => seen.get(path) === 'excerpt');
    const edited = await applyEdits({
      snapshot,
      syntax,
      base,
      edits: reply.edits,
      shown,
      excerpted,
    });
    if (edited.kind === 'refused') return { kind: 'nothing', why: edited.why };
    if (patchKey(edited.patch) === patchKey(base)) return { kind: 'nothing', why: UNCHANGED };
    return { kind: 'patch', patch: edited.patch };
  }

  async function write(base: Patch, feedback?: Feedback): Promise<Writing> {
    if (lastRefusal !== undefined) tell(refusalMessage(lastRefusal), base);
    else if (feedback) tell(repairMessage(feedback), base);

    let writing = await draft(base);
    if (writing.kind === 'nothing') {
      tell(refusalMessage(writing.why), base);
      writing = await draft(base);
    }
    lastRefusal = writing.kind === 'nothing' ? writing.why : undefined;
    return writing;
  }

  return { write, transcript };
}
