import { shortHash } from '../../base/hash';
import { patchKey, type Patch } from '../../base/patch';
import { decodeText, escapeRegExp } from '../../base/text/text';
import type { Match, SearchOptions } from '../../workspace/snapshot/search';
import type { Snapshot } from '../../workspace/snapshot/snapshot';

/**
 * A snapshot as it would be after a patch. It lives in memory, so that hundreds of tasks neither
 * cost a checkout each nor push the user's own snapshots out of the cache.
 */
export function overlay(base: Snapshot, patch: Patch): Snapshot {
  const changed = new Map(patch.map(({ path, after }) => [path, after]));
  const files = [...new Set([...base.files, ...changed.keys()])]
    .filter((path) => changed.get(path) !== null)
    .sort();

  async function search(texts: readonly string[], options: SearchOptions): Promise<Match[]> {
    const matchesIn = (side: 'before' | 'after'): Match[] =>
      patch.flatMap((change) => searchFile(change.path, change[side], { ...options, texts }));
    const limit = options.limit + matchesIn('before').length;
    const stored = await base.search(texts, { ...options, limit });
    return [...stored.filter(({ path }) => !changed.has(path)), ...matchesIn('after')]
      .sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path) || a.line - b.line)
      .slice(0, options.limit);
  }

  return {
    id: shortHash(base.id + patchKey(patch), 40),
    base: base.id,
    commit: base.commit,
    files,
    repository: base.repository,
    read: async (path) => (changed.has(path) ? (changed.get(path) ?? undefined) : base.read(path)),
    async follow(path) {
      const found = await base.follow(path);
      if (!found || !changed.has(found.path)) return found;
      const bytes = changed.get(found.path);
      return bytes ? { ...found, bytes } : undefined;
    },
    isExecutable: (path) => base.isExecutable(path),
    lineEnding: (path) => base.lineEnding(path),
    isMarkedGenerated: (path) => base.isMarkedGenerated(path),
    search,
    refusal: (path) => base.refusal(path),
    // The change since the sound tree is the answer.
    changesSince: () => Promise.resolve(undefined),
    close: () => Promise.resolve(),
  };
}

function searchFile(
  path: string,
  bytes: Uint8Array | null,
  { texts, wholeWord, perFile, skip }: SearchOptions & { readonly texts: readonly string[] },
): Match[] {
  const literals = texts.filter((text) => text !== '').map(escapeRegExp);
  if (!bytes || literals.length === 0 || skip?.(path)) return [];
  const any = `(?:${literals.join('|')})`;
  const pattern = new RegExp(wholeWord ? `(?<!\\w)${any}(?!\\w)` : any);
  return decodeText(bytes)
    .split('\n')
    .flatMap((text, index) => (pattern.test(text) ? [{ path, line: index + 1, text }] : []))
    .slice(0, perFile);
}
