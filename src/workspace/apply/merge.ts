import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ensureScratchFolder } from '../../base/store/local-folder';
import { bytesWithLineEnding, lineEndingOfBytes } from '../../base/text/line-endings';
import { isBinary } from '../../base/text/text';
import { privateGit, tryGit } from '../git';
import type { WorkspaceOptions } from '../site';

interface Versions {
  readonly base: Uint8Array;
  readonly user: Uint8Array;
  readonly candidate: Uint8Array;
}

/** Both sets of changes to the base, or `undefined` where they touch the same lines. */
export async function mergeVersions(
  { root, env }: WorkspaceOptions,
  { base, user, candidate }: Versions,
): Promise<Uint8Array | undefined> {
  if ([base, user, candidate].some(isBinary)) return undefined;

  // A user who converted the line endings has not thereby changed every line.
  const ending = lineEndingOfBytes(user);
  const converted = ending !== lineEndingOfBytes(base) ? ending : undefined;
  const align = (bytes: Uint8Array): Uint8Array =>
    converted ? bytesWithLineEnding(bytes, converted) : bytes;

  const folder = await mkdtemp(join(await ensureScratchFolder(root), 'merge-'));
  try {
    await writeFile(join(folder, 'user'), user);
    await writeFile(join(folder, 'base'), align(base));
    await writeFile(join(folder, 'candidate'), align(candidate));
    const args = ['merge-file', '--stdout', 'user', 'base', 'candidate'];
    const { exitCode, stdout } = await tryGit(privateGit(folder, env), args);
    return exitCode === 0 ? stdout : undefined;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
