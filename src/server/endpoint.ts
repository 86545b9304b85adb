/** Which endpoint a call goes to, and whether the environment's key may go with it. */
import { OPENAI } from '../compose';
import type { ModelSettings } from '../core/settings';
import { originOf } from '../protocol/origin';

/** The user's settings, with the environment's endpoint and model where they name none. No key. */
export function chosenModel(
  settings: ModelSettings,
  environment: ModelSettings,
): { settings: ModelSettings; endpoint: string } {
  const baseUrl = settings.baseUrl ?? environment.baseUrl;
  return {
    settings: { ...settings, baseUrl, name: settings.name ?? environment.name },
    endpoint: baseUrl ?? OPENAI.baseUrl,
  };
}

/** The environment's key belongs to the environment's endpoint, and goes to no other. */
export function environmentKey(baseUrl: string, environment: ModelSettings): string | undefined {
  const own = originOf(environment.baseUrl ?? OPENAI.baseUrl);
  return own && own === originOf(baseUrl) ? environment.apiKey : undefined;
}
