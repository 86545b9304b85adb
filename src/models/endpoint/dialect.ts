import { REASONING_TOKENS } from '../reasoning';
import type { Failure } from './failure';
import type { ProtocolName } from './protocols/all';
import { OUTPUT_LIMIT, REFUSALS, type Refusal } from './quirks';

/** What we have found out about the requests that one model takes. */
export interface Dialect {
  protocol: ProtocolName;
  /** The user named the protocol, or another has been tried. */
  isSettled: boolean;
  /** The protocol to go back to, if the endpoint does not serve the one that it told us to use. */
  before?: ProtocolName;
  /** Why the model takes no tools. */
  noTools?: string;
  readonly refused: Set<Refusal>;
  /** It may think before it answers, and its thinking counts against the output limit. */
  reasons: boolean;
  outputLimit: number;
}

/** What one request held that an endpoint might refuse. */
export interface Sent {
  readonly protocol: ProtocolName;
  readonly parts: ReadonlySet<Refusal>;
  readonly hasTools: boolean;
  readonly outputTokens: number;
}

/** `room` is what the prompt leaves of the window. */
export function outputTokensFor(maxTokens: number, room: number, dialect: Dialect): number {
  const thinks = dialect.reasons && !dialect.refused.has('reasoning_room');
  const forReasoning = thinks ? Math.max(0, Math.min(REASONING_TOKENS, room - maxTokens)) : 0;
  return Math.min(maxTokens + forReasoning, dialect.outputLimit);
}

/** Learns from the failure of a request, and tells whether the next one will differ. */
export function adapt(dialect: Dialect, sent: Sent, { kind, message }: Failure): boolean {
  if (kind === 'needs-responses' && !dialect.isSettled) {
    dialect.before = dialect.protocol;
    dialect.protocol = 'responses';
    dialect.isSettled = true;
  }
  if (kind === 'no-route') dialect.protocol = dialect.before ?? dialect.protocol;
  if (dialect.protocol !== sent.protocol) return true;
  if (
    sent.hasTools &&
    (kind === 'no-tools' || (kind === 'needs-responses' && /tools/.test(message)))
  ) {
    dialect.noTools = message;
    return true;
  }
  if (kind !== 'refused') return false;

  const limits = OUTPUT_LIMIT.map(({ pattern }) => Number(pattern.exec(message)?.[1]));
  const limit = limits.find((tokens) => tokens > 0);
  if (limit) {
    dialect.outputLimit = Math.min(limit, dialect.outputLimit);
    return limit < sent.outputTokens;
  }

  const parts = Object.keys(REFUSALS) as Refusal[];
  const named = parts.find((part) => sent.parts.has(part) && REFUSALS[part].pattern.test(message));
  if (!named) return false;

  dialect.refused.add(named);
  // Only reasoning models insist on the newer name, and an Azure deployment's name may not tell.
  if (named === 'max_tokens') dialect.reasons = true;
  return true;
}
