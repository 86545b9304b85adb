import type { ZodType } from 'zod';
import { parseIfJson } from '../../../../base/json';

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
  /** Takes a line of output, and returns what the transcript should show for it. */
  hear(line: string): string | undefined;
  /** It has begun to wait for a person, who will never come. */
  isStuck?(): boolean;
  account(): Account;
}

export interface Account {
  /** Its model replied at least once, so the login and the endpoint work. */
  readonly answered: boolean;
  /** The error of the login, the endpoint or the agent itself that ended the run. */
  readonly failure?: string;
  readonly tokens?: { readonly input: number; readonly output: number };
  /** The tokens are rounded, or the agent's own guess. */
  readonly approximate?: boolean;
  /** In US dollars. */
  readonly cost?: number;
}

/** For any other command, of which nothing is known but its output and exit code. */
export const AS_WRITTEN: Preset = {
  title: 'The agent',
  options: () => [],
  readsInput: true,
  reports: { tokens: false, cost: false },
  install: 'Install it, or give its full path.',
  login: 'Run it once in a terminal and log in, or set its key in your environment.',
  listen: () => ({ hear: (line) => line, account: () => ({ answered: false }) }),
};

/** For an agent that prints one JSON event a line. Events that the schema lacks are not shown. */
export function hearingEvents<Event>(
  schema: ZodType<Event>,
  hear: (event: Event) => string | undefined,
): Listener['hear'] {
  return (line) => {
    const json = line.startsWith('{') ? parseIfJson(line) : undefined;
    if (json === undefined) return line;
    const parsed = schema.safeParse(json);
    return parsed.success ? hear(parsed.data) : undefined;
  };
}
