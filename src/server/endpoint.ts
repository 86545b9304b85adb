import type { ModelSettings } from '../core/settings';
import { DEFAULT_ENDPOINT } from '../protocol/origin';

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
