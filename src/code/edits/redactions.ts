import { REDACTED, redactSecrets } from '../../base/secrets/secrets';
import { Refusal } from './edit';
import { indentOf, squeeze } from './lines';

/** The model saw secrets masked. A masked line that it repeats stands for the file's real one. */
export function restoreSecrets(
  file: readonly string[],
  lines: readonly string[],
): readonly string[] {
  if (!lines.some((line) => line.includes(REDACTED))) return lines;

  const masked = redactSecrets(file.join('\n')).split('\n');
  const originals = new Map<string, Set<string>>();
  file.forEach((line, index) => {
    const seen = squeeze(masked[index] ?? line);
    originals.set(seen, (originals.get(seen) ?? new Set()).add(line.trimStart()));
  });
  const hasSecrets = masked.some((line, index) => line !== file[index]);

  return lines.map((line) => {
    if (!hasSecrets || !line.includes(REDACTED)) return line;
    const [original, ...others] = originals.get(squeeze(line)) ?? [];
    if (original !== undefined && others.length === 0) return indentOf(line) + original;
    throw new Refusal(
      `${REDACTED} hides a secret, which this would overwrite. Use SEARCH/REPLACE blocks that leave such lines out.`,
    );
  });
}
