import { stripVTControlCharacters } from 'node:util';
import { REDACTED, redactSecrets } from '../../../base/secrets/secrets';
import type { Word } from '../../../testing/shell';

const SECRET_NAME = /key|token|secret|passw/i;
/** A shorter value would be masked wherever it happened to stand. */
const SHORTEST_SECRET = 8;

/** Unlike a test, an agent has the user's keys, and what it prints is saved and shown. */
export function maskerFor(
  words: readonly Word[],
  env: NodeJS.ProcessEnv,
  keyVariable?: string,
): (output: string) => string {
  const inEnvironment = Object.entries(env).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) || name === keyVariable ? value : [],
  );
  const inCommand = words.flatMap(({ value }, index) => {
    const previous = words[index - 1]?.value ?? '';
    const option = /^-[\w-]+$/.test(previous) ? previous : '';
    const parts = value.split('=');
    return SECRET_NAME.test(option + parts.slice(0, -1).join('=')) ? (parts.at(-1) ?? []) : [];
  });
  const secrets = [...inEnvironment, ...inCommand]
    .filter((value) => value.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);

  return (output) =>
    redactSecrets(
      secrets.reduce(
        (text, secret) => text.replaceAll(secret, REDACTED),
        stripVTControlCharacters(output),
      ),
    );
}
