import { readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { inspect } from '../../base/disk';
import { isSecretPath } from '../../base/secrets/secrets';
import { isExportPath } from '../export-paths';
import { isWithin, realPath } from '../process/paths';
import { relativePath } from '../relative-path';
import type { BlobReader } from './blob-reader';
import { isIgnored } from './listing';
import { isRegular } from './object-store';
import { nameRefusal, type Contents } from './refusal';

export interface Followed {
  /** Where the links led, from the root. */
  readonly path: string;
  readonly bytes: Uint8Array;
}

/** Any other ignored file may be a setting with a password in it, whatever its name. */
const MARKDOWN = /\.(md|mdc|markdown)$/i;
const MOST_IGNORED_BYTES = 1_000_000;

export async function followPath(
  { site, listing, tree }: Contents,
  path: string,
  blobs: BlobReader,
): Promise<Followed | undefined> {
  const named = posix.normalize(site.prefix + path);
  if (isOffLimits(named)) return undefined;
  const real = isRegular(tree.get(named)) ? join(site.top, named) : realPath(join(site.top, named));
  if (!real || !isWithin(real, site.top)) return undefined;
  const full = relativePath(site.top, real);
  if (isOffLimits(full)) return undefined;

  const found = relativePath(site.root, real);
  const entry = tree.get(full);
  if (isRegular(entry)) return { path: found, bytes: await blobs.read(entry.object) };

  // A file that git sees today, and that this snapshot lacks, belongs to a later time.
  if (!MARKDOWN.test(full) || listing.paths.has(full)) return undefined;
  const stats = inspect(real);
  if (!stats?.isFile() || stats.size > MOST_IGNORED_BYTES) return undefined;
  if (!(await isIgnored(site, listing, full))) return undefined;
  const bytes = await readFile(real).catch(() => undefined);
  return bytes && { path: found, bytes };
}

function isOffLimits(path: string): boolean {
  return nameRefusal(path) !== undefined || isExportPath(path) || isSecretPath(path);
}
