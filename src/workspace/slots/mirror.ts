/**
 * Keeps a slot's own copy of what it borrows. A link or a hard link would let a test write to the
 * user's files, and would lead imports of workspace packages back to the user's code.
 */
import {
  constants,
  copyFileSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import {
  ensureFolder,
  entriesOf,
  giveWay,
  inspect,
  remove,
  unlessUnreachable,
} from '../../base/disk';
import { escapeRegExp } from '../../base/text/text';
import { isWithin } from '../process/paths';

export interface Mirroring {
  /** The top of the user's repository. */
  readonly top: string;
  /** Where commands see the slot's copy of it. */
  readonly visibleTop: string;
  /** When the copy was last known to be true. A file that changed since is copied again. */
  readonly sealedAt: number;
  readonly signal: AbortSignal;
}

/** Launchers and editable installs spell out the path of the repository. */
const NAMES_THE_REPOSITORY =
  /[\\/](\.?bin|Scripts)[\\/][^\\/]+$|\.(pth|egg-link)$|[\\/]_+editable_[^\\/]*\.py$/;
const MAX_LAUNCHER_BYTES = 256 * 1024;

/** Makes `copy` equal to `source`, writing only what differs. */
export async function mirror(source: string, copy: string, mirroring: Mirroring): Promise<void> {
  async function visit(from: string, to: string): Promise<void> {
    const original = inspect(from);
    if (original?.isDirectory()) {
      await giveWay(mirroring.signal);
      ensureFolder(to);
      const names = new Set([...entriesOf(from), ...entriesOf(to)].map(({ name }) => name));
      for (const name of names) await visit(join(from, name), join(to, name));
    } else if (original?.isSymbolicLink()) {
      await copyLink(from, to, { ...mirroring, source });
    } else if (!original?.isFile()) {
      await remove(to);
    } else if (!isTrueCopy(original, inspect(to), mirroring.sealedAt)) {
      await remove(to);
      unlessUnreachable(() => copyFile(from, to, original, mirroring));
    }
  }
  await visit(source, copy);
}

/** It goes by the change time, which no program can set back. */
function isTrueCopy(original: Stats, copy: Stats | undefined, sealedAt: number): boolean {
  return (
    copy?.mode === original.mode &&
    copy.size === original.size &&
    Math.abs(copy.mtimeMs - original.mtimeMs) < 1 &&
    original.ctimeMs < copy.ctimeMs &&
    copy.ctimeMs < sealedAt
  );
}

function copyFile(from: string, to: string, original: Stats, mirroring: Mirroring): void {
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
  const { top, visibleTop } = mirroring;
  if (top !== visibleTop && original.size < MAX_LAUNCHER_BYTES && NAMES_THE_REPOSITORY.test(from)) {
    const text = readFileSync(to, 'utf8');
    const moved = text.replace(mentionsOf(top), () => visibleTop);
    if (moved !== text && !text.includes('\0')) return writeFileSync(to, moved);
  }
  // Python trusts its bytecode only while the source keeps its time.
  utimesSync(to, original.atimeMs / 1000, original.mtimeMs / 1000);
}

function mentionsOf(folder: string): RegExp {
  return new RegExp(`(?<![\\w./-])${escapeRegExp(folder)}(?![\\w.-])`, 'g');
}

/** A link into the repository leads into the slot; any other leads where it did. */
async function copyLink(
  from: string,
  to: string,
  { top, visibleTop, source }: Pick<Mirroring, 'top' | 'visibleTop'> & { source: string },
): Promise<void> {
  const written = readlinkSync(from);
  const target = resolve(dirname(from), written);
  let link = isWithin(target, top) ? join(visibleTop, relative(top, target)) : target;
  if (isWithin(target, source) && !isAbsolute(written)) link = written;

  if (inspect(to)?.isSymbolicLink() && readlinkSync(to) === link) return;
  await remove(to);
  // Untried: on Windows only a junction can be made without special rights.
  const isJunction = process.platform === 'win32' && inspect(target)?.isDirectory();
  symlinkSync(link, to, isJunction ? 'junction' : undefined);
}
