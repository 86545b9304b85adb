/** An embedding at one byte a dimension: a quarter of the size, and nearly the same cosines. */
export type Vector = Int8Array;

export function quantise(embedding: Float32Array): Vector {
  const largest = embedding.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return Int8Array.from(embedding, (value) => Math.round((127 * value) / largest));
}

export function cosine(a: Vector, b: Vector): number {
  let product = 0;
  let squaresOfA = 0;
  let squaresOfB = 0;

  for (let at = 0; at < a.length; at++) {
    const x = a[at]!;
    const y = b[at]!;
    product += x * y;
    squaresOfA += x * x;
    squaresOfB += y * y;
  }
  return product / Math.sqrt(squaresOfA * squaresOfB) || 0;
}
