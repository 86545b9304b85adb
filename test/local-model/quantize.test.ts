import fc from 'fast-check';
import assert from 'node:assert/strict';
import { fromHalf, toHalf } from '../../src/local-model/convert/half';
import { Q4_0, Q8_0 } from '../../src/local-model/convert/quantize';

const weight = fc.integer({ min: -4000, max: 4000 }).map((thousandths) => thousandths / 1000);
const blocks = fc.array(weight, { minLength: 32, maxLength: 32 });

describe('quantizing', () => {
  it('keeps every finite half-precision number', () => {
    assert.deepEqual([1, -2, 0.1, 65_504].map(toHalf), [0x3c00, 0xc000, 0x2e66, 0x7bff]);
    for (let bits = 0; bits < 0x7c00; bits++) assert.equal(toHalf(fromHalf(bits)), bits);
  });

  const formats = [
    {
      name: 'Q8_0',
      encoding: Q8_0,
      steps: 127,
      read: (bytes: Buffer, i: number) => bytes.readInt8(2 + i),
    },
    {
      name: 'Q4_0',
      encoding: Q4_0,
      steps: 8,
      read: (bytes: Buffer, i: number) => ((bytes[2 + (i % 16)] >> (i < 16 ? 0 : 4)) & 15) - 8,
    },
  ];
  for (const { name, encoding, steps, read } of formats) {
    it(`to ${name} moves no weight by more than a step`, () => {
      const property = fc.property(blocks, (values) => {
        const bytes = Buffer.from(encoding.encode(Float32Array.from(values)));
        const scale = fromHalf(bytes.readUInt16LE(0));
        const step = Math.max(...values.map(Math.abs)) / steps;
        return values.every((value, i) => Math.abs(read(bytes, i) * scale - value) <= step * 1.01);
      });
      fc.assert(property, { seed: 1 });
    });
  }
});
