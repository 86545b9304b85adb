import { join } from 'node:path';
import * as z from 'zod';
import {
  asLine,
  hearingEvents,
  readReport,
  tokenCount,
  totalOf,
  type Account,
  type Exchange,
  type Heard,
  type Listener,
  type Preset,
} from './preset';

/** Its events tell no tokens. */
const USAGE = 'usage.json';

const usageSchema = z.object({
  modelMetrics: z.record(
    z.string(),
    z.object({
      usage: z.object({
        inputTokens: tokenCount,
        outputTokens: tokenCount,
        cacheReadTokens: tokenCount,
        cacheWriteTokens: tokenCount,
      }),
    }),
  ),
});

const eventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('assistant.message'),
    data: z.object({
      messageId: z.string(),
      model: z.string().optional(),
      content: z.string().catch(''),
      toolRequests: z
        .array(z.object({ toolCallId: z.string(), name: z.string(), arguments: z.unknown() }))
        .catch([]),
    }),
  }),
  z.object({
    type: z.literal('tool.execution_complete'),
    data: z.object({
      toolCallId: z.string(),
      success: z.boolean(),
      shellExecution: z.object({ exitCode: z.number().nullish() }).optional(),
      result: z.object({ content: z.string().catch('') }).optional(),
      error: z.object({ message: z.string() }).optional(),
    }),
  }),
  z.object({ type: z.literal('session.error'), data: z.object({ message: z.string() }) }),
]);

export const copilot: Preset = {
  title: 'Copilot CLI',
  options: ({ folder }) => [
    ['--output-format', 'json'],
    // As one word, it stays beside the tools that the user allows.
    ['--allow-tool=write'],
    ['--no-ask-user'],
    ['--no-auto-update'],
    ['--usage-output-file', join(folder, USAGE)],
  ],
  readsInput: true,
  reports: { tokens: true, cost: false },
  install: 'Install it with: npm install -g @github/copilot',
  login: 'Log in with: copilot login',
  listen,
};

function listen({ folder }: Exchange): Listener {
  let account: Account = { answered: false };

  function hear({ type, data }: z.output<typeof eventSchema>): Heard[] {
    switch (type) {
      case 'assistant.message': {
        const { messageId: reply, model, content, toolRequests } = data;
        account = { answered: true, model: account.model ?? model };
        const calls = toolRequests.map(
          ({ toolCallId: id, name: tool, arguments: input }): Heard => ({
            kind: 'call',
            id,
            tool,
            input,
            reply,
          }),
        );
        return [{ kind: 'words', text: content, reply }, ...calls];
      }
      case 'tool.execution_complete': {
        const output = data.error?.message ?? data.result?.content ?? '';
        const failed = !data.success || Boolean(data.shellExecution?.exitCode);
        return [{ kind: 'result', id: data.toolCallId, output, failed }];
      }
      case 'session.error':
        account = { ...account, failure: data.message };
        return asLine(data.message);
    }
  }

  function withTokens(): Account {
    const { modelMetrics = {} } = readReport(usageSchema, join(folder, USAGE)) ?? {};
    const byModel = Object.values(modelMetrics).map(({ usage }) => ({
      input: usage.inputTokens,
      output: usage.outputTokens,
      cached: usage.cacheReadTokens,
      cacheWritten: usage.cacheWriteTokens,
    }));
    return { ...account, tokens: totalOf(byModel) };
  }

  return { hear: hearingEvents(eventSchema, hear), account: withTokens };
}
