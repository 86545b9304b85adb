/**
 * A scripted endpoint for other vendors' programs, in the four protocols that they speak. It refuses
 * nothing, and charges every reply the same, so that what a program reports can be checked.
 */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as textOf } from 'node:stream/consumers';
import { sendJson } from '../scripted-model';

export const CHARGE = { input: 1000, cached: 600, output: 50 };

export interface Reply {
  text: string;
  call?: { name: string; arguments: object };
}

export interface Heard {
  hasTools: boolean;
  /** How many results of calls it holds. */
  step: number;
}

/** A number is the status of an error. A promise that never settles leaves the program waiting. */
export type AnyScript = (heard: Heard) => Reply | number | Promise<Reply>;

const { input, cached, output } = CHARGE;

const PROTOCOLS = [
  { route: /\/messages(\?|$)/, result: '"type":"tool_result"', events: messages },
  { route: /\/responses$/, result: '"type":"function_call_output"', events: responses },
  { route: /\/chat\/completions$/, result: '"role":"tool"', events: chat },
  { route: /:(stream)?generateContent/i, result: '"functionResponse":', events: gemini },
];

export async function startForAnyClient(script: AnyScript) {
  let replies = 0;
  const server = createServer(async (incoming, response) => {
    const protocol = PROTOCOLS.find(({ route }) => route.test(incoming.url));
    if (!protocol || incoming.method !== 'POST') return response.writeHead(404).end('Not found');

    const body = JSON.parse(await textOf(incoming));
    const text = JSON.stringify(body);
    const step = text.split(protocol.result).length - 1;
    const reply = await script({ step, hasTools: body.tools?.length > 0 });
    if (typeof reply === 'number') {
      const error = { type: 'authentication_error', code: reply, message: 'Invalid API key.' };
      return sendJson(response, reply, { error });
    }

    replies++;
    const events = protocol.events(reply, body.model);
    if (incoming.url.includes(':generateContent')) return sendJson(response, 200, events[0]);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events) {
      const name = 'type' in event ? `event: ${event.type}\n` : '';
      response.write(`${name}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end(protocol.events === chat ? 'data: [DONE]\n\n' : '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    replies: () => replies,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}

function messages({ text, call }: Reply, model: string) {
  const blocks: object[][] = [
    [
      { type: 'text', text: '' },
      { type: 'text_delta', text },
    ],
  ];
  if (call) {
    blocks.push([
      { type: 'tool_use', id: `toolu_${randomUUID()}`, name: call.name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(call.arguments) },
    ]);
  }
  const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: 1 };
  const id = `msg_${randomUUID()}`;
  return [
    {
      type: 'message_start',
      message: { id, type: 'message', role: 'assistant', model, content: [], usage },
    },
    ...blocks.flatMap(([block, delta], index) => [
      { type: 'content_block_start', index, content_block: block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason: call ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: output },
    },
    { type: 'message_stop' },
  ];
}

function responses({ text, call }: Reply) {
  const id = randomUUID();
  const items: object[] = [
    {
      type: 'message',
      id: `msg_${id}`,
      role: 'assistant',
      content: [{ type: 'output_text', text }],
    },
  ];
  if (call) {
    const written = JSON.stringify(call.arguments);
    items.push({ type: 'function_call', call_id: id, name: call.name, arguments: written });
  }
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cached },
    output_tokens: output,
    total_tokens: input + output,
  };
  return [
    { type: 'response.created', response: { id } },
    ...items.map((item) => ({ type: 'response.output_item.done', item })),
    { type: 'response.completed', response: { id, status: 'completed', output: items, usage } },
  ];
}

function chat({ text, call }: Reply, model: string) {
  const id = randomUUID();
  const written = call && { name: call.name, arguments: JSON.stringify(call.arguments) };
  const tool_calls = call && [{ index: 0, id, type: 'function', function: written }];
  const usage = {
    prompt_tokens: input,
    prompt_tokens_details: { cached_tokens: cached },
    completion_tokens: output,
    total_tokens: input + output,
  };
  return [
    { choices: [{ index: 0, delta: { role: 'assistant', content: text, tool_calls } }] },
    { choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }], usage },
  ].map((chunk) => ({ id, object: 'chat.completion.chunk', created: 0, model, ...chunk }));
}

function gemini({ text, call }: Reply) {
  const parts = [
    { text },
    ...(call ? [{ functionCall: { name: call.name, args: call.arguments } }] : []),
  ];
  const usageMetadata = {
    promptTokenCount: input,
    cachedContentTokenCount: cached,
    candidatesTokenCount: output,
    totalTokenCount: input + output,
  };
  return [
    { candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }], usageMetadata },
  ];
}
