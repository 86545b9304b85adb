/** Stand-ins have the form of the user's settings and none of their values, so any test may see them. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inspect, unlessUnreachable } from '../../base/disk';
import { diskRefusal } from '../snapshot/refusal';
import { assignmentsIn } from './private-values';

export const STAND_IN = 'grpo-stand-in';

const DOTENV = /(^|\/)\.env[^/]*$|\.env$/;

/** Code that parses a number or a switch should not stop at the stand-in. */
export function standInFor(value: string): string {
  if (/^(true|false)?$/i.test(value)) return value;
  return /^\d+$/.test(value) ? '1' : STAND_IN;
}

/** `paths` lead from the user's root, and from the slot's. A folder's stand-in is empty. */
export function writeStandIns(
  paths: readonly string[],
  { origin, root }: { origin: string; root: string },
): void {
  for (const path of paths) {
    const [original, copy] = [join(origin, path), join(root, path)];
    if (diskRefusal(root, path)) continue;
    if (inspect(original)?.isDirectory()) {
      mkdirSync(copy, { recursive: true });
      continue;
    }
    mkdirSync(dirname(copy), { recursive: true });
    unlessUnreachable(() =>
      writeFileSync(copy, DOTENV.test(path) ? dotenvLike(original) : `${STAND_IN} ) ] }\n`),
    );
  }
}

/** The variables that a file sets, if it is a `.env` or the like. */
export function dotenvNames(file: string): string[] {
  return DOTENV.test(file) ? variablesIn(file).map(({ name }) => name) : [];
}

function dotenvLike(file: string): string {
  return variablesIn(file)
    .map(({ name, value }) => `${name}=${standInFor(value)}\n`)
    .join('');
}

function variablesIn(file: string): { name: string; value: string }[] {
  // A line of a value that spans several, such as a key's last, can look like an assignment.
  return assignmentsIn([file]).filter(({ name }) => /^([A-Z\d_]+|[a-z\d_]+)$/.test(name));
}
