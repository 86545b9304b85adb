import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { inspect } from '../../../../base/disk';
import { parseIfJson } from '../../../../base/json';
import { sum } from '../../../../base/statistics';

/** How one agent is started without a terminal, and how its account of a run is read. */
export interface Preset {
  /** "Claude Code". */
  readonly title: string;
  /** The words between its program and the user's own, each option with its value. */
  options(exchange: Exchange): readonly (readonly string[])[];
  /** What the prompt file is called and holds, where plain text will not do. */
  readonly promptFile?: { readonly name: string; render(prompt: string): string };
  readonly readsInput: boolean;
  readonly env?: Readonly<Record<string, string>>;
  /** Files by which a repository would steer this agent, beside those that no agent is shown. */
  readonly steeredBy?: RegExp;
  readonly reports: { readonly tokens: boolean; readonly cost: boolean };
  /** Whole sentences, for when the program is missing and for when its login fails. */
  readonly install: string;
  readonly login: string;
  listen(exchange: Exchange): Listener;
}

/** Absolute paths outside the working copy, the same for the agent and for us. */
export interface Exchange {
  readonly promptFile: string;
  readonly folder: string;
}

export interface Listener {
  /** Takes a line of output. */
  hear(line: string): readonly Heard[];
  /** It has begun to wait for a person, who will never come. */
  isStuck?(): boolean;
  account(): Account;
}

/** What any agent's output comes down to. `reply` tells one reply of its model from the next. */
export type Heard =
  | { readonly kind: 'line'; readonly text: string }
  /** A piece of what its model says. Pieces are joined as they are. */
  | { readonly kind: 'words'; readonly text: string; readonly reply?: string }
  | {
      readonly kind: 'call';
      readonly id: string;
      readonly tool: string;
      readonly input: unknown;
      readonly reply?: string;
    }
  | {
      readonly kind: 'result';
      readonly id: string;
      readonly output: string;
      readonly failed: boolean;
    };

/** Those that are read from the cache and written to it are among the input's. */
export interface Tokens {
  readonly input: number;
  readonly output: number;
  readonly cached: number;
  readonly cacheWritten: number;
}

export interface Account {
  /** Its model replied at least once, so the login and the endpoint work. */
  readonly answered: boolean;
  /** The error of the login, the endpoint or the agent itself that ended the run. */
  readonly failure?: string;
  /** What is missing is estimated. */
  readonly tokens?: Partial<Tokens>;
  /** The tokens are rounded, or the agent's own guess. */
  readonly approximate?: boolean;
  /** In US dollars. */
  readonly cost?: number;
  readonly model?: string;
  /** From an agent whose output does not show them. */
  readonly steps?: number;
  readonly summary?: string;
}

/** For any other command, of which nothing is known but its output and exit code. */
export const AS_WRITTEN: Preset = {
  title: 'The agent',
  options: () => [],
  readsInput: true,
  reports: { tokens: false, cost: false },
  install: 'Install it, or give its full path.',
  login: 'Run it once in a terminal and log in, or set its key in your environment.',
  listen: () => ({ hear: asLine, account: () => ({ answered: false }) }),
};

export function asLine(text: string): Heard[] {
  return [{ kind: 'line', text }];
}

/** For an agent that prints one JSON event a line. Events that the schema lacks are not shown. */
export function hearingEvents<Event>(
  schema: z.ZodType<Event>,
  hear: (event: Event) => readonly Heard[],
): Listener['hear'] {
  return (line) => {
    const json = line.startsWith('{') ? parseIfJson(line) : undefined;
    if (json === undefined) return asLine(line);
    const parsed = schema.safeParse(json);
    return parsed.success ? hear(parsed.data) : [];
  };
}

const LARGEST_REPORT = 64 * 1024 ** 2;

/** For an agent that leaves its account in a file. */
export function readReport<Report>(schema: z.ZodType<Report>, file: string): Report | undefined {
  const stats = inspect(file);
  const text = stats?.isFile() && stats.size < LARGEST_REPORT ? readFileSync(file, 'utf8') : '';
  return schema.safeParse(parseIfJson(text)).data;
}

/** Agents leave out a count that is zero. */
export const tokenCount = z.number().nonnegative().catch(0);

/** `undefined` for none. */
export function totalOf(parts: readonly Partial<Tokens>[]): Tokens | undefined {
  if (parts.length === 0) return undefined;
  const total = (key: keyof Tokens): number => sum(parts.map((part) => part[key] ?? 0));
  return {
    input: total('input'),
    output: total('output'),
    cached: total('cached'),
    cacheWritten: total('cacheWritten'),
  };
}
