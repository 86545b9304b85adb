import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Fault, type FaultKind } from '../../src/base/fault';
import { withCommands } from '../../src/hosts/terminal-remedies';
import type { Prompt } from '../../src/models/chat';
import { createModels } from '../../src/models/connect';
import type { CompleteOptions } from '../../src/models/model';
import type { ModelSettings } from '../../src/models/settings';
import { sendJson } from '../support/scripted-model';

export interface Seen {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  /** How many requests for the same path came before it. */
  index: number;
  at: number;
}

export type Route = (response: ServerResponse, request: Seen) => unknown;

export const CHAT = '/v1/chat/completions';
export const NEVER = new AbortController().signal;

const opened: { close(): unknown }[] = [];

export function closeLater<T extends { close(): unknown }>(resource: T) {
  opened.push(resource);
  return resource;
}

/** Pass it to `afterEach`. */
export async function closeAll() {
  for (const resource of opened.splice(0).reverse()) await resource.close();
}

/** A server on loopback that has these routes and no others. */
export async function serve(routes: Record<string, Route>) {
  const seen: Seen[] = [];
  const requestsTo = (path: string) => seen.filter(({ url }) => url.split('?')[0] === path);

  const server = createServer(async (incoming, response) => {
    const { method = '', url = '', headers } = incoming;
    const path = url.split('?')[0];
    const body = JSON.parse((await text(incoming)) || '{}');
    const request = { method, url, headers, body, index: requestsTo(path).length, at: Date.now() };
    seen.push(request);
    if (routes[path]) await routes[path](response, request);
    else response.writeHead(404).end('404 page not found');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const { port } = server.address() as AddressInfo;
  const origin = `http://127.0.0.1:${port}`;
  function close() {
    server.closeAllConnections();
    return new Promise((resolve) => server.close(resolve));
  }
  return closeLater({ server, port, origin, baseUrl: `${origin}/v1`, seen, requestsTo, close });
}

export async function connect(settings: ModelSettings, env: NodeJS.ProcessEnv = {}) {
  const notices: string[] = [];
  const models = createModels(
    { name: 'coder', ...settings },
    { cacheFolder: '', bundleFolder: '', env },
  );
  const connection = await models.connect({
    signal: NEVER,
    confirmDownload: () => assert.fail('An endpoint needs no download.'),
    onProgress: () => undefined,
    onNotice: (notice) => notices.push(notice),
  });
  closeLater(connection);

  const ask = (prompt: Partial<Prompt> = {}, options: Partial<CompleteOptions> = {}) =>
    connection.solver.complete(
      { messages: [{ role: 'user', content: 'Fix it.' }], maxTokens: 1000, ...prompt },
      { temperature: 0.5, signal: NEVER, ...options },
    );
  return { ...connection, ask, notices };
}

/** A connection to a new server whose only route is the chat. */
export async function chatWith(
  route: Route,
  settings: ModelSettings = {},
  env: NodeJS.ProcessEnv = {},
) {
  const server = await serve({ [CHAT]: route });
  return {
    ...(await connect({ baseUrl: server.baseUrl, ...settings }, env)),
    chats: () => server.requestsTo(CHAT),
  };
}

export const says = (content: string) => ({ choices: [{ delta: { content } }] });
export const ends = (reason = 'stop') => ({ choices: [{ delta: {}, finish_reason: reason }] });
export const used = (input: number, output: number) => ({
  choices: [],
  usage: { prompt_tokens: input, completion_tokens: output },
});

/** Writes chunks, and leaves the stream open. */
export function emit(response: ServerResponse, ...chunks: object[]) {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const chunk of chunks) response.write(`data: ${JSON.stringify(chunk)}\n\n`);
}

export function stream(response: ServerResponse, ...chunks: object[]) {
  emit(response, ...chunks);
  response.end('data: [DONE]\n\n');
}

export const answer = (response: ServerResponse, content = 'Done.') =>
  stream(response, says(content), ends());

export function refuse(response: ServerResponse, status: number, message: string, code?: string) {
  sendJson(response, status, { error: { message, code } });
}

export function fault(kind: FaultKind, message: RegExp) {
  return (error: unknown) => {
    assert.ok(error instanceof Fault, error as Error);
    assert.match(withCommands(error.message, error.remedies), message);
    assert.equal(error.kind, kind);
    return true;
  };
}
