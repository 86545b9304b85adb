/** The work's result, and its seconds. */
export async function timed<T>(work: () => Promise<T>): Promise<[T, number]> {
  const start = performance.now();
  return [await work(), (performance.now() - start) / 1000];
}

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export const fillerPath = (index: number) =>
  `src/${index % 50}/${Math.floor(index / 1000)}/f${index}.js`;

/** Source files of about 2 kB, which have nothing to do with any task. */
export function filler(amount: number, version = '', pathOf = fillerPath) {
  const textOf = (index: number) => `export const value = '${index}${version}';\n`.repeat(60);
  return Object.fromEntries(
    Array.from({ length: amount }, (_, index) => [pathOf(index), textOf(index)]),
  );
}
