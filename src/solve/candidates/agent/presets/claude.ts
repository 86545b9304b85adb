import * as z from 'zod';
import {
  hearingEvents,
  tokenCount,
  totalOf,
  type Account,
  type Heard,
  type Listener,
  type Preset,
  type Tokens,
} from './preset';

/** Its input does not count what the cache gave or took. */
function tokensOf({ input, output, cached, cacheWritten }: Tokens): Tokens {
  return { input: input + cached + cacheWritten, output, cached, cacheWritten };
}

const usageSchema = z
  .object({
    input_tokens: tokenCount,
    output_tokens: tokenCount,
    cache_read_input_tokens: tokenCount,
    cache_creation_input_tokens: tokenCount,
  })
  .transform((usage) =>
    tokensOf({
      input: usage.input_tokens,
      output: usage.output_tokens,
      cached: usage.cache_read_input_tokens,
      cacheWritten: usage.cache_creation_input_tokens,
    }),
  );

const modelUsageSchema = z
  .object({
    inputTokens: tokenCount,
    outputTokens: tokenCount,
    cacheReadInputTokens: tokenCount,
    cacheCreationInputTokens: tokenCount,
  })
  .transform((usage) =>
    tokensOf({
      input: usage.inputTokens,
      output: usage.outputTokens,
      cached: usage.cacheReadInputTokens,
      cacheWritten: usage.cacheCreationInputTokens,
    }),
  );

const textSchema = z.union([
  z.string(),
  z
    .array(z.object({ text: z.string().catch('') }))
    .transform((parts) => parts.map(({ text }) => text).join('\n')),
]);

const partSchema = z
  .object({
    text: z.string(),
    id: z.string(),
    name: z.string(),
    input: z.unknown(),
    tool_use_id: z.string(),
    content: textSchema.catch(''),
    is_error: z.boolean(),
  })
  .partial();

const eventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('assistant'),
    error: z.unknown().optional(),
    message: z.object({
      id: z.string().optional(),
      model: z.string().optional(),
      usage: usageSchema.optional(),
      content: z.array(partSchema),
    }),
  }),
  z.object({ type: z.literal('user'), message: z.object({ content: z.array(partSchema) }) }),
  z.object({
    type: z.literal('result'),
    subtype: z.string(),
    is_error: z.boolean().optional(),
    result: z.string().nullish(),
    errors: z.array(z.string()).catch([]),
    total_cost_usd: z.number().nonnegative().optional(),
    usage: usageSchema.optional(),
    /** Unlike `usage`, it counts subagents too. */
    modelUsage: z.record(z.string(), modelUsageSchema).catch({}),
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
  /** All that a run which is killed leaves. Each part of a reply repeats the reply's usage. */
  const replies = new Map<string | undefined, Tokens>();

  function hear(event: z.output<typeof eventSchema>): Heard[] {
    if (event.type === 'user') {
      return event.message.content.flatMap((part) => (part.tool_use_id ? heardIn(part) : []));
    }

    if (event.type === 'assistant') {
      const { id, model, usage, content } = event.message;
      // An error of the endpoint is dressed as a reply too.
      if (event.error) return content.map(({ text = '' }) => ({ kind: 'line', text }));
      if (usage) replies.set(id, usage);
      // A reply's output is counted only after it has been shown.
      const tokens =
        replies.size > 0 ? { ...totalOf([...replies.values()]), output: undefined } : undefined;
      account = { answered: true, model: account.model ?? model, tokens };
      return content.flatMap((part) => heardIn(part, id));
    }

    const { usage, modelUsage, subtype, result, errors } = event;
    const metUsersLimit = subtype.startsWith('error_max_');
    const failed = !metUsersLimit && (event.is_error === true || subtype !== 'success');
    account = {
      ...account,
      failure: failed ? result || errors.join('\n') || subtype : undefined,
      cost: event.total_cost_usd,
      tokens: totalOf(Object.values(modelUsage)) ?? usage,
    };
    return [];
  }

  return { hear: hearingEvents(eventSchema, hear), account: () => account };
}

function heardIn(part: z.output<typeof partSchema>, reply?: string): Heard[] {
  const { text, id = '', name, input, tool_use_id, content = '', is_error = false } = part;
  if (tool_use_id) return [{ kind: 'result', id: tool_use_id, output: content, failed: is_error }];
  if (name) return [{ kind: 'call', id, tool: name, input, reply }];
  return text ? [{ kind: 'words', text: `${text}\n`, reply }] : [];
}
