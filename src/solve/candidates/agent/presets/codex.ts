import * as z from 'zod';
import {
  asLine,
  hearingEvents,
  tokenCount,
  type Account,
  type Heard,
  type Listener,
  type Preset,
} from './preset';

const work = { id: z.string().catch(''), status: z.string().catch('') };

const itemSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['agent_message', 'reasoning']), text: z.string() }),
  z.object({
    ...work,
    type: z.literal('command_execution'),
    command: z.string(),
    aggregated_output: z.string().catch(''),
  }),
  z.object({
    ...work,
    type: z.literal('file_change'),
    changes: z.array(z.object({ path: z.string() })),
  }),
]);

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['item.started', 'item.completed']), item: itemSchema }),
  z.object({
    type: z.literal('turn.completed'),
    usage: z.object({
      input_tokens: tokenCount,
      cached_input_tokens: tokenCount,
      cache_write_input_tokens: tokenCount,
      output_tokens: tokenCount,
    }),
  }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({ type: z.literal('error'), message: z.string() }),
]);

export const codex: Preset = {
  title: 'Codex',
  options: () => [['exec'], ['--json'], ['--sandbox', 'workspace-write'], ['--ephemeral']],
  readsInput: true,
  reports: { tokens: true, cost: false },
  install: 'Install it with: npm install -g @openai/codex',
  login: 'Log in with: codex login',
  listen,
};

function listen(): Listener {
  let account: Account = { answered: false };
  const begun = new Set<string>();

  function hear(event: z.output<typeof eventSchema>): Heard[] {
    // It reports the errors that it retries too, so whatever follows one clears it.
    switch (event.type) {
      case 'item.started':
      case 'item.completed':
        account = { answered: true };
        return heardIn(event.item, { isOver: event.type === 'item.completed' });
      case 'turn.completed': {
        const { usage } = event;
        const tokens = {
          input: usage.input_tokens,
          output: usage.output_tokens,
          cached: usage.cached_input_tokens,
          cacheWritten: usage.cache_write_input_tokens,
        };
        account = { answered: true, tokens };
        return [];
      }
      case 'turn.failed':
      case 'error': {
        const { message } = 'error' in event ? event.error : event;
        account = { ...account, failure: message };
        return asLine(message);
      }
    }
  }

  function heardIn(item: z.output<typeof itemSchema>, { isOver }: { isOver: boolean }): Heard[] {
    if ('text' in item) {
      if (!isOver) return [];
      return item.type === 'reasoning'
        ? asLine(item.text)
        : [{ kind: 'words', text: `${item.text}\n` }];
    }
    const { id, status } = item;
    const [tool, input, output] =
      'command' in item
        ? ['shell', { command: item.command }, item.aggregated_output]
        : ['edit', { path: item.changes.map(({ path }) => path).join(', ') }, ''];
    const heard: Heard[] = begun.has(id) ? [] : [{ kind: 'call', id, tool, input }];
    begun.add(id);
    return isOver
      ? [...heard, { kind: 'result', id, output, failed: status !== 'completed' }]
      : heard;
  }

  return { hear: hearingEvents(eventSchema, hear), account: () => account };
}
