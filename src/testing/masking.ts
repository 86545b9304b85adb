import { REDACTED, redactSecrets } from '../base/secrets/secrets';
import type { Slots } from '../workspace/slots/slot';
import { ignoredSourceMask } from './copy/ignored-source';
import type { Project } from './project';

/** What a failing test prints goes to the model, so it must lose its secrets before it is cut short. */
export type SecretMask = (text: string) => string;

export function secretMaskOf(project: Project, { privateValues, ignoredFiles }: Slots): SecretMask {
  // Lines go first, since one that has lost a value is no longer known for what it is.
  const withoutSource = ignoredSourceMask(project, ignoredFiles);
  return (text) =>
    privateValues.reduce(
      (rest, value) => rest.replaceAll(value, REDACTED),
      redactSecrets(withoutSource(text)),
    );
}
