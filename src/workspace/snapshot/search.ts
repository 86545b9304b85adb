import { once } from 'node:events';
import { GitFault, startGit } from '../git';
import { lineSplitter } from '../process/output';
import type { Site } from '../site';
import { storeGit } from './object-store';

export interface SearchOptions {
  readonly limit: number;
  readonly wholeWord?: boolean;
  readonly perFile?: number;
  /** Files whose matches are neither given nor counted. */
  readonly skip?: (path: string) => boolean;
}

export interface Match {
  readonly path: string;
  readonly line: number;
  readonly text: string;
}

/** Searches the part of a stored tree that lies under the root, and stops git at the limit. */
export async function searchTree(
  site: Site,
  id: string,
  {
    texts,
    limit,
    wholeWord,
    perFile = Infinity,
    skip,
  }: SearchOptions & { texts: readonly string[] },
): Promise<Match[]> {
  // An empty pattern would match every line, and no line holds a line break.
  const patterns = texts.filter((text) => text !== '' && !/[\n\0]/.test(text));
  if (patterns.length === 0 || limit <= 0) return [];

  // After each hit git looks for every pattern anew, which takes minutes for a few hundred names.
  const areNames = patterns.length > 1 && patterns.every((text) => /^[\w$]+$/.test(text));
  const git = storeGit(site);
  const child = startGit(git, [
    ...['--literal-pathspecs', 'grep', '-I', '-n', '-z', '-f', '-'],
    areNames ? '--extended-regexp' : '--fixed-strings',
    ...(wholeWord ? ['--word-regexp'] : []),
    ...[id, '--', ...(site.prefix ? [site.prefix] : [])],
  ]);
  child.stdin.end(areNames ? patterns.join('|').replaceAll('$', '[$]') : patterns.join('\n'));

  const lead = `${id}:${site.prefix}`;
  const matches: Match[] = [];
  const counts = new Map<string, number>();
  const lines = lineSplitter((record) => {
    const [name = '', line, text = ''] = record.split('\0');
    if (!name.startsWith(lead) || line === undefined || matches.length >= limit) return;
    const path = name.slice(lead.length);
    const seen = counts.get(path) ?? 0;
    counts.set(path, seen + 1);
    if (seen < perFile && !skip?.(path))
      matches.push({ path, line: Number(line), text: text.replace(/^\uFEFF/, '') });
    if (matches.length >= limit) child.kill();
  });

  let stderr = '';
  child.stdout.on('data', (chunk: Buffer) => lines.write(chunk));
  child.stderr.on('data', (chunk: Buffer) => (stderr += chunk.toString()));
  const [exitCode] = (await once(child, 'close')) as [number | null];
  if (!child.killed && exitCode !== 0 && exitCode !== 1) throw new GitFault(git, stderr);
  return matches;
}
