import { REDACTED, redactSecrets } from '../base/secrets/secrets';

/** What a failing test prints goes to the model, so it must lose its secrets before it is cut short. */
export type SecretMask = (text: string) => string;

export function secretMaskOf(values: readonly string[]): SecretMask {
  return (text) =>
    values.reduce((rest, value) => rest.replaceAll(value, REDACTED), redactSecrets(text));
}
