import { join } from 'node:path';
import { stringify } from 'yaml';
import * as z from 'zod';
import { asLine, readReport, tokenCount, totalOf, type Account, type Preset } from './preset';

const TRAJECTORY = 'trajectory.json';
/** The ways in which a run ends by its own rules. Any other status names an exception. */
const ORDERLY_ENDS = ['', 'Submitted', 'LimitsExceeded', 'TimeExceeded', 'RepeatedFormatError'];

const cachedSchema = z.object({ cached_tokens: tokenCount }).catch({ cached_tokens: 0 });

const chatReplySchema = z
  .object({
    content: z.string().catch(''),
    extra: z.object({
      response: z.object({
        usage: z.object({
          prompt_tokens: tokenCount,
          completion_tokens: tokenCount,
          prompt_tokens_details: cachedSchema,
        }),
      }),
    }),
  })
  .transform(
    ({
      content,
      extra: {
        response: { usage },
      },
    }) => ({
      words: content,
      input: usage.prompt_tokens,
      output: usage.completion_tokens,
      cached: usage.prompt_tokens_details.cached_tokens,
    }),
  );

/** Of a model that speaks Responses, it keeps the response itself. */
const responseSchema = z
  .object({
    output: z.array(
      z.object({ content: z.array(z.object({ type: z.string(), text: z.string() })).catch([]) }),
    ),
    usage: z.object({
      input_tokens: tokenCount,
      output_tokens: tokenCount,
      input_tokens_details: cachedSchema,
    }),
  })
  .transform(({ output, usage }) => ({
    words: output
      .flatMap(({ content }) => content.filter(({ type }) => type === 'output_text'))
      .map(({ text }) => text)
      .join('\n'),
    input: usage.input_tokens,
    output: usage.output_tokens,
    cached: usage.input_tokens_details.cached_tokens,
  }));

/** A response that it could not use is kept inside its complaint. */
const complaintSchema = z
  .object({ extra: z.object({ response: responseSchema }) })
  .transform(({ extra }) => extra.response);

const replySchema = z.union([responseSchema, complaintSchema, chatReplySchema]);

const trajectorySchema = z.object({
  info: z.object({ exit_status: z.string(), model_stats: z.object({ instance_cost: z.number() }) }),
  messages: z.array(
    z.looseObject({ role: z.unknown().optional(), content: z.unknown().optional() }),
  ),
});

export const mini: Preset = {
  title: 'mini-swe-agent',
  // `--task` would put the prompt on the command line, so it travels as a second config file.
  options: ({ promptFile, folder }) => [
    ['-c', 'mini.yaml', '-c', promptFile],
    ['--yolo'],
    ['--exit-immediately'],
    ['--output', join(folder, TRAJECTORY)],
  ],
  promptFile: { name: 'task.yaml', render: (task) => stringify({ run: { task } }) },
  readsInput: false,
  // Without the first, a new install stops to ask questions.
  env: { MSWEA_CONFIGURED: 'true', MSWEA_SILENT_STARTUP: '1', COLUMNS: '1000' },
  steeredBy: /(^|\/)mini\.yaml$/,
  reports: { tokens: true, cost: true },
  install: 'Install it with: pipx install mini-swe-agent',
  login: 'Set its model and key with: mini-extra config setup',
  listen: ({ folder }) => ({
    // It rules off each step across the whole width.
    hear: (line) => (/^─+$/.test(line) ? [] : asLine(line.trimEnd())),
    account: () => accountIn(join(folder, TRAJECTORY)),
  }),
};

function accountIn(file: string): Account {
  const trajectory = readReport(trajectorySchema, file);
  if (!trajectory) return { answered: false };

  const { info, messages } = trajectory;
  const replies = messages.flatMap((message) => replySchema.safeParse(message).data ?? []);
  const lastWords = z.string().catch('').parse(messages.at(-1)?.content);

  return {
    answered: replies.length > 0 || messages.some(({ role }) => role === 'assistant'),
    failure: ORDERLY_ENDS.includes(info.exit_status) ? undefined : lastWords || info.exit_status,
    tokens: totalOf(replies),
    steps: replies.length || undefined,
    summary:
      info.exit_status === 'Submitted' ? replies.at(-1)?.words.trim() || undefined : undefined,
    // It writes 0 for a model whose price it does not know.
    cost: info.model_stats.instance_cost || undefined,
  };
}
