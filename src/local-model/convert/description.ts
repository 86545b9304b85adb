import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { value, type Value } from './gguf';

/** The small files that say what the weights mean. */
export const DESCRIPTION_FILES = ['config.json', 'tokenizer.json', 'tokenizer_config.json'];

export interface Description {
  readonly metadata: Readonly<Record<string, Value>>;
  readonly headSize: number;
}

const Config = z.object({
  model_type: z.literal('llama'),
  rope_scaling: z.null().optional(),
  hidden_size: z.number(),
  intermediate_size: z.number(),
  max_position_embeddings: z.number(),
  num_attention_heads: z.number(),
  num_hidden_layers: z.number(),
  num_key_value_heads: z.number(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  vocab_size: z.number(),
  bos_token_id: z.number(),
  eos_token_id: z.number(),
});

/** llama.cpp knows ways of splitting text only by name, so we take just the one that we name. */
const Tokenizer = z.object({
  pre_tokenizer: z.object({
    pretokenizers: z.tuple([
      z.object({ type: z.literal('Digits'), individual_digits: z.literal(true) }),
      z.object({ type: z.literal('ByteLevel') }),
    ]),
  }),
  added_tokens: z.array(z.object({ id: z.number(), content: z.string(), special: z.boolean() })),
  model: z.object({
    type: z.literal('BPE'),
    vocab: z.record(z.string(), z.number()),
    merges: z.array(z.union([z.string(), z.array(z.string())])),
  }),
});

const TokenizerConfig = z.object({ chat_template: z.string() });

const TOKEN_TYPE = { normal: 1, control: 3, added: 4, unused: 5 };

export async function readDescription(folder: string): Promise<Description> {
  const config = await readJson(folder, 'config.json', Config);
  const tokenizer = await readJson(folder, 'tokenizer.json', Tokenizer);
  const { chat_template } = await readJson(folder, 'tokenizer_config.json', TokenizerConfig);
  const headSize = config.hidden_size / config.num_attention_heads;

  const tokens = Array.from({ length: config.vocab_size }, (_, id) => `[PAD${id}]`);
  const types = tokens.map(() => TOKEN_TYPE.unused);
  for (const [text, id] of Object.entries(tokenizer.model.vocab)) {
    tokens[id] = text;
    types[id] = TOKEN_TYPE.normal;
  }
  for (const { id, content, special } of tokenizer.added_tokens) {
    tokens[id] = content;
    types[id] = special ? TOKEN_TYPE.control : TOKEN_TYPE.added;
  }
  const merges = tokenizer.model.merges.map((merge) => [merge].flat().join(' '));

  const metadata = {
    'general.architecture': value.text('llama'),
    'general.quantization_version': value.count(2),
    'llama.vocab_size': value.count(config.vocab_size),
    'llama.context_length': value.count(config.max_position_embeddings),
    'llama.embedding_length': value.count(config.hidden_size),
    'llama.feed_forward_length': value.count(config.intermediate_size),
    'llama.block_count': value.count(config.num_hidden_layers),
    'llama.attention.head_count': value.count(config.num_attention_heads),
    'llama.attention.head_count_kv': value.count(config.num_key_value_heads),
    'llama.attention.layer_norm_rms_epsilon': value.real(config.rms_norm_eps),
    'llama.rope.dimension_count': value.count(headSize),
    'llama.rope.freq_base': value.real(config.rope_theta),
    'tokenizer.ggml.model': value.text('gpt2'),
    'tokenizer.ggml.pre': value.text('smollm'),
    'tokenizer.ggml.tokens': value.texts(tokens),
    'tokenizer.ggml.token_type': value.integers(types),
    'tokenizer.ggml.merges': value.texts(merges),
    'tokenizer.ggml.bos_token_id': value.count(config.bos_token_id),
    'tokenizer.ggml.eos_token_id': value.count(config.eos_token_id),
    'tokenizer.ggml.add_bos_token': value.flag(false),
    'tokenizer.chat_template': value.text(chat_template),
  };
  return { metadata, headSize };
}

async function readJson<T>(folder: string, name: string, schema: z.ZodType<T>): Promise<T> {
  const parsed = schema.safeParse(JSON.parse(await readFile(join(folder, name), 'utf8')));
  if (parsed.success) return parsed.data;
  throw new Error(
    `"${parsed.error.issues[0]?.path.join('.')}" in its ${name} is not like SmolLM2's`,
  );
}
