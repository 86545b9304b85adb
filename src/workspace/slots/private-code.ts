/** Reads ignored code for secrets before it goes into a copy. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { giveWay, inspect, unlessUnreachable } from '../../base/disk';
import { shortHash } from '../../base/hash';
import { isSecretPath } from '../../base/secrets/secrets';
import { decodeText, isBinary } from '../../base/text/text';
import { isPrivateCode, isSecretName } from '../ignored-kinds';
import type { Site } from '../site';
import type { Borrowed } from './dependencies';
import { assignmentsIn } from './private-values';

export interface IgnoredFile extends Borrowed {
  /** A tool wrote it from the project's own source. */
  readonly isOutput: boolean;
}

/** Shorter values, and plain words such as `postgres`, stand in any bundle. */
const TELLING_VALUE = /^(?![a-z]+$).{8,}$/;

/** `ignored` are other ignored paths, whose secrets a bundler may have written into the code. */
export async function withoutPrivateCode(
  site: Site,
  files: readonly IgnoredFile[],
  ignored: readonly string[],
): Promise<IgnoredFile[]> {
  if (files.length === 0) return [];
  const secretValues = assignmentsIn(
    ignored.filter(isSecretPath).map((path) => join(site.top, path)),
  )
    .filter(({ name, value }) => isSecretName(name) && TELLING_VALUE.test(value))
    .map(({ value }) => value);

  // Build output is large and seldom changes, so each version of a file is read once.
  const record = join(site.cache.notes, 'code-without-secrets');
  const known = new Set(unlessUnreachable(() => readFileSync(record, 'utf8'))?.split('\n'));
  const clean = new Map<string, IgnoredFile>();

  for (const file of files) {
    await giveWay();
    const stats = inspect(file.source);
    const stamp = shortHash(JSON.stringify([file, stats?.size, stats?.ctimeMs, secretValues]), 20);
    // A link is copied as a link, and shows nothing by itself.
    const isClean =
      known.has(stamp) ||
      stats?.isSymbolicLink() ||
      (stats?.isFile() && isPublic(file, secretValues));
    if (isClean) clean.set(stamp, file);
  }
  mkdirSync(site.cache.notes, { recursive: true });
  writeFileSync(record, [...clean.keys()].join('\n'));
  return [...clean.values()];
}

function isPublic(file: IgnoredFile, secretValues: readonly string[]): boolean {
  const bytes = unlessUnreachable(() => readFileSync(file.source));
  if (!bytes) return false;
  if (isBinary(bytes)) return !secretValues.some((value) => bytes.includes(value));
  return !isPrivateCode({ ...file, text: decodeText(bytes) }, secretValues);
}
