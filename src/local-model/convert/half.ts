/** IEEE 754 half precision, which Node 20 has no array for. */

const LARGEST = 0x7bff;
const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

export function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 0x1f;
  const fraction = bits & 0x3ff;
  const size = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
  return bits & 0x8000 ? -size : size;
}

export function toHalf(value: number): number {
  const sign = value < 0 ? 0x8000 : 0;
  const size = Math.abs(value);
  if (size < 2 ** -14) return sign | Math.round(size * 2 ** 24);

  // Round away 13 bits of the fraction, and move the exponent's bias from 127 to 15.
  single[0] = size;
  return sign | Math.min(LARGEST, ((singleBits[0]! + 0x1000) >>> 13) - (112 << 10));
}
