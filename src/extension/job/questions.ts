/** The questions that a job puts in the sidebar, and waits on. */
import type { JobQuestion } from '../../protocol/sidebar';
import type { TestDraft } from '../../protocol/values';
import type { App } from '../app';
import { confirmDownload } from '../model/download';
import { problemOf } from '../problems';
import type { CallOptions } from '../server';
import { writeDrafts, type Drafts } from './drafted-tests';

/** What the user can answer now. A handle is there only while its question is. */
export interface Replies {
  readonly chooseTargets?: (targets: readonly string[]) => void;
  readonly answerOffer?: (accepted: boolean) => void;
  readonly openDraft?: (path: string) => Promise<void>;
  readonly approveDraft?: () => Promise<void>;
  readonly declineDraft?: () => void;
  readonly acceptEstimate?: () => void;
}

export interface Questions {
  readonly answers: CallOptions['answers'];
  readonly replies: () => Replies;
  /** Tidies up after a question that the job's end left open. */
  readonly close: () => Promise<void>;
}

export function createQuestions(app: App, show: (question: JobQuestion | null) => void): Questions {
  let replies: Replies = {};
  let drafts: Drafts | undefined;

  function ask<Answer>(
    question: JobQuestion,
    handles: (settle: (answer: Answer) => void) => Replies,
  ): Promise<Answer> {
    return new Promise((resolve) => {
      replies = handles((answer) => {
        replies = {};
        show(null);
        resolve(answer);
      });
      show(question);
    });
  }

  async function close(): Promise<void> {
    const open = drafts;
    drafts = undefined;
    await open?.close().catch((error) => problemOf(error, app.log));
  }

  async function reviewTests({ files, failures }: TestDraft): Promise<TestDraft['files'] | null> {
    const { open, read } = (drafts = await writeDrafts(app, files));
    const paths = files.map(({ path }) => path);
    for (const path of paths.toReversed()) await open(path);

    const approved = await ask<TestDraft['files'] | null>(
      { kind: 'draft', paths, failures },
      (settle) => ({
        openDraft: open,
        approveDraft: async () => settle(await read()),
        declineDraft: () => settle(null),
      }),
    );
    await close();
    return approved;
  }

  return {
    answers: {
      confirmDownload,
      chooseTargets: (choice) =>
        ask({ kind: 'targets', choice }, (settle) => ({ chooseTargets: settle })),
      offerTests: () => ask({ kind: 'offer' }, (settle) => ({ answerOffer: settle })),
      reviewTests,
      // To decline is to cancel the job.
      confirmEstimate: (estimate) =>
        ask({ kind: 'estimate', estimate }, (settle) => ({ acceptEstimate: () => settle(true) })),
    },
    replies: () => replies,
    close,
  };
}
