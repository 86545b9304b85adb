import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { inspect, walk } from '../../base/disk';
import { Fault } from '../../base/fault';
import { realPath } from '../process/paths';
import { foldersOf, parentsOf, relativePath } from '../relative-path';
import type { Frozen } from '../snapshot/frozen';
import { withoutOwnOutput } from './answers';
import { findDependencies, surveyBorrowed, type Borrowed, type Survey } from './dependencies';
import { findIgnoredCode } from './ignored-code';
import type { SlotOptions } from './slot';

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
  { ignoredFiles: grantedGlobs, replay }: Pick<SlotOptions, 'ignoredFiles' | 'replay'>,
): Promise<Borrowing> {
  const dependencies = findDependencies(frozen);
  const { environments, withheld, ...ignored } = await findIgnoredCode(frozen, dependencies);
  const code = replay ? withoutOwnOutput(ignored.code, { frozen, isPast: true }) : ignored.code;
  const installed = replay ? dependencies : [...dependencies, ...environments];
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

const NEVER_COPIED = /(?:^|\/)(?:\.git|\.grpo|node_modules)(?:\/|$)/;

/** The files outside the snapshot that the globs name. Naming a folder names all that is in it. */
async function findIgnoredFiles(
  { site, tree }: Frozen,
  globs: readonly string[],
  dependencies: readonly Borrowed[],
): Promise<Borrowed[]> {
  const installed = new Set(dependencies.map(({ path }) => path));
  const isOffLimits = (path: string): boolean =>
    NEVER_COPIED.test(path) || installed.has(path) || tree.has(path);
  const found = new Map<string, Borrowed>();

  for (const glob of globs) {
    const pattern = fromTop(glob, site.prefix);
    const { base } = picomatch.scan(pattern, { unescape: true });
    const matches = picomatch([pattern, `${pattern}/**`], { dot: true });
    const isReachable = parentsOf(base).every(
      (folder) => !isOffLimits(folder) && inspect(join(site.top, folder))?.isDirectory(),
    );

    const visit = (absolute: string): boolean => {
      const path = relativePath(site.top, absolute);
      if (isOffLimits(path) || absolute === site.cacheFolder) return false;
      const source = matches(path) ? realPath(absolute) : undefined;
      if (source && inspect(source)?.isFile()) found.set(path, { path, source });
      return true;
    };
    const start = join(site.top, base);
    if (isReachable && visit(start) && inspect(start)?.isDirectory()) await walk(start, visit);
  }

  const folders = foldersOf(tree.keys());
  return [...found.values()].filter(({ path }) => !folders.has(path));
}

function fromTop(glob: string, prefix: string): string {
  const literalPrefix = prefix.replace(/[*?[\]{}()!]/g, '\\$&');
  const pattern = posix.join(literalPrefix, glob).replace(/\/$/, '');
  if (posix.isAbsolute(glob) || pattern.split('/').includes('..')) {
    throw new Fault(
      'usage',
      `"tests.ignoredFiles" names ${glob}, which is outside the repository.`,
      'Give paths relative to the workspace root, in .grpo/config.json.',
    );
  }
  return pattern;
}
