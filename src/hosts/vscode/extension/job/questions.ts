/** The questions that a job puts in the sidebar, and waits on. */
import pLimit from 'p-limit';
import type { Confirm } from '../../protocol/confirmation';
import type { JobQuestion } from '../../protocol/sidebar';
import type { DraftToReview, TestDraft } from '../../protocol/values';
import type { App } from '../app';
import type { Replies } from '../folders';
import { problemOf } from '../problems';
import type { CallOptions } from '../server';
import { showDrafts, type Drafts } from './drafted-tests';

export interface Questions {
  readonly answers: CallOptions['answers'];
  /** A dialog would open while the user types elsewhere, and take a key for their answer. */
  readonly confirm: Confirm;
  readonly replies: () => Replies;
  /** Tidies up after the questions, once the job has got past them or has ended. */
  readonly close: () => Promise<void>;
}

export function createQuestions(app: App, show: (question: JobQuestion | null) => void): Questions {
  let replies: Replies = {};
  /** The sidebar has room for one question, and suites that open side by side may each have one. */
  const inTurn = pLimit(1);
  /** The drafts in the editor, and the version of them that is safe to remove. */
  let review: { drafts: Drafts; expendable: TestDraft['files'] } | undefined;

  function ask<Answer>(
    question: JobQuestion,
    handles: (settle: (answer: Answer) => void) => Replies,
  ): Promise<Answer> {
    const put = (resolve: (answer: Answer) => void): void => {
      replies = handles((answer) => {
        replies = {};
        show(null);
        resolve(answer);
      });
      show(question);
    };
    return inTurn(() => new Promise(put));
  }

  async function close(): Promise<void> {
    const last = review;
    review = undefined;
    await last?.drafts.closeIfStill(last.expendable).catch((error) => problemOf(error, app.log));
  }

  async function reviewTests(draft: DraftToReview): Promise<TestDraft['files'] | null> {
    const { files, failures, objection } = draft;
    const drafts = await showDrafts(app, draft);
    review = { drafts, expendable: files };

    const paths = files.map(({ path }) => path);
    const approved = await ask<TestDraft['files'] | null>(
      { kind: 'draft', paths, failures, objection },
      (settle) => ({
        openDraft: drafts.open,
        approveDraft: async () => settle(await drafts.save()),
        declineDraft: () => settle(null),
      }),
    );
    // The engine keeps what is approved. It forgets what is declined, an edit that it sent back too.
    review = { drafts, expendable: approved ?? (objection === null ? files : []) };
    return approved;
  }

  return {
    answers: {
      chooseTargets: (choice) =>
        ask({ kind: 'targets', choice }, (settle) => ({ chooseTargets: settle })),
      offerTests: () => ask({ kind: 'offer' }, (settle) => ({ answerOffer: settle })),
      reviewTests,
      // To decline is to cancel the job.
      confirmEstimate: (estimate) =>
        ask({ kind: 'estimate', estimate }, (settle) => ({ acceptEstimate: () => settle(true) })),
    },
    confirm: (confirmation) =>
      ask({ kind: 'confirm', confirmation }, (settle) => ({ confirm: settle })),
    replies: () => replies,
    close,
  };
}
