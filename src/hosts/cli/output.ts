import { stripVTControlCharacters, styleText } from 'node:util';

export const EXIT = { done: 0, notDone: 1, error: 2, cancelled: 130 } as const;

/** What a command hands back: one value for programs, and the same for people. */
export interface Result {
  readonly json: unknown;
  readonly text: string;
  readonly exitCode?: number;
}

export function printResult(result: Result, { json }: { json?: boolean }): void {
  const text = json ? JSON.stringify(result.json, null, 2) : result.text;
  if (text) process.stdout.write(`${text}\n`);
  process.exitCode = result.exitCode ?? EXIT.done;
}

export function printFailure(
  failure: { kind: string; message: string },
  { json }: { json: boolean },
): void {
  const { kind, message } = failure;
  if (!json) return void process.stderr.write(`${plain(message)}\n`);
  // The keys of a solve that ended in an error, so that one reader serves every command.
  const value = {
    run: null,
    verdict: 'error',
    fault: kind,
    winner: null,
    candidates: [],
    learned: [],
    usage: null,
    message,
  };
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Text from a model, a lesson or a test, with nothing left in it that a terminal would obey. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '');
}

export function oneLine(text: string): string {
  return plain(text).replace(/\s+/g, ' ').trim();
}

type Style = 'bold' | 'dim' | 'green' | 'red' | 'yellow';

/** For standard output; it does nothing in a pipe. */
export function styled(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}
