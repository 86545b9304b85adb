/** Which of the user's keys an endpoint may have. Every request gets its key from here. */
import { Fault } from '../base/fault';
import { PRESETS, type UsualKey } from './presets';
import type { ModelSettings } from './settings';

export interface Key {
  readonly value?: string;
  /** The variable that the value came from, or that would have been read had it been set. */
  readonly variable?: string;
  /** Variables that are set, but hold the key of another endpoint. */
  readonly heldBack: readonly string[];
}

export type KeySettings = Pick<ModelSettings, 'apiKey' | 'apiKeyVariable'>;

/** It names both ways, since the terminal and the editor show the same message. */
const USUAL_KEYS = PRESETS.flatMap(({ key }) => key ?? []);

/** The key that the user chose for this endpoint, or else a usual variable that belongs to it. */
export function keyFor(url: URL, settings: KeySettings, env: NodeJS.ProcessEnv): Key {
  const { apiKey, apiKeyVariable } = settings;
  const stored = parseKey(apiKey);
  if (stored) return { value: stored, heldBack: [] };
  if (apiKeyVariable) return namedKey(apiKeyVariable, env);

  const isSet = ({ variable }: UsualKey): boolean => Boolean(env[variable]?.trim());
  const own = USUAL_KEYS.filter((usual) => belongsTo(url, usual, env));
  // With OPENAI_BASE_URL set to another provider, that provider's own variable is the surer one.
  const ranked = [...own.filter((usual) => isProvidersHost(url, usual)), ...own];
  const variable = (ranked.find(isSet) ?? ranked[0])?.variable;
  return {
    value: parseKey(variable && env[variable]),
    variable,
    heldBack: USUAL_KEYS.filter((usual) => isSet(usual) && !own.includes(usual)).map(
      (usual) => usual.variable,
    ),
  };
}

/** Whether a variable holds a model's key: a provider's usual one, the user's choice, or our own. */
export function isKeyVariable(name: string, { apiKeyVariable }: KeySettings = {}): boolean {
  const known = [...USUAL_KEYS.map(({ variable }) => variable), apiKeyVariable?.toUpperCase()];
  return known.includes(name.toUpperCase()) || /^GRPO_\w*KEY$/i.test(name);
}

function namedKey(variable: string, env: NodeJS.ProcessEnv): Key {
  const value = parseKey(env[variable]);
  if (value) return { value, variable, heldBack: [] };
  // The name is not repeated, since people paste the key itself in its place.
  throw new Fault(
    'key',
    'The variable that --api-key-env names is empty or not set.',
    "Export the key in a variable, and give that variable's name, without a $.",
  );
}

/** A key with a base URL set beside it was given for that endpoint, and not for the provider. */
function belongsTo(url: URL, usual: UsualKey, env: NodeJS.ProcessEnv): boolean {
  const beside = usual.baseUrlVariable && env[usual.baseUrlVariable]?.trim();
  if (!beside) return isProvidersHost(url, usual);
  return URL.canParse(beside) && isUnder(url, new URL(beside));
}

function isProvidersHost({ protocol, host }: URL, usual: UsualKey): boolean {
  return protocol === 'https:' && usual.host.test(host);
}

/** The path counts too, since a gateway may lead to another provider under each one. */
function isUnder(url: URL, base: URL): boolean {
  const folder = base.pathname.replace(/(\/v1)?(\/chat\/completions)?\/*$/, '');
  return url.origin === base.origin && `${url.pathname}/`.startsWith(`${folder}/`);
}

function parseKey(written: string | undefined): string | undefined {
  const key = written?.trim();
  if (key && /[^ -~]/.test(key)) {
    throw new Fault(
      'key',
      'The API key holds a line break or another character that no key has.',
      'Copy it again, or give another.',
      [{ kind: 'set-key' }],
    );
  }
  return key || undefined;
}
