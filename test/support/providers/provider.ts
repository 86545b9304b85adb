/**
 * The hosted providers on loopback, answering from a script. They refuse what the real services are
 * documented to refuse, and account for their caches. The model's name picks the provider.
 */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { sendJson, type ScriptedReply } from '../scripted-model';
import { createCache, tokensOf, type Charge } from './cache';
import { chat } from './chat';
import { messages } from './messages';
import { responses } from './responses';
import { Refused, type Accepted, type Turn } from './route';

export const PROVIDERS = {
  OpenAI: { name: 'gpt-6-sol', protocol: 'responses' },
  Anthropic: { name: 'claude-sonnet-5', protocol: 'messages' },
  Gemini: { name: 'gemini-flash-latest', protocol: 'chat' },
  DeepSeek: { name: 'deepseek-flash', protocol: 'chat' },
  OpenRouter: { name: 'anthropic/claude-sonnet-5', protocol: 'chat' },
} as const;

const ROUTES = {
  '/v1/chat/completions': chat,
  '/v1/responses': responses,
  '/v1/messages': messages,
};

/** Long enough for a group's first requests to overlap, as they do at a real service. */
const READING_MS = 60;

export interface Asked extends Pick<Accepted, 'tools' | 'step' | 'results' | 'outputLimit'> {
  route: string;
  /** The whole prompt. */
  text: string;
  charge: Charge;
}

interface Options {
  /** The tokens of unseen thinking before each reply. */
  thinking?: number;
  /** The routes that a gateway in front of it lacks. */
  without?: string[];
}

export async function startProvider(
  script: (asked: Asked) => ScriptedReply | Promise<ScriptedReply>,
  { thinking = 0, without = [] }: Options = {},
) {
  const requests: Asked[] = [];
  const refusals: string[] = [];
  const lookUp = createCache();

  async function answer(route: string, accepted: Accepted, response: ServerResponse) {
    const { charge, commit } = lookUp(accepted.blocks, accepted);
    const text = accepted.blocks.map((block) => block.text).join('\n');
    const asked = { ...accepted, route, text, charge };
    requests.push(asked);

    if (accepted.opening) send(response, accepted.opening);
    const [reply] = await Promise.all([script(asked), sleep(READING_MS)]);
    commit();
    send(response, accepted.events(turnOf(reply, thinking, accepted.outputLimit), charge));
    response.end(route.endsWith('completions') ? 'data: [DONE]\n\n' : '');
  }

  const server = createServer(async (incoming, response) => {
    const { url, headers } = incoming;
    if (!ROUTES[url] || without.includes(url)) return response.writeHead(404).end('Not found');
    try {
      await answer(url, ROUTES[url](await json(incoming), headers), response);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      refusals.push(error.message);
      sendJson(response, error.status, {
        error: { type: 'invalid_request_error', message: error.message },
      });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    refusals,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

function turnOf(reply: ScriptedReply, thinking: number, limit: number): Turn {
  const { text = '', calls } = typeof reply === 'string' ? { text: reply, calls: [] } : reply;
  const outputTokens = thinking + tokensOf(JSON.stringify(reply));
  if (outputTokens > limit) return { text: '', calls: [], outputTokens: limit, cutOff: true };
  const written = calls.map((call) => ({
    id: `call_${randomUUID()}`,
    name: call.name,
    arguments: JSON.stringify(call.arguments),
  }));
  return { text, calls: written, outputTokens, cutOff: false };
}

function send(response: ServerResponse, events: { type?: string }[]) {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of events) {
    const name = event.type ? `event: ${event.type}\n` : '';
    response.write(`${name}data: ${JSON.stringify(event)}\n\n`);
  }
}
