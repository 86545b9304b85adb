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

const errorSchema = z.object({ type: z.string().catch(''), message: z.string() });

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('init'), model: z.string() }),
  z.object({ type: z.literal('message'), role: z.literal('assistant'), content: z.string() }),
  z.object({
    type: z.literal('tool_use'),
    tool_id: z.string(),
    tool_name: z.string(),
    parameters: z.unknown(),
  }),
  z.object({
    type: z.literal('tool_result'),
    tool_id: z.string(),
    status: z.string(),
    output: z.string().catch(''),
    error: errorSchema.optional(),
  }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({
    type: z.literal('result'),
    status: z.string(),
    error: errorSchema.optional(),
    stats: z
      .object({ total_tokens: tokenCount, input_tokens: tokenCount, cached: tokenCount })
      .optional(),
  }),
]);

export const gemini: Preset = {
  title: 'Gemini CLI',
  // In a folder that it does not trust it edits nothing. The copy lacks what trust would load.
  options: () => [
    ['--output-format', 'stream-json'],
    ['--approval-mode', 'auto_edit'],
    ['--skip-trust'],
  ],
  readsInput: true,
  steeredBy: /(^|\/)\.env$/,
  reports: { tokens: true, cost: false },
  install: 'Install it with: npm install -g @google/gemini-cli',
  login: 'Run gemini in a terminal and sign in, or set GEMINI_API_KEY.',
  listen,
};

function listen(): Listener {
  let account: Account = { answered: false };

  function hear(event: z.output<typeof eventSchema>): Heard[] {
    switch (event.type) {
      case 'init':
        account = { ...account, model: event.model };
        return [];
      case 'message':
        account = { ...account, answered: true };
        return [{ kind: 'words', text: event.content }];
      case 'tool_use':
        account = { ...account, answered: true };
        return [
          { kind: 'call', id: event.tool_id, tool: event.tool_name, input: event.parameters },
        ];
      case 'tool_result': {
        const output = event.error?.message ?? event.output;
        return [{ kind: 'result', id: event.tool_id, output, failed: event.status !== 'success' }];
      }
      case 'error':
        return asLine(event.message);
      case 'result': {
        const { status, error, stats } = event;
        const failed = status !== 'success' && error?.type !== 'FatalTurnLimitedError';
        // Its own count of the output leaves out thinking.
        const tokens = stats && {
          input: stats.input_tokens,
          output: Math.max(0, stats.total_tokens - stats.input_tokens),
          cached: stats.cached,
        };
        account = { ...account, tokens, failure: failed ? (error?.message ?? '') : undefined };
        return [];
      }
    }
  }

  return { hear: hearingEvents(eventSchema, hear), account: () => account };
}
