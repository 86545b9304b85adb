import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface ScriptedRequest {
  /** How many chat requests came before it. */
  index: number;
  /** All messages, joined. */
  text: string;
  body: {
    model: string;
    messages: ScriptedMessage[];
    tools?: { function: { name: string } }[];
    [key: string]: unknown;
  };
}

export interface ScriptedMessage {
  role: string;
  content: string;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}

/** A text, or calls of tools. Arguments given as a string are sent as they are. */
export type ScriptedReply =
  string | { text?: string; calls: { name: string; arguments: object | string }[] };

/** Return the reply, or write to `response` yourself and return nothing. */
export type Script = (
  request: ScriptedRequest,
  response: ServerResponse,
) => ScriptedReply | void | Promise<ScriptedReply | void>;

/** An OpenAI-compatible server on loopback that answers from a script. It tests plumbing only. */
export async function startScriptedModel(script: Script, { key }: { key?: string } = {}) {
  const requests: ScriptedRequest[] = [];

  const server = createServer(async (incoming, response) => {
    if (key && incoming.headers.authorization !== `Bearer ${key}`) {
      return sendJson(response, 401, { error: { message: 'Incorrect API key provided.' } });
    }
    if (incoming.url === '/v1/models') {
      return sendJson(response, 200, { object: 'list', data: [{ id: 'scripted' }] });
    }
    if (incoming.url !== '/v1/chat/completions') {
      return sendJson(response, 404, { error: { message: 'Not found.' } });
    }
    const body = (await json(incoming)) as ScriptedRequest['body'];
    const text = body.messages.map((message) => message.content).join('\n\n');
    const request = { index: requests.length, text, body };
    requests.push(request);

    const reply = await script(request, response);
    const tools = [body.tools, ...body.messages.map((message) => message.tool_calls)];
    const prompt = text + tools.map((part) => (part ? JSON.stringify(part) : '')).join('');
    if (reply !== undefined) streamReply(response, reply, { prompt });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

export function sendJson(response: ServerResponse, status: number, body: unknown) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export function streamReply(
  response: ServerResponse,
  reply: ScriptedReply,
  { prompt, finish }: { prompt: string; finish?: string },
) {
  const { text: content = '', calls } =
    typeof reply === 'string' ? { text: reply, calls: [] } : reply;
  const pieces = calls.flatMap((call, index) => {
    const written =
      typeof call.arguments === 'string' ? call.arguments : JSON.stringify(call.arguments);
    return [
      {
        index,
        id: `call_${randomUUID()}`,
        type: 'function',
        function: { name: call.name, arguments: '' },
      },
      { index, function: { arguments: written.slice(0, 5) } },
      { index, function: { arguments: written.slice(5) } },
    ];
  });
  const output = content + pieces.map((piece) => piece.function.arguments).join('');
  const tokens = (text: string) => Math.ceil(text.length / 4);
  const chunks = [
    { choices: [{ index: 0, delta: { role: 'assistant', content } }] },
    ...pieces.map((piece) => ({ choices: [{ index: 0, delta: { tool_calls: [piece] } }] })),
    {
      choices: [
        {
          index: 0,
          delta: {},
          finish_reason: finish ?? (calls.length > 0 ? 'tool_calls' : 'stop'),
        },
      ],
    },
    { choices: [], usage: { prompt_tokens: tokens(prompt), completion_tokens: tokens(output) } },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const chunk of chunks) response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  response.end('data: [DONE]\n\n');
}

/** A reply that edits one file. */
export function block(path: string, search: string, replace: string) {
  const lines = (text: string) => (text ? `${text}\n` : '');
  return `${path}\n<<<<<<< SEARCH\n${lines(search)}=======\n${lines(replace)}>>>>>>> REPLACE\n`;
}
