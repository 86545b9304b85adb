import * as z from 'zod';
import type { Fault } from '../../base/fault';
import { wellFormed } from '../../base/text/text';
import type { Embedder } from '../model';
import type { Queue } from '../queue';
import type { Line } from './endpoint';
import { Failure, failureInBody } from './failure';

export interface EmbedderOptions {
  readonly name: string;
  readonly queue: Queue;
  readonly explain: (failure: Failure) => Fault;
}

/** Gemini takes at most 100 texts a request, and text-embeddings-inference 32. */
const BATCH_SIZE = 32;

const Embeddings = z.object({
  data: z.array(z.object({ index: z.number().catch(0), embedding: z.array(z.number()).min(1) })),
});

export function createEmbedder({ name, queue, explain }: EmbedderOptions): Embedder {
  async function embedBatch(
    { client, signal }: Line,
    input: readonly string[],
  ): Promise<Float32Array[]> {
    // `client.embeddings` asks for base64 and decodes whatever comes as such, which not all send.
    const body = await client.post('/embeddings', { body: { model: name, input }, signal });
    const data = Embeddings.safeParse(body).data?.data;
    if (!data) throw failureInBody(body);
    if (data.length !== input.length) {
      throw new Failure('refused', `it sent ${data.length} embeddings for ${input.length} texts`);
    }
    return data
      .toSorted((a, b) => a.index - b.index)
      .map(({ embedding }) => Float32Array.from(embedding));
  }

  return {
    name,
    async embed(texts, signal) {
      const vectors: Float32Array[] = [];
      try {
        for (let from = 0; from < texts.length; from += BATCH_SIZE) {
          const batch = texts.slice(from, from + BATCH_SIZE).map(wellFormed);
          vectors.push(...(await queue((line) => embedBatch(line, batch), { signal })));
        }
      } catch (error) {
        throw error instanceof Failure ? explain(error) : error;
      }
      return vectors;
    },
  };
}
