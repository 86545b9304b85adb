import { toHalf } from './half';

/** One of llama.cpp's ways to store numbers. The quantized ones scale each block of 32 apart. */
export interface Encoding {
  /** Its number in a GGUF file. */
  readonly type: number;
  readonly bytesPerValue: number;
  encode(values: Float32Array): Uint8Array;
}

export const BLOCK = 32;

export const F32: Encoding = {
  type: 0,
  bytesPerValue: 4,
  encode: (values) => new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
};

/** A scale, then 16 bytes that hold the block's first half low and its second half high. */
export const Q4_0: Encoding = {
  type: 2,
  bytesPerValue: 18 / BLOCK,
  encode(values) {
    const bytes = Buffer.alloc((values.length / BLOCK) * 18);
    for (let from = 0, to = 0; from < values.length; from += BLOCK, to += 18) {
      const scale = extreme(values, from) / -8;
      const inverse = scale === 0 ? 0 : 1 / scale;
      bytes.writeUInt16LE(toHalf(scale), to);
      for (let i = 0; i < 16; i++) {
        const low = Math.min(15, (values[from + i]! * inverse + 8.5) | 0);
        const high = Math.min(15, (values[from + 16 + i]! * inverse + 8.5) | 0);
        bytes[to + 2 + i] = low | (high << 4);
      }
    }
    return bytes;
  },
};

/** A scale, then 32 signed bytes. */
export const Q8_0: Encoding = {
  type: 8,
  bytesPerValue: 34 / BLOCK,
  encode(values) {
    const bytes = Buffer.alloc((values.length / BLOCK) * 34);
    for (let from = 0, to = 0; from < values.length; from += BLOCK, to += 34) {
      const scale = Math.abs(extreme(values, from)) / 127;
      const inverse = scale === 0 ? 0 : 1 / scale;
      bytes.writeUInt16LE(toHalf(scale), to);
      for (let i = 0; i < BLOCK; i++) bytes[to + 2 + i] = Math.round(values[from + i]! * inverse);
    }
    return bytes;
  },
};

/** The block's value that is farthest from zero. */
function extreme(values: Float32Array, from: number): number {
  let found = 0;
  for (let i = from; i < from + BLOCK; i++) {
    if (Math.abs(values[i]!) > Math.abs(found)) found = values[i]!;
  }
  return found;
}
