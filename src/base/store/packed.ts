/** JSON that is seldom looked at, held at a fraction of the memory that its objects would take. */
import { deflateRawSync, inflateRawSync } from 'node:zlib';

export interface Packed<Value> {
  readonly bytes: Uint8Array;
  /** Never set. It only carries the type. */
  readonly value?: Value;
}

export function pack<Value>(value: Value): Packed<Value> {
  // A copy, since zlib's own result holds on to a larger buffer.
  return { bytes: new Uint8Array(deflateRawSync(JSON.stringify(value), { level: 3 })) };
}

export function unpack<Value>({ bytes }: Packed<Value>): Value {
  return JSON.parse(inflateRawSync(bytes).toString()) as Value;
}
