import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Fault } from '../../base/fault';
import { ToolsRefused, type Completion, type Prompt } from '../chat';
import { NO_TOOLS, REFUSALS, says } from '../endpoint/quirks';
import { fewestTokens } from '../endpoint/truncation';
import { describeWait } from '../faults';
import type { CompleteOptions, ConnectOptions, Model } from '../model';
import { promptText, promptTokens } from '../prompt-text';
import { withoutReasoning } from '../reasoning';
import { profileOf, silenceAllowedMs, type ModelSettings } from '../settings';
import { watchSilence, type WatchedCall } from '../silence';
import { upToFirst } from '../stop';
import { costOf } from '../usage';
import type { EditorModels } from './editor-models';
import { doesNotFit, faultOf, isLasting, notOffered, outsideEditor } from './faults';
import { requestReply, tokensOf, type Reply } from './reply';

/** A seat's rate limit is made for one person typing. */
const CONCURRENCY = 4;
const RETRY_WAITS_MS = [500, 1500, 4500];
/** The editor does not say how long a rate limit lasts. Three such waits pass a minute. */
const RATE_LIMIT_FACTOR = 10;
const TRIES = RETRY_WAITS_MS.length + 1;

export function isEditorModel(name: string): boolean {
  return name.startsWith('editor:');
}

export async function openEditorModel(
  name: string,
  settings: ModelSettings,
  { editor, signal, onNotice }: ConnectOptions & { readonly editor?: EditorModels },
): Promise<Model> {
  if (!editor) throw outsideEditor(name);
  const offered = await editor.list(signal);
  const model = offered.find((one) => one.name === name);
  if (!model) throw notOffered(name, offered);

  const silenceMs = silenceAllowedMs(settings);
  const price = settings.prices?.[name];
  const limit = pLimit(CONCURRENCY);
  const silence = watchSilence();
  let takesTemperature = true;
  let toolsRefused: ToolsRefused | undefined;
  /** Kept so that a user who said no is not asked again for each candidate. */
  let closedBy: Fault | undefined;

  const persist = async (
    prompt: Prompt,
    call: CompleteOptions,
    watched: WatchedCall,
  ): Promise<Reply> => {
    const waits = [...RETRY_WAITS_MS];
    const { messages } = prompt;
    const tools = prompt.tools?.length ? prompt.tools : undefined;
    for (;;) {
      if (closedBy) throw closedBy;
      if (tools && toolsRefused) throw toolsRefused;
      watched.throwIfGivenUp();
      const temperature = takesTemperature ? call.temperature : undefined;
      const outcome = await requestReply(
        editor,
        { model: name, messages, tools, temperature },
        { ...call, maxTokens: prompt.maxTokens, silenceMs },
      );
      if (outcome.kind !== 'stalled') watched.answered();
      if (outcome.kind === 'reply') return outcome;

      const refusal = outcome.kind === 'other' ? outcome.message : '';
      if (tools && says(NO_TOOLS, refusal)) throw (toolsRefused = new ToolsRefused(refusal));
      if (temperature !== undefined && REFUSALS.temperature.pattern.test(refusal)) {
        takesTemperature = false;
        continue;
      }
      const fault = faultOf(outcome, model);
      if (isLasting(outcome)) closedBy = fault;
      const usualWait = waits.shift();
      const isLast = usualWait === undefined;
      if (outcome.kind === 'stalled' && !watched.mayRetryAfter(fault, { isLast })) throw fault;
      if (closedBy || isLast) throw fault;

      const waitMs = usualWait * (outcome.kind === 'rate-limit' ? RATE_LIMIT_FACTOR : 1);
      call.onRetry?.({ next: TRIES - waits.length, tries: TRIES });
      onNotice(`${fault.reason} Paused for ${describeWait(waitMs)}, to try again.`);
      await sleep(waitMs, undefined, { signal: call.signal }).catch(() =>
        call.signal.throwIfAborted(),
      );
    }
  };

  const complete = async (prompt: Prompt, call: CompleteOptions): Promise<Completion> => {
    if (fewestTokens(promptText(prompt)) > model.maxInputTokens) throw doesNotFit(model);

    const watched = silence.join();
    const reply = await limit(() => persist(prompt, call, watched));
    const answer = withoutReasoning(reply.written);
    const text = upToFirst(prompt.stop ?? [], answer);
    const cutOff = reply.cutOff && text === answer;

    // The editor reports no usage.
    const [inputTokens, outputTokens] = [promptTokens(prompt), tokensOf(reply)];
    const cost = costOf(price, inputTokens, outputTokens);
    return {
      text,
      cutOff,
      hitCap: cutOff && reply.hitCap,
      toolCalls: reply.cutOff ? undefined : reply.toolCalls,
      usage: { inputTokens, outputTokens, estimated: true, cost },
    };
  };

  return { name, profile: profileOf(settings, model.maxInputTokens), price, complete };
}
