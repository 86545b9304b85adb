import { Stream } from 'openai/streaming';
import { parseIfJson } from '../../base/json';
import type { Line } from './endpoint';
import { Failure } from './failure';

/** Posts a request, and yields each event of its reply. A reply that is not streamed is one event. */
export async function* eventsOf(
  line: Line,
  route: string,
  body: object,
): AsyncGenerator<unknown, void> {
  const response = await line.client.post(route, { body, signal: line.signal }).asResponse();
  for await (const event of await parse(response, line)) {
    line.heard();
    yield event;
  }
}

/** Servers answer in the form they like, whichever was asked for, and not all of them label it. */
async function parse(response: Response, { client }: Line): Promise<Stream<unknown> | unknown[]> {
  const stream = (source: Response): Stream<unknown> =>
    Stream.fromSSEResponse(source, new AbortController(), client);
  if (response.headers.get('content-type')?.includes('event-stream')) return stream(response);

  const text = await response.text();
  const whole = parseIfJson(text);
  if (whole !== undefined) return [whole];
  if (/^data:/m.test(text)) return stream(new Response(text));
  if (text.trimStart().startsWith('<')) throw new Failure('no-route', 'it sent a web page');
  return [];
}
