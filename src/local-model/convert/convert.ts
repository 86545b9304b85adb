import { createWriteStream } from 'node:fs';
import { readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { readDescription } from './description';
import { ggufBytes, storedBytes, type Tensor } from './gguf';
import { BLOCK, F32, Q4_0, Q8_0, type Encoding } from './quantize';
import { openSafetensors, type StoredTensor } from './safetensors';

export interface ConvertOptions {
  readonly signal: AbortSignal;
  readonly onProgress: (fraction: number) => void;
}

export const WEIGHTS_FILE = /^model(-\d+-of-\d+)?\.safetensors$/;

const NAMES: Readonly<Record<string, string>> = {
  'model.embed_tokens': 'token_embd',
  'model.norm': 'output_norm',
  lm_head: 'output',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  'self_attn.q_proj': 'attn_q',
  'self_attn.k_proj': 'attn_k',
  'self_attn.v_proj': 'attn_v',
  'self_attn.o_proj': 'attn_output',
  'mlp.gate_proj': 'ffn_gate',
  'mlp.up_proj': 'ffn_up',
  'mlp.down_proj': 'ffn_down',
};

/** A few milliseconds of work, after which the event loop gets its turn. */
const VALUES_AT_ONCE = 1 << 19;

/** Turns a folder of SmolLM2-like safetensors into a quantized GGUF file, which appears whole or not at all. */
export async function convert(
  folder: string,
  target: string,
  { signal, onProgress }: ConvertOptions,
): Promise<void> {
  const { metadata, headSize } = await readDescription(folder);
  const names = (await readdir(folder)).filter((name) => WEIGHTS_FILE.test(name)).sort();
  if (names.length === 0) throw new Error('it has no model.safetensors');

  const partial = `${target}.partial`;
  const files = [];
  try {
    for (const name of names) files.push(await openSafetensors(join(folder, name)));
    const tensors = files
      .flatMap((file) => file.tensors)
      .map((stored) => translate(stored, headSize));
    const total = tensors.reduce((sum, tensor) => sum + storedBytes(tensor), 0);

    async function* counted(): AsyncGenerator<Uint8Array> {
      let written = 0;
      for await (const bytes of ggufBytes(metadata, tensors)) {
        written += bytes.length;
        onProgress(Math.min(1, written / total));
        yield bytes;
      }
    }
    await pipeline(counted, createWriteStream(partial, { flush: true }), { signal });
    await rename(partial, target);
  } finally {
    await Promise.all(files.map((file) => file.close()));
    await rm(partial, { force: true });
  }
}

function translate(stored: StoredTensor, headSize: number): Tensor {
  const [, layer, part = ''] = /^(?:model\.layers\.(\d+)\.)?(.+)\.weight$/.exec(stored.name) ?? [];
  const name = NAMES[part];
  if (!name) throw new Error(`it has a tensor that SmolLM2 lacks, ${stored.name}`);

  const { rows, columns } = stored;
  const isRotated = name === 'attn_q' || name === 'attn_k';
  const step = isRotated ? headSize : Math.ceil(VALUES_AT_ONCE / columns);
  return {
    name: layer ? `blk.${layer}.${name}.weight` : `${name}.weight`,
    rows,
    columns,
    encoding: encodingOf(name, stored),
    async *values() {
      for (let from = 0; from < rows; from += step) {
        const values = await stored.readRows(from, Math.min(step, rows - from));
        yield isRotated ? interleaveHalves(values, columns) : values;
      }
    },
  };
}

function encodingOf(name: string, { rows, columns }: StoredTensor): Encoding {
  if (rows === 1 || columns % BLOCK !== 0) return F32;
  // Every token is chosen through these, so they get the finer steps.
  return name === 'token_embd' || name === 'output' ? Q8_0 : Q4_0;
}

/** Transformers rotates each row of a head with its twin in the other half; llama.cpp, with its neighbour. */
function interleaveHalves(head: Float32Array, columns: number): Float32Array {
  const rows = head.length / columns;
  const result = new Float32Array(head.length);
  for (let row = 0; row < rows; row++) {
    const source = ((row % 2) * rows) / 2 + (row >> 1);
    result.set(head.subarray(source * columns, (source + 1) * columns), row * columns);
  }
  return result;
}
