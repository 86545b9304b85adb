/** A candidate as an agent: model call, tool calls, results, until a reply calls no tool. */
import { Fault } from '../../base/fault';
import { patchKey, type Patch } from '../../base/patch';
import { estimateTokens } from '../../base/text/text';
import { paragraphs } from '../../code/fence';
import { renderEpisodes } from '../../library/episodes/render';
import type { ModelProfile, ToolCall } from '../../models/chat';
import { UNCHANGED, type Author, type Authoring, type AuthorInputs, type Writing } from './author';
import { openConversation } from './conversation';
import { openLimits } from './limits';
import { recapMessage, refusalMessage, SOLVING, type Feedback, type Role } from './prompt';
import { questionInsteadOfWork, readReply, type Intent } from './reply';
import { openToolbox, type Answer } from './toolbox';

type Work = Extract<Writing, { kind: 'patch' | 'nothing' }>;

const SMALL_EPISODE_TOKENS = 320;
/** One call may not take all the room of a step, however few there are. */
const LONGEST_OUTPUT = 40_000;
/** Of replies in a row that lead nowhere. */
const MOST_OBJECTIONS = 2;

export function loopAuthoring({ small }: ModelProfile): Authoring {
  return {
    usesShell: true,
    answersObjections: !small,
    openGroup: () => openLoop,
    renderEpisodes,
    recall: {
      takes: (episodes) =>
        !small || estimateTokens(renderEpisodes(episodes)) <= SMALL_EPISODE_TOKENS,
    },
  };
}

export function openLoop(inputs: AuthorInputs, role: Role = SOLVING): Author {
  const { tracker } = inputs;
  const toolbox = openToolbox(inputs);
  const limits = openLimits(inputs);
  const conversation = openConversation(inputs, {
    role,
    tools: toolbox.definitions,
    recap: (latest, room) =>
      recapMessage({ actions: tracker.candidate().actions, patch: toolbox.patch(), latest, room }),
  });
  let editsByTool = false;
  let lastFeedback: Feedback | undefined;

  async function takeTurn(base: Patch): Promise<Writing> {
    let lastObjection: string | undefined;
    for (let objections = 0; objections < MOST_OBJECTIONS;) {
      const limit = limits.reached();
      if (limit) return { ...workSince(base, limit), limit };

      const completion = await conversation.next();
      const intent = readReply(completion, { editsByTool });
      if (intent.givesUp !== undefined) return { kind: 'gave-up', reason: intent.givesUp };

      const refusal = intent.objection ?? limits.objectionTo(intent.calls) ?? (await edit(intent));
      if (refusal === undefined && intent.calls.length > 0) {
        await act(intent);
        objections = 0;
        continue;
      }

      const work = workSince(base, UNCHANGED, intent.summary);
      if (refusal === undefined && (work.kind === 'patch' || lastFeedback?.mayStand)) return work;

      const mayAsk = refusal === undefined && !inputs.profile.small;
      const question = mayAsk ? questionInsteadOfWork(intent.summary ?? '') : undefined;
      if (question) return { kind: 'asked', question };

      lastObjection = refusal ?? intent.noEdit ?? UNCHANGED;
      refuse(intent, lastObjection);
      objections++;
    }
    return workSince(base, lastObjection ?? UNCHANGED);
  }

  async function edit({ edits }: Intent): Promise<string | undefined> {
    return edits.length > 0 ? toolbox.applyWritten(edits) : undefined;
  }

  /** Makes the calls in order, and tells their results, with episodes that fit what failed. */
  async function act({ calls, isNative }: Intent): Promise<void> {
    const before = patchKey(toolbox.patch());
    const answers: (Answer & { call: ToolCall })[] = [];
    let room = conversation.room;
    for (const [done, call] of calls.entries()) {
      const share = Math.min(LONGEST_OUTPUT, Math.floor(room / (calls.length - done)));
      const answer = await toolbox.use(call, share);
      answers.push({ ...answer, call });
      room -= answer.text.length;
    }
    editsByTool ||= inputs.profile.editFormat === 'blocks' && patchKey(toolbox.patch()) !== before;

    const failures = paragraphs(...answers.map(({ failed, text }) => failed && text));
    const remarks = paragraphs(failures && (await inputs.recall(failures)), limits.warning());
    if (!isNative)
      return conversation.tell(paragraphs(...answers.map(({ text }) => text), remarks));
    conversation.tell(
      ...answers.map(({ call, text, failed, refused }) => ({
        role: 'tool' as const,
        callId: call.id,
        content: text,
        failed: failed ?? refused,
      })),
      remarks,
    );
  }

  /** Providers insist on a result for every call. */
  function refuse({ calls, isNative }: Intent, why: string): void {
    if (!isNative) return conversation.tell(refusalMessage(why));
    conversation.tell(
      ...calls.map(({ id }) => ({ role: 'tool' as const, callId: id, content: why, failed: true })),
    );
  }

  function workSince(base: Patch, whyNone: string, summary?: string): Work {
    const patch = toolbox.patch();
    if (patchKey(patch) === patchKey(base)) return { kind: 'nothing', why: whyNone, summary };
    return { kind: 'patch', patch, summary };
  }

  async function write(base: Patch, feedback?: Feedback): Promise<Writing> {
    toolbox.reset(base);
    // After a turn that changed nothing, the feedback is the one that it has heard.
    if (feedback && feedback !== lastFeedback) conversation.tell(role.repair(feedback));
    lastFeedback = feedback;
    try {
      return await takeTurn(base);
    } catch (error) {
      // What has been paid for is still worth scoring.
      const work = workSince(base, UNCHANGED);
      if (error instanceof Fault && error.kind === 'budget' && work.kind === 'patch') {
        return { ...work, cutShortBy: error };
      }
      throw error;
    }
  }

  return { write, transcript: conversation.transcript, close: () => toolbox.close() };
}
