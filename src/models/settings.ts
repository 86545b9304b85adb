/** What the user's settings and environment mean for a model, wherever it runs. */
import { Fault } from '../base/fault';
import type { EditFormat, ModelProfile } from './chat';
import type { ProtocolName } from './endpoint/protocols/all';
import type { Price } from './usage';

/** A window that leaves no room for the long variant of a prompt. */
const SMALL_WINDOW = 8192;

/** Node fires a longer timer at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** For every model but the built-in one. */
export function profileOf(settings: ModelSettings, ownWindow: number): ModelProfile {
  const window = settings.window ?? ownWindow;
  const editFormat = settings.editFormat ?? 'blocks';
  return { window, small: window <= SMALL_WINDOW, startsReplies: false, editFormat };
}

export function silenceAllowedMs(settings: ModelSettings): number {
  const seconds = settings.requestTimeoutSeconds ?? DEFAULT_REQUEST_TIMEOUT_SECONDS;
  return Math.min(seconds * 1000, LONGEST_TIMER_MS);
}

/** The value of an environment variable that counts something. */
export function countIn(env: NodeJS.ProcessEnv, name: string): number | undefined {
  const written = env[name]?.trim();
  if (!written) return undefined;
  if (/^[1-9]\d{0,3}$/.test(written)) return Number(written);
  throw new Fault(
    'usage',
    `${name} is "${written}".`,
    'Set it to a whole number from 1 to 9999, or unset it.',
  );
}

export interface ModelSettings {
  readonly baseUrl?: string;
  /** What the endpoint speaks, where its address does not tell. */
  readonly protocol?: ProtocolName;
  /** A key that the user stored for this endpoint. */
  readonly apiKey?: string;
  /** The variable that holds this endpoint's key. With neither, a provider gets its usual one. */
  readonly apiKeyVariable?: string;
  /** A model at the endpoint, or `local`, or `local:<hub name or path>`. */
  readonly name?: string;
  /** For every call that is not a candidate's; `name` when absent. */
  readonly reflector?: string;
  /** A model at the endpoint's `/embeddings`. Without one, episodes are found by words alone. */
  readonly embedder?: string;
  /** How long the endpoint may stay silent. */
  readonly requestTimeoutSeconds?: number;
  readonly editFormat?: EditFormat;
  /** The model's window in tokens, where the endpoint does not tell. */
  readonly window?: number;
  /** By model name. */
  readonly prices?: Readonly<Record<string, Price>>;
}

export const DEFAULT_REQUEST_TIMEOUT_SECONDS = 300;
