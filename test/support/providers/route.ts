import type { IncomingHttpHeaders } from 'node:http';
import type { Block, Charge } from './cache';

/** The model's reply, before it is put in a protocol's words. */
export interface Turn {
  text: string;
  calls: { id: string; name: string; arguments: string }[];
  outputTokens: number;
  /** Its thinking used up the limit. */
  cutOff: boolean;
}

/** A request that the service has accepted. */
export interface Accepted {
  blocks: Block[];
  scope: unknown;
  lookBack?: number;
  outputLimit: number;
  tools: string[];
  /** How many turns the model has had, and what its calls gave. */
  step: number;
  results: string[];
  /** The events that come before the prompt has been read, and the rest. */
  opening?: object[];
  events(turn: Turn, charge: Charge): object[];
}

/** Throws a `Refused` for a request that the real service would refuse. */
export type Route = (body, headers: IncomingHttpHeaders) => Accepted;

export class Refused extends Error {
  constructor(
    message: string,
    readonly status = 400,
  ) {
    super(message);
  }
}

export function refuseIf(condition: unknown, message: string, status?: number) {
  if (condition) throw new Refused(message, status);
}

export const halves = (text: string) => [text.slice(0, 5), text.slice(5)];
