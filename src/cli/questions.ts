/** The few things that are asked of a person at a terminal. */
import { mkdir, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import type { Host, TestDraft } from '../engine/api';
import { plain } from './output';
import { cancellation } from './terminal-host';

type Questions = Pick<Host, 'offerTests' | 'reviewTests'>;

export function questionsFor(flags: {
  readonly json?: boolean;
  readonly approveTests?: boolean;
}): Questions {
  if (flags.approveTests) return { reviewTests: ({ files }) => Promise.resolve(files) };
  if (!mayAsk(flags)) return {};
  return {
    offerTests: () => confirm('No failing test can judge this task. Draft tests first?'),
    reviewTests,
  };
}

export function estimateQuestion(flags: {
  readonly json?: boolean;
  readonly yes?: boolean;
}): Pick<Host, 'confirmEstimate'> {
  if (flags.yes || !mayAsk(flags)) return {};
  return {
    async confirmEstimate({ message }) {
      if (!(await confirm(`${message} Go ahead?`))) cancellation.abort();
      return !cancellation.signal.aborted;
    },
  };
}

function mayAsk({ json }: { readonly json?: boolean }): boolean {
  return !json && process.stdin.isTTY && process.stderr.isTTY;
}

/** The drafts stay in their folder afterwards, so that no edit to them can be lost. */
async function reviewTests({
  files,
  failures,
}: TestDraft): Promise<TestDraft['files'] | undefined> {
  const folder = await mkdtemp(join(tmpdir(), 'grpo-tests-'));
  for (const { path, text } of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
    process.stderr.write(plain(`\n${join(folder, path)}\n\n${text}\n`));
  }
  process.stderr.write(
    plain(`${failures}\n\nYou can edit the draft at that path before you answer.\n`),
  );

  if (!(await confirm('Judge the candidates by these tests?'))) return undefined;
  return Promise.all(
    files.map(async ({ path, text }) => ({
      path,
      text: await readFile(join(folder, path), 'utf8').catch(() => text),
    })),
  );
}

async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', () => cancellation.abort());
  const ended = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  try {
    const answer = terminal.question(`${question} [y/N] `, { signal: cancellation.signal });
    return /^y/i.test((await Promise.race([answer, ended])).trim());
  } finally {
    terminal.close();
  }
}
