import { randomInt, timingSafeEqual } from 'node:crypto';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import pLimit from 'p-limit';
import * as z from 'zod';
import { messageOf } from '../../base/fault';
import { createGenerator, type Generation } from './generate';
import type { Llama } from './llama';
import { proofread } from './proofread';
import { GUESSED, SEEDS } from './sample';
import { createEncoder } from './template';

const ChatRequest = z.object({
  messages: z
    .array(z.object({ role: z.enum(['system', 'user', 'assistant']), content: z.string() }))
    .min(1),
  max_tokens: z.number().int().positive(),
  temperature: z.number().nonnegative().default(0),
  seed: z.number().int().optional(),
  stop: z.array(z.string().min(1)).default([]),
  /** Our own addition: a reply to read in place of writing one. */
  draft: z.string().optional(),
});

/** The streaming chat route of the OpenAI protocol. A last message by the assistant is continued. */
export function createChatServer(llama: Llama, token: string): Server {
  const encode = createEncoder(llama.model);
  const generate = createGenerator(llama);
  const inTurn = pLimit(1);

  async function chat(
    request: z.infer<typeof ChatRequest>,
    response: ServerResponse,
    signal: AbortSignal,
  ): Promise<void> {
    const last = request.messages.at(-1);
    const start = last?.role === 'assistant' ? last.content : undefined;
    const trimmed = start?.trimEnd() ?? '';
    const prompt = encode(
      start === undefined ? request.messages : request.messages.slice(0, -1),
      trimmed,
    );
    const draft = llama.model.tokenize(request.draft ?? '', false);
    const inputTokens = prompt.length + draft.length;
    const room = llama.window - inputTokens - 1 - GUESSED;
    if (room < 1) {
      const message = `request (${inputTokens} tokens) exceeds the available context size (${llama.window} tokens)`;
      return refuse(response, 400, message);
    }

    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const generation: Generation = {
      prompt,
      owed: start?.slice(trimmed.length) ?? '',
      maxTokens: Math.min(request.max_tokens, room),
      temperature: request.temperature,
      // Left to itself the package seeds by the second, and a group's candidates would be alike.
      seed: Math.abs(request.seed ?? randomInt(SEEDS)) % SEEDS,
      stop: request.stop,
      signal,
      onText: (content) => send(response, { choices: [{ index: 0, delta: { content } }] }),
    };
    const { finish, outputTokens, cachedTokens, alternatives } = await inTurn(async () =>
      request.draft === undefined
        ? { ...(await generate(generation)), alternatives: undefined }
        : { ...(await proofread(llama, generation, draft)), finish: 'stop', outputTokens: 0 },
    );

    send(response, {
      choices: [{ index: 0, delta: {}, finish_reason: finish }],
      alternatives,
      usage: {
        prompt_tokens: inputTokens,
        completion_tokens: outputTokens,
        prompt_tokens_details: { cached_tokens: cachedTokens },
      },
    });
    response.end('data: [DONE]\n\n');
  }

  async function route(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!isEqual(incoming.headers.authorization ?? '', `Bearer ${token}`))
      return refuse(response, 401, 'Invalid API Key');
    if (incoming.url !== '/v1/chat/completions') return refuse(response, 404, 'Not found');

    const left = new AbortController();
    response.on('close', () => left.abort());
    const request = ChatRequest.safeParse(await json(incoming).catch(() => undefined));
    if (!request.success) return refuse(response, 400, z.prettifyError(request.error));
    await chat(request.data, response, left.signal);
  }

  return createServer((incoming, response) => {
    route(incoming, response).catch((error: unknown) => {
      if (!response.headersSent) return refuse(response, 500, messageOf(error));
      send(response, { error: { message: messageOf(error) } });
      response.end();
    });
  });
}

function send(response: ServerResponse, chunk: object): void {
  response.write(`data: ${JSON.stringify(chunk)}\n\n`);
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ error: { message } }));
}

function isEqual(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}
