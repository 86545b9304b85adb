import * as z from 'zod';
import { LONGEST_WAIT_SECONDS } from '../../../base/settings-values';
import { configSchema } from '../../../library/config';
import { EDIT_FORMATS } from '../../../models/chat';
import { PROTOCOL_NAMES } from '../../../models/endpoint/protocols/all';
import type { ModelSettings } from '../../../models/settings';
import { MOST_PARALLEL_AGENTS } from '../../../solve/candidates/agent/settings';
import { DEFAULT_ENDPOINT } from '../protocol/origin';
import { ProblemError } from '../protocol/problem';
import type { RawSettings } from '../protocol/server';

const text = z.string().trim();
const positive = z.number().positive();
const seconds = positive.max(LONGEST_WAIT_SECONDS);
const price = z.object({
  input: z.number().min(0),
  output: z.number().min(0),
  cached: z.number().min(0).optional(),
});

/** Nothing here has a default: what the user left unset is for `.grpo/config.json` to decide. */
const settingsSchema = z.object({
  model: z
    .object({
      baseUrl: text,
      protocol: z.enum(PROTOCOL_NAMES),
      name: text,
      reflector: text,
      embedder: text,
      requestTimeoutSeconds: seconds,
      editFormat: z.enum(EDIT_FORMATS),
      window: positive.int(),
      prices: z.record(z.string(), price),
    })
    .partial()
    .default({}),
  agent: z
    .object({
      command: text,
      timeoutSeconds: seconds,
      parallel: positive.int().max(MOST_PARALLEL_AGENTS),
    })
    .partial()
    .default({}),
  tests: z
    .object({
      command: text,
      timeoutSeconds: seconds,
      network: z.boolean(),
      confine: z.boolean(),
      unconfinedShell: z.boolean(),
    })
    .partial()
    .default({}),
  solve: z
    .object({
      candidates: configSchema.shape.candidates.unwrap().or(z.literal('auto')),
      first: z.boolean(),
      repairs: configSchema.shape.repairs.unwrap(),
    })
    .partial()
    .default({}),
  budget: z
    .object({ maxTokens: positive.int(), maxCost: positive, maxSeconds: positive })
    .partial()
    .default({}),
});

export type EditorSettings = z.output<typeof settingsSchema>;

/** VS Code only underlines a wrong value in settings.json, and hands it over all the same. */
export function parseSettings(raw: RawSettings): EditorSettings {
  const parsed = settingsSchema.safeParse(raw);
  if (parsed.success) return parsed.data;

  const reasons = parsed.error.issues.map(
    ({ path, message }) => `The setting grpo.${path.join('.')} is not valid (${message}).`,
  );
  throw new ProblemError({ kind: 'setting', message: `${reasons.join(' ')} Correct or clear it.` });
}

/** The user's settings, with the environment's endpoint and model where they name none. No key. */
export function chosenModel(
  settings: ModelSettings,
  environment: ModelSettings,
): { settings: ModelSettings; endpoint: string } {
  const baseUrl = settings.baseUrl ?? environment.baseUrl;
  return {
    settings: { ...settings, baseUrl, name: settings.name ?? environment.name },
    endpoint: baseUrl ?? DEFAULT_ENDPOINT,
  };
}
