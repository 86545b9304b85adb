import { groupBy, tally } from '../../base/collections';
import { isCodePath, isProductCode } from '../../base/source-kinds';
import { estimateTokens } from '../../base/text/text';
import { parentOf, parentsOf } from '../../workspace/relative-path';

const MOST_ENTRIES = 30;

/**
 * One line a folder, with its subfolders and files. A large repository gets the lines of its root,
 * of the folders on the way to the likely files, and then of those with the most code.
 */
export function mapOf(
  paths: readonly string[],
  { likely, tokens }: { readonly likely: readonly string[]; readonly tokens: number },
): string {
  const sizes = countsUnder(paths);
  const code = countsUnder(paths.filter(isProductCode));
  const near = [...new Set(likely.flatMap((path) => [...parentsOf(path), path]))];
  const entries = groupBy([...sizes.keys(), ...paths], parentOf);

  /** `src` stands for `src/main/java` when there is nothing else on the way. */
  function skipped(folder: string): string {
    const [only, ...others] = entries.get(folder) ?? [];
    return only && others.length === 0 && sizes.has(only) ? skipped(only) : folder;
  }

  function worth(path: string): number {
    if (near.includes(path)) return 2 * paths.length + near.length - near.indexOf(path);
    if (/(^|\/)\./.test(path)) return 0;
    if (!sizes.has(path)) return isCodePath(path) ? 1 : 0.5;
    return 1 + (code.get(path) ?? 0) + (sizes.get(path) ?? 0) / 10;
  }

  const lines = new Map<string, string>();
  const waiting = [''];
  let left = tokens;
  for (let folder = waiting.pop(); folder !== undefined; folder = waiting.pop()) {
    const all = (entries.get(folder) ?? []).map(skipped);
    const shown = all
      .map((path) => ({ path, worth: worth(path) }))
      .sort((a, b) => b.worth - a.worth)
      .slice(0, MOST_ENTRIES)
      .map(({ path }) => path)
      .sort();
    const start = folder ? folder.length + 1 : 0;
    const names = shown.map((path) =>
      sizes.has(path) ? `${path.slice(start)}/(${sizes.get(path)})` : path.slice(start),
    );
    const more = all.length > shown.length ? ` and ${all.length - shown.length} more` : '';
    const line = `${folder || '.'}/: ${names.join(' ')}${more}`;
    if (estimateTokens(line) > left) continue;

    left -= estimateTokens(line);
    lines.set(folder, line);
    waiting.push(...shown.filter((path) => sizes.has(path) && worth(path) > 0));
    waiting.sort((a, b) => worth(a) - worth(b));
  }
  return [...lines.keys()]
    .sort()
    .map((folder) => lines.get(folder))
    .join('\n');
}

/** How many of the paths each folder holds, however deep. */
function countsUnder(paths: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [folder, amount] of tally(paths.map(parentOf))) {
    for (const above of parentsOf(`${folder}/`))
      counts.set(above, (counts.get(above) ?? 0) + amount);
  }
  return counts;
}
