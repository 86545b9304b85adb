import { REDACTED, redactSecrets } from '../../core/secrets';

/** What a failing test prints goes to the model, so it must lose its secrets before it is cut short. */
export type Mask = (text: string) => string;

export function maskOf(values: readonly string[]): Mask {
  return (text) =>
    values.reduce((rest, value) => rest.replaceAll(value, REDACTED), redactSecrets(text));
}
