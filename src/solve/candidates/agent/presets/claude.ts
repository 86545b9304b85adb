import * as z from 'zod';
import { clip } from '../../../../base/text/text';
import { hearingEvents, type Account, type Listener, type Preset } from './preset';

const tokens = z.number().nonnegative().catch(0);

const eventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('assistant'),
    error: z.unknown().optional(),
    message: z.object({
      content: z.array(
        z.object({ text: z.string(), name: z.string(), input: z.unknown() }).partial(),
      ),
    }),
  }),
  z.object({
    type: z.literal('result'),
    subtype: z.string(),
    is_error: z.boolean().optional(),
    result: z.string().nullish(),
    errors: z.array(z.string()).catch([]),
    total_cost_usd: z.number().nonnegative().optional(),
    usage: z
      .object({
        input_tokens: tokens,
        cache_creation_input_tokens: tokens,
        cache_read_input_tokens: tokens,
        output_tokens: tokens,
      })
      .optional(),
  }),
]);

export const claude: Preset = {
  title: 'Claude Code',
  options: () => [
    ['--print'],
    ['--output-format', 'stream-json'],
    ['--verbose'],
    ['--permission-mode', 'acceptEdits'],
    ['--no-session-persistence'],
  ],
  readsInput: true,
  // Its own notes would carry one candidate's findings to the next, and to a control.
  env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' },
  reports: { tokens: true, cost: true },
  install: 'Install it with: npm install -g @anthropic-ai/claude-code',
  login: 'Run claude in a terminal and log in with /login, or set ANTHROPIC_API_KEY.',
  listen,
};

function listen(): Listener {
  let account: Account = { answered: false };

  function hear(event: z.output<typeof eventSchema>): string | undefined {
    if (event.type === 'assistant') {
      // An error of the endpoint is dressed as a reply too.
      if (!event.error) account = { ...account, answered: true };
      const parts = event.message.content.flatMap(({ text, name, input }) =>
        name ? `> ${name} ${clip(JSON.stringify(input ?? {}), 400)}` : (text ?? []),
      );
      return parts.join('\n') || undefined;
    }

    if (event.type === 'result') {
      const { usage, subtype, result, errors } = event;
      const metUsersLimit = subtype.startsWith('error_max_');
      const failed = !metUsersLimit && (event.is_error === true || subtype !== 'success');
      account = {
        ...account,
        failure: failed ? result || errors.join('\n') || subtype : undefined,
        cost: event.total_cost_usd,
        tokens: usage && {
          input:
            usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
          output: usage.output_tokens,
        },
      };
    }
    return undefined;
  }

  return { hear: hearingEvents(eventSchema, hear), account: () => account };
}
