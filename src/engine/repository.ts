/** What git knows beyond the files on the disk. Not on disk is not the same as not in the repository. */
import { isExportPath } from '../core/exports/locations';
import { matchesAny, mayMatchIn } from '../core/lessons/paths';
import type { Snapshot } from './ports';

/** As of the snapshot's commit, with paths from the workspace root. It fetches nothing. */
export interface Repository {
  checkout(): Promise<Checkout>;
  /** `undefined` for a link, and for a file that a partial clone has not fetched. */
  read(path: string): Promise<Uint8Array | undefined>;
  /** The commit's lines that hold one of the texts as a whole word. `paths` are git's pathspecs. */
  search(texts: readonly string[], paths: readonly string[]): Promise<Found>;
  /** Such lines that recent commits added or removed, newest first. */
  searchPast(texts: readonly string[], paths: readonly string[]): Promise<Found>;
}

export interface Checkout {
  /** The files that a sparse checkout leaves out. */
  readonly leftOut: readonly string[];
  readonly submodules: readonly string[];
  /** The submodules whose files are not all here, and so are unknown. */
  readonly unseen: readonly string[];
}

export interface Found {
  readonly lines: readonly { readonly path: string; readonly text: string }[];
  /** False when there may be more, as in a shallow or partial clone. */
  readonly isComplete: boolean;
}

export interface RepositoryFiles extends Checkout {
  /** The snapshot's files, and those that are left out. */
  readonly files: readonly string[];
}

export async function repositoryFiles({ files, repository }: Snapshot): Promise<RepositoryFiles> {
  const checkout = (await repository?.checkout()) ?? { leftOut: [], submodules: [], unseen: [] };
  const leftOut = checkout.leftOut.filter((path) => !isExportPath(path));
  return { ...checkout, files: [...files, ...leftOut] };
}

/** False only when it is certain that the globs match no file of the repository. */
export function mayMatch(globs: readonly string[], { files, unseen }: RepositoryFiles): boolean {
  return matchesAny(globs, files) || unseen.some((folder) => mayMatchIn(globs, folder));
}
