/** Finds what the user's tests cannot: it puts objections on the finalists, for `select` to go by. */
import { Fault } from '../base/fault';
import type { Model } from '../models/model';
import { canReflect } from '../models/reflector';
import type { Call } from './call';
import type { PreparedTask } from './candidates/prepared-task';
import type { Tracker } from './candidates/tracker';
import { bestAttempt } from './scoring/attempt';
import { crossTester, objectionsTo, type CrossTest } from './selection/cross-tests';
import { review } from './selection/review';
import { finalistsAmong, keyOf, select, type Finalist } from './selection/select';
import { roomForFailures } from './statement';

export interface Examiner {
  /** Runs the finalists' new tests on one another. */
  readonly crossTest: (trackers: readonly Tracker[]) => Promise<void>;
  /** Has a model compare those that the tests and checks have left. */
  readonly review: (trackers: readonly Tracker[]) => Promise<void>;
  readonly crossTests: () => readonly CrossTest[];
}

export function createExaminer(
  { host, signal }: Pick<Call, 'host' | 'signal'>,
  options: {
    readonly prepared: Pick<PreparedTask, 'testbed' | 'statement' | 'model'>;
    readonly reviewer: Model;
  },
): Examiner {
  const { prepared, reviewer } = options;
  const { testbed, statement, model } = prepared;
  const run = crossTester({ testbed, task: statement.task, signal });
  const room = roomForFailures(model.profile);
  let crossTests: readonly CrossTest[] = [];

  /** A step that fails changes nothing: the candidates have been paid for, and one still wins. */
  async function unlessFaulty(what: string, step: () => Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      if (host.signal.aborted) return;
      if (!(error instanceof Fault)) throw error;
      host.emit({ type: 'notice', text: `The winner was chosen without ${what}. ${error.reason}` });
    }
  }

  return {
    crossTests: () => crossTests,

    crossTest: (trackers) =>
      unlessFaulty("the candidates' tests of one another", async () => {
        const finalists = finalistsOf(trackers);
        crossTests = await run(finalists);
        for (const finalist of finalists) {
          const objections = objectionsTo(finalist, { finalists, crossTests, room });
          trackers[finalist.index]?.object('rival-tests', objections);
        }
      }),

    review: (trackers) =>
      unlessFaulty('a review', async () => {
        const { left } = select(finalistsOf(trackers), { before: 'review' });
        const canReview = canReflect({ reflector: reviewer }) && !reviewer.profile.small;
        if (!canReview || new Set(left.map(keyOf)).size < 2) return;

        host.emit({ type: 'step', step: 'review' });
        const found = await review(left, { statement, model: reviewer, signal });
        for (const finalist of left) {
          const objection = found.get(keyOf(finalist));
          if (objection) trackers[finalist.index]?.object('review', [objection]);
        }
      }),
  };
}

function finalistsOf(trackers: readonly Tracker[]): Finalist[] {
  return finalistsAmong(trackers.map((tracker) => bestAttempt(tracker.attempts())));
}
