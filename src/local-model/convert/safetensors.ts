import { open, type FileHandle } from 'node:fs/promises';
import * as z from 'zod';
import { fromHalf } from './half';

export interface StoredTensor {
  readonly name: string;
  /** A vector is one row. */
  readonly rows: number;
  readonly columns: number;
  readRows(from: number, count: number): Promise<Float32Array>;
}

const Entry = z.object({
  dtype: z.enum(['BF16', 'F16', 'F32']),
  shape: z.array(z.number().int().positive()).min(1).max(2),
  data_offsets: z.tuple([z.number(), z.number()]),
});

const LARGEST_HEADER = 100_000_000;

/** The file is a length, a JSON header of that length, and the tensors' bytes. */
export async function openSafetensors(
  path: string,
): Promise<{ tensors: StoredTensor[]; close(): Promise<void> }> {
  const file = await open(path);
  try {
    return { tensors: await readHeader(file), close: () => file.close() };
  } catch (error) {
    await file.close();
    throw error;
  }
}

async function readHeader(file: FileHandle): Promise<StoredTensor[]> {
  const length = Number(new DataView(await read(file, 0, 8)).getBigUint64(0, true));
  if (length > LARGEST_HEADER) throw new Error('its weights are not in the safetensors format');
  const header = JSON.parse(Buffer.from(await read(file, 8, length)).toString()) as Record<
    string,
    unknown
  >;
  delete header.__metadata__;

  return Object.entries(header).map(([name, written]) => {
    const entry = Entry.safeParse(written).data;
    if (!entry) throw new Error(`${name} is not a matrix of floating-point numbers`);
    const [columns = 1, rows = 1] = entry.shape.toReversed();
    const rowBytes = columns * (entry.dtype === 'F32' ? 4 : 2);
    const start = 8 + length + entry.data_offsets[0];
    return {
      name,
      rows,
      columns,
      readRows: async (from, count) =>
        decode(await read(file, start + from * rowBytes, count * rowBytes), entry.dtype),
    };
  });
}

async function read(file: FileHandle, position: number, length: number): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  const { bytesRead } = await file.read(bytes, 0, length, position);
  if (bytesRead < length) throw new Error('its weights end early');
  return bytes.buffer;
}

function decode(bytes: ArrayBuffer, type: z.infer<typeof Entry>['dtype']): Float32Array {
  if (type === 'F32') return new Float32Array(bytes);
  const halves = new Uint16Array(bytes);
  if (type === 'F16') return Float32Array.from(halves, fromHalf);

  // A bfloat16 is the upper half of a float32.
  const words = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) words[i] = halves[i]! << 16;
  return new Float32Array(words.buffer);
}
