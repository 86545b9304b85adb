/** `{ "version": 1, … }`, the envelope of every JSON file that we write. */
import { unreadable, type Reading } from '../text/saved-text';
import { isObject, lineFinder, parseJson } from './json-text';
import type { Format } from './stored-file';

/** The format of a file that no person edits, so that it is either whole or damaged. */
export function versionedFormat<Value>(options: {
  readonly maxBytes: number;
  readonly read: (file: Record<string, unknown>) => Value | undefined;
  /** What the user is told when `read` finds nothing. */
  readonly damaged: string;
}): Format<Value> {
  const { maxBytes, read, damaged } = options;
  return {
    maxBytes,
    parse(bytes) {
      const { value: file, flaws } = parseVersioned(new TextDecoder().decode(bytes));
      if (!file) return { flaws };
      const value = read(file);
      return value === undefined ? unreadable(1, damaged) : { value, flaws };
    },
  };
}

export function parseVersioned(text: string): Reading<Record<string, unknown>> {
  const { value, flaws } = parseJson(text);
  if (flaws.length > 0) return { flaws };

  const newer = isObject(value) && newerVersion(value.version);
  if (newer) return unreadable(lineFinder(text)('version'), newer);
  if (isObject(value) && Number(value.version) === FORMAT_VERSION) return { value, flaws };
  return unreadable(1, `The file lacks "version": ${FORMAT_VERSION}. Restore or delete it.`);
}

/** Why a file of this version is refused, if it is from a later release. */
export function newerVersion(version: unknown): string | undefined {
  if (!(Number(version) > FORMAT_VERSION)) return undefined;
  return (
    `The file has format version ${Number(version)}, and this release reads version ` +
    `${FORMAT_VERSION}. Update GRPO Lessons.`
  );
}

/** Patches hold bytes, which JSON lacks. `decodeBytes` brings them back. */
export function versionedJson(fields: object): string {
  return JSON.stringify({ version: FORMAT_VERSION, ...fields }, encodeBytes);
}

/** A Buffer has been through its own `toJSON` by now, so the original is taken from its holder. */
function encodeBytes(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  if (!(original instanceof Uint8Array)) return value;
  return { $base64: Buffer.from(original).toString('base64') };
}

export function decodeBytes(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(decodeBytes);
  if (!isObject(value)) return value;
  if (typeof value.$base64 === 'string') return Buffer.from(value.$base64, 'base64');
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, decodeBytes(inner)]));
}

export const FORMAT_VERSION = 1;
