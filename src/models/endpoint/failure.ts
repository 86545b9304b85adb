import { APIConnectionTimeoutError, APIError } from 'openai';
import * as z from 'zod';
import { codeOf, Fault } from '../../base/fault';
import { parseIfJson } from '../../base/json';
import { startOf } from '../../base/text/text';
import { describeCause, rootCause } from './network';
import {
  NEEDS_RESPONSES,
  NO_CREDIT,
  NO_TOOLS,
  PROMPT_TOO_LONG,
  REFUSALS,
  says,
  UNKNOWN_MODEL,
  WRONG_KEY,
} from './quirks';

export type FailureKind =
  | 'unreachable'
  | 'certificate'
  | 'stalled'
  /** The connection or the reply broke off. */
  | 'dropped'
  /** A rate limit, or an error of the server's. */
  | 'busy'
  | 'key'
  | 'credit'
  | 'too-long'
  | 'unknown-model'
  | 'no-route'
  | 'no-tools'
  | 'needs-responses'
  | 'refused';

/** One request that failed. It becomes a `Fault` once nothing more can be tried. */
export class Failure extends Error {
  override readonly name = 'Failure';

  constructor(
    readonly kind: FailureKind,
    message: string,
    /** How long the endpoint asked us to wait. */
    readonly waitMs?: number,
  ) {
    super(message);
  }
}

const CERTIFICATE_ERROR = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/;
const BROKEN_CONNECTION = /^(ECONNRESET|EPIPE|ETIMEDOUT|EAI_AGAIN|UND_ERR_(SOCKET|RES_)|HPE_)/;

/** Reads what a request threw. An error that is not the request's fault is thrown on. */
export function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof APIConnectionTimeoutError) {
    return new Failure('unreachable', 'the connection timed out');
  }
  if (error instanceof APIError && error.error)
    return failureInBody({ error: error.error as unknown });
  if (error instanceof SyntaxError) return new Failure('dropped', 'the reply is not valid JSON');

  const cause = rootCause(error);
  if (cause instanceof Fault) throw cause;
  if (cause === error && !codeOf(error)) throw error;

  const code = codeOf(cause) ?? '';
  if (CERTIFICATE_ERROR.test(code)) return new Failure('certificate', describeCause(error));
  return new Failure(
    BROKEN_CONNECTION.test(code) ? 'dropped' : 'unreachable',
    describeCause(error),
  );
}

export function failureOfStatus(status: number, body: unknown, headers?: Headers): Failure {
  const { message, labels } = readError(body);
  const location = headers?.get('location');
  const said = location ? `redirected to ${location}` : shortened(message);
  // OpenRouter refuses in this way while the requests under way might use up the credit.
  const isPassing = status === 402 && headers?.has('retry-after');
  return new Failure(
    isPassing ? 'busy' : kindOf(status, `${message} ${labels}`),
    said ? `HTTP ${status}: ${said}` : `HTTP ${status}`,
    waitAskedFor(`${message} ${labels}`, headers),
  );
}

/** An error that came inside HTTP 200. Unless it says otherwise, the server is having trouble. */
export function failureInBody(body: unknown): Failure {
  const { message, labels, status = 500 } = readError(body);
  const text = `${message} ${labels}`;
  return new Failure(kindOf(status, text), shortened(message), waitAskedFor(text));
}

function shortened(message: string): string {
  return startOf(message, 400);
}

function kindOf(status: number, text: string): FailureKind {
  if (status === 402 || says(NO_CREDIT, text)) return 'credit';
  if (status === 413 || says(PROMPT_TOO_LONG, text)) return 'too-long';
  if (status === 401 || says(WRONG_KEY, text)) return 'key';
  if (says(NEEDS_RESPONSES, text)) return 'needs-responses';
  if (says(NO_TOOLS, text)) return 'no-tools';
  if (says(UNKNOWN_MODEL, text)) return 'unknown-model';
  // llama.cpp gives HTTP 500 for what a chat template refuses.
  if (REFUSALS.user_after_tool.pattern.test(text)) return 'refused';
  if (status === 408 || status === 429 || status >= 500) return 'busy';
  if (status < 400 || status === 404 || status === 405) return 'no-route';
  return 'refused';
}

const ErrorBody = z.object({
  error: z.unknown().optional(),
  message: z.string().optional().catch(undefined),
  code: z.unknown().optional(),
  type: z.unknown().optional(),
  /** Gemini's wait, and the code of Anthropic's spending limit. */
  details: z.unknown().optional(),
  /** OpenRouter keeps the provider's own error here. */
  metadata: z.object({ raw: z.unknown().optional() }).optional().catch(undefined),
});

/** Servers nest their error, wrap it in an array, or send plain text or a page of HTML. */
function readError(body: unknown): { message: string; labels: string; status?: number } {
  if (Array.isArray(body)) return readError(body[0]);
  const { error, message, code, type, details, metadata } = ErrorBody.safeParse(body).data ?? {};
  if (error && (typeof error === 'object' || !message)) return readError(error);

  const text = message ?? (typeof body === 'string' ? body : (JSON.stringify(body) ?? ''));
  const plain = text.trimStart().startsWith('<') ? text.replace(/<[^>]*>/g, ' ') : text;
  const status = Number(code);
  const raw = metadata?.raw;
  const inner = raw ? readError((typeof raw === 'string' && parseIfJson(raw)) || raw) : undefined;
  const said = inner ? `${plain}: ${inner.message}` : plain;
  return {
    message: said.replace(/[\s\p{Cc}]+/gu, ' ').trim(),
    labels: [code, type, JSON.stringify(details), inner?.labels]
      .filter((label) => typeof label === 'string')
      .join(' '),
    status: status >= 400 && status < 600 ? status : undefined,
  };
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

function waitAskedFor(message: string, headers?: Headers): number | undefined {
  const milliseconds = Number(headers?.get('retry-after-ms'));
  if (milliseconds > 0) return milliseconds;

  const after = headers?.get('retry-after');
  if (after) {
    const wait = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
    if (!Number.isNaN(wait)) return Math.max(0, wait);
  }

  // "Please try again in 1h12m3.5s.", "Please retry after 20 seconds.", "retryDelay":"58s"
  const span =
    /(?:(?:try again|retry) (?:in|after) |"retryDelay":")((?:[\d.]+ ?(?:ms|[hms]))+)/i.exec(
      message,
    )?.[1];
  if (!span) return undefined;
  return [...span.matchAll(/([\d.]+) ?(ms|[hms])/g)].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0),
    0,
  );
}
