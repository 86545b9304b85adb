/** The few things that are asked of a person at a terminal. */
import { mkdir, mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { unifiedDiff } from '../../base/patch';
import type { DraftToReview, TestDraft } from '../../solve/host';
import { asPatch, unfitDraft } from '../../solve/runs/drafted-tests';
import { grantingFlags } from '../../testing/access/access';
import type { Grantor } from '../../testing/access/grants';
import type { Host } from '../../training/ports';
import { plain } from './output';
import { cancellation } from './terminal-host';

type Questions = Pick<Host, 'offerTests' | 'reviewTests'>;

export function questionsFor(flags: {
  readonly json?: boolean;
  readonly approveTests?: boolean;
}): Questions {
  if (flags.approveTests) return { reviewTests: approveUnseen };
  if (!mayAsk(flags)) return {};
  return {
    offerTests: () => confirm('No failing test can judge this task. Draft tests first?'),
    reviewTests: createReviewer(),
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

export function terminalGrantor(host: Host, flags: { readonly json?: boolean }): Grantor {
  const tell = (text: string): void => host.emit({ type: 'notice', text });
  return {
    async ask({ detail, question }) {
      if (!mayAsk(flags)) return null;
      tell(`\n${detail}`);
      return yesOrNo(question);
    },
    tell,
    howToGrant: (access) =>
      `To grant that, run "grpo access grant", or pass ${grantingFlags(access)}`,
  };
}

export function mayAsk({ json }: { readonly json?: boolean }): boolean {
  return !json && process.stdin.isTTY && process.stderr.isTTY;
}

function approveUnseen({ files, objection }: DraftToReview): Promise<TestDraft['files']> {
  return objection === null ? Promise.resolve(files) : Promise.reject(unfitDraft(objection));
}

/** The drafts are written once and stay in their folder, so that no edit to them can be lost. */
function createReviewer(): Host['reviewTests'] {
  let written: Promise<string> | undefined;

  return async ({ files, failures, objection }) => {
    const folder = await (written ??= writeDrafts(files));
    const lines = [
      ...files.map((file) => {
        const shown = file.before === undefined ? file.text : unifiedDiff(asPatch([file]));
        return `\n${join(folder, file.path)}\n\n${shown}`;
      }),
      failures,
      objection === null
        ? '\nYou can edit the draft at that path before you answer.'
        : `\nThese tests cannot judge the task yet. ${objection}\nMend them at that path before you answer.`,
    ];
    process.stderr.write(plain(`${lines.join('\n')}\n`));

    if (!(await confirm('Judge the candidates by these tests?'))) return undefined;
    return Promise.all(
      files.map(async ({ path, text }) => ({
        path,
        text: await readFile(join(folder, path), 'utf8').catch(() => text),
      })),
    );
  };
}

async function writeDrafts(files: TestDraft['files']): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'grpo-tests-'));
  for (const { path, text } of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
  return folder;
}

async function confirm(question: string): Promise<boolean> {
  return (await yesOrNo(question)) ?? false;
}

/** `null` if the input ends unanswered. */
async function yesOrNo(question: string): Promise<boolean | null> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', () => cancellation.abort());
  const ended = new Promise<null>((resolve) => terminal.once('close', () => resolve(null)));
  try {
    const answer = terminal.question(`${question} [y/N] `, { signal: cancellation.signal });
    const typed = await Promise.race([answer, ended]);
    return typed === null ? null : /^y/i.test(typed.trim());
  } finally {
    terminal.close();
  }
}
