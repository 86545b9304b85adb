/** What git knows beyond the files on the disk. Not on disk is not the same as not in the repository. */
import { isExportPath } from '../../workspace/export-paths';
import type { Checkout } from '../../workspace/snapshot/repository';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import { matchesAny, mayMatchIn } from './paths';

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
