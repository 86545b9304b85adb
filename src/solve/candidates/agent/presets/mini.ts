import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import * as z from 'zod';
import { inspect } from '../../../../base/disk';
import { parseIfJson } from '../../../../base/json';
import type { Account, Preset } from './preset';

const TRAJECTORY = 'trajectory.json';
const LARGEST_TRAJECTORY = 64 * 1024 ** 2;
/** The ways in which a run ends by its own rules. Any other status names an exception. */
const ORDERLY_ENDS = ['', 'Submitted', 'LimitsExceeded', 'TimeExceeded', 'RepeatedFormatError'];

const tokens = z.number().nonnegative();
const replySchema = z.object({
  extra: z.object({
    response: z.object({ usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens }) }),
  }),
});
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
    hear: (line) => (/^─+$/.test(line) ? undefined : line.trimEnd()),
    account: () => accountIn(join(folder, TRAJECTORY)),
  }),
};

function accountIn(file: string): Account {
  const stats = inspect(file);
  const text = stats?.isFile() && stats.size < LARGEST_TRAJECTORY ? readFileSync(file, 'utf8') : '';
  const trajectory = trajectorySchema.safeParse(parseIfJson(text)).data;
  if (!trajectory) return { answered: false };

  const { info, messages } = trajectory;
  const usages = messages.flatMap(
    (message) => replySchema.safeParse(message).data?.extra.response.usage ?? [],
  );
  const total = (key: keyof (typeof usages)[number]): number =>
    usages.reduce((sum, usage) => sum + usage[key], 0);
  const lastWords = z.string().catch('').parse(messages.at(-1)?.content);

  return {
    answered: usages.length > 0 || messages.some(({ role }) => role === 'assistant'),
    failure: ORDERLY_ENDS.includes(info.exit_status) ? undefined : lastWords || info.exit_status,
    tokens:
      usages.length > 0
        ? { input: total('prompt_tokens'), output: total('completion_tokens') }
        : undefined,
    // It writes 0 for a model whose price it does not know.
    cost: info.model_stats.instance_cost || undefined,
  };
}
