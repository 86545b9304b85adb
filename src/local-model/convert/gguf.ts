import type { Encoding } from './quantize';

/** A metadata value, as GGUF version 3 writes it: its type, then its bytes. */
export type Value = Buffer;

export interface Tensor {
  readonly name: string;
  readonly rows: number;
  readonly columns: number;
  readonly encoding: Encoding;
  /** All rows in order, a few at a time. */
  values(): AsyncIterable<Float32Array>;
}

const ALIGNMENT = 32;
const TYPE = { uint32: 4, int32: 5, float32: 6, boolean: 7, string: 8, array: 9 };

const uint32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const string = (value: string): Buffer =>
  Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);
const typed = (type: number, bytes: Uint8Array): Value => Buffer.concat([uint32(type), bytes]);
const array = (type: number, items: Buffer[]): Value =>
  typed(TYPE.array, Buffer.concat([uint32(type), uint64(items.length), ...items]));

export const value = {
  count: (count: number) => typed(TYPE.uint32, uint32(count)),
  real: (real: number) => typed(TYPE.float32, Buffer.from(Float32Array.of(real).buffer)),
  flag: (flag: boolean) => typed(TYPE.boolean, Uint8Array.of(Number(flag))),
  text: (text: string) => typed(TYPE.string, string(text)),
  texts: (texts: readonly string[]) => array(TYPE.string, texts.map(string)),
  integers: (integers: readonly number[]) => array(TYPE.int32, integers.map(uint32)),
};

export function storedBytes({ rows, columns, encoding }: Tensor): number {
  return rows * columns * encoding.bytesPerValue;
}

/** The bytes of a GGUF file, in pieces, so that a model is never in memory whole. */
export async function* ggufBytes(
  metadata: Readonly<Record<string, Value>>,
  tensors: readonly Tensor[],
): AsyncGenerator<Uint8Array> {
  const entries = Object.entries(metadata);
  const parts = [Buffer.from('GGUF'), uint32(3), uint64(tensors.length), uint64(entries.length)];
  for (const [key, bytes] of entries) parts.push(string(key), bytes);

  let offset = 0;
  for (const tensor of tensors) {
    const shape = tensor.rows === 1 ? [tensor.columns] : [tensor.columns, tensor.rows];
    parts.push(string(tensor.name), uint32(shape.length), ...shape.map(uint64));
    parts.push(uint32(tensor.encoding.type), uint64(offset));
    offset += storedBytes(tensor) + paddingAfter(storedBytes(tensor)).length;
  }

  const header = Buffer.concat(parts);
  yield header;
  yield paddingAfter(header.length);
  for (const tensor of tensors) {
    for await (const values of tensor.values()) yield tensor.encoding.encode(values);
    yield paddingAfter(storedBytes(tensor));
  }
}

function paddingAfter(length: number): Buffer {
  return Buffer.alloc((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);
}
