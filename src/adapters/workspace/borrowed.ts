import { findDependencies, surveyBorrowed, type Borrowed, type Survey } from './dependencies';
import { findIgnoredCode } from './ignored-code';
import { findIgnoredFiles } from './ignored-files';
import { foldersOf } from './relative-path';
import type { Frozen } from './snapshot';

/** What a slot gets from the user's tree beside the snapshot, and what it does not. */
export interface Borrowing {
  /** Dependencies and tool environments. */
  readonly installed: readonly Borrowed[];
  /** Ignored code, and the granted files. */
  readonly files: readonly Borrowed[];
  readonly granted: readonly Borrowed[];
  readonly withheld: readonly string[];
  readonly survey: Survey;
}

export async function findBorrowed(
  frozen: Frozen,
  grantedGlobs: readonly string[],
): Promise<Borrowing> {
  const dependencies = findDependencies(frozen);
  const { code, environments, withheld } = await findIgnoredCode(frozen, dependencies);
  const installed = [...dependencies, ...environments];
  const granted = await findIgnoredFiles(frozen, grantedGlobs, installed);

  const paths = granted.map(({ path }) => path);
  const given = new Set([...paths, ...foldersOf(paths)]);
  const files = [...code.filter(({ path }) => !given.has(path)), ...granted];
  return {
    installed,
    files,
    granted,
    withheld: withheld.filter((path) => !given.has(path)),
    survey: await surveyBorrowed(frozen, [...installed, ...files]),
  };
}
