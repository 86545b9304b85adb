/** `timeout_seconds`, `Timeout-Seconds` and `timeoutSeconds` are one key. */
export function foldKey(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, '');
}

/** The known key that was most likely meant: one a slip of the fingers away, or cut short. */
export function nearestKey(key: string, known: readonly string[]): string | undefined {
  const typed = foldKey(key);
  const slipsAllowed = typed.length <= 4 ? 1 : 2;

  const [closest] = known
    .filter((name) => Math.abs(name.length - typed.length) <= slipsAllowed)
    .map((name) => ({ name, slips: editDistance(typed, foldKey(name)) }))
    .filter(({ slips }) => slips <= slipsAllowed)
    .sort((a, b) => a.slips - b.slips);

  const isCutShort = (name: string): boolean => typed.length > 3 && foldKey(name).startsWith(typed);
  return closest?.name ?? known.find(isCutShort);
}

function editDistance(from: string, to: string): number {
  let above = Array.from({ length: to.length + 1 }, (_, column) => column);

  for (let row = 0; row < from.length; row++) {
    const current = [row + 1];
    for (let column = 0; column < to.length; column++) {
      const replaced = above[column]! + (from[row] === to[column] ? 0 : 1);
      current.push(Math.min(replaced, above[column + 1]! + 1, current[column]! + 1));
    }
    above = current;
  }
  return above[to.length]!;
}
