import * as z from 'zod';
import { clip } from '../../../../base/text/text';
import { hearingEvents, type Account, type Listener, type Preset } from './preset';

const tokens = z.number().nonnegative();

const itemSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['agent_message', 'reasoning']), text: z.string() }),
  z.object({
    type: z.literal('command_execution'),
    command: z.string(),
    aggregated_output: z.string().catch(''),
  }),
  z.object({ type: z.literal('file_change'), changes: z.array(z.object({ path: z.string() })) }),
]);

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('item.completed'), item: itemSchema }),
  z.object({
    type: z.literal('turn.completed'),
    usage: z.object({ input_tokens: tokens, output_tokens: tokens }),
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

  function hear(event: z.output<typeof eventSchema>): string | undefined {
    // It reports the errors that it retries too, so whatever follows one clears it.
    switch (event.type) {
      case 'item.completed':
        account = { ...account, answered: true, failure: undefined };
        return describe(event.item);
      case 'turn.completed':
        account = {
          answered: true,
          tokens: { input: event.usage.input_tokens, output: event.usage.output_tokens },
        };
        return undefined;
      case 'turn.failed':
      case 'error':
        account = { ...account, failure: ('error' in event ? event.error : event).message };
        return account.failure;
    }
  }

  return { hear: hearingEvents(eventSchema, hear), account: () => account };
}

function describe(item: z.output<typeof itemSchema>): string {
  if ('text' in item) return item.text;
  if ('command' in item) return `> ${item.command}\n${clip(item.aggregated_output, 1000)}`;
  return `> Changed ${item.changes.map(({ path }) => path).join(', ')}`;
}
