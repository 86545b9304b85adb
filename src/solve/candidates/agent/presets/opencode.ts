import * as z from 'zod';
import {
  asLine,
  hearingEvents,
  tokenCount,
  totalOf,
  type Account,
  type Heard,
  type Listener,
  type Preset,
} from './preset';

const eventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('text'),
    part: z.object({ messageID: z.string(), text: z.string() }),
  }),
  z.object({
    type: z.literal('tool_use'),
    part: z.object({
      messageID: z.string(),
      callID: z.string(),
      tool: z.string(),
      state: z.object({
        status: z.string(),
        input: z.unknown(),
        output: z.string().optional(),
        error: z.string().optional(),
        metadata: z.object({ exit: z.number().nullish() }).catch({}),
      }),
    }),
  }),
  z.object({
    type: z.literal('step_finish'),
    part: z.object({
      cost: z.number().nonnegative().catch(0),
      tokens: z.object({
        input: tokenCount,
        output: tokenCount,
        reasoning: tokenCount,
        cache: z.object({ read: tokenCount, write: tokenCount }),
      }),
    }),
  }),
  z.object({
    type: z.literal('error'),
    error: z.object({
      name: z.string(),
      data: z.object({ message: z.string().optional() }).catch({}),
    }),
  }),
]);

export const opencode: Preset = {
  title: 'OpenCode',
  // Without a title it has a model write one, and does not count that call.
  options: () => [['run'], ['--format', 'json'], ['--title', 'GRPO Lessons']],
  readsInput: true,
  reports: { tokens: true, cost: true },
  install: 'Install it with: npm install -g opencode-ai',
  login: 'Log in with: opencode auth login',
  listen,
};

function listen(): Listener {
  let account: Account = { answered: false };

  function hear(event: z.output<typeof eventSchema>): Heard[] {
    if (event.type === 'error') {
      const failure = event.error.data.message ?? event.error.name;
      account = { ...account, failure };
      return asLine(failure);
    }

    account = { ...account, answered: true };
    switch (event.type) {
      case 'text':
        return [{ kind: 'words', text: `${event.part.text}\n`, reply: event.part.messageID }];
      case 'tool_use': {
        const { messageID: reply, callID: id, tool, state } = event.part;
        // A subagent's steps are in a session of their own, which is not shown.
        if (tool === 'task') account = { ...account, approximate: true };
        const failed = state.status === 'error' || Boolean(state.metadata.exit);
        return [
          { kind: 'call', id, tool, input: state.input, reply },
          { kind: 'result', id, output: state.error ?? state.output ?? '', failed },
        ];
      }
      case 'step_finish': {
        const { input, output, reasoning, cache } = event.part.tokens;
        const step = {
          input: input + cache.read + cache.write,
          output: output + reasoning,
          cached: cache.read,
          cacheWritten: cache.write,
        };
        // It writes 0 for a model whose price it does not know.
        const cost = (account.cost ?? 0) + event.part.cost || undefined;
        account = { ...account, cost, tokens: totalOf([account.tokens ?? {}, step]) };
        return [];
      }
    }
  }

  return { hear: hearingEvents(eventSchema, hear), account: () => account };
}
