/** One task, played with the whole file, with none, and with random halves of it. */
import { unifiedDiff } from '../../base/patch';
import { seededRandom } from '../../base/random';
import { copiesLineOf } from '../../library/answers';
import type { Assignment } from '../../library/assignment';
import { ORIGINAL } from '../../library/instructions/built-in';
import type { Model } from '../../models/model';
import { totalTokens } from '../../models/usage';
import { createJudge } from '../../solve/scoring/judge';
import { playWhole } from '../../solve/unattended';
import type { TrainingCall } from '../ports';
import type { AuditRollout } from '../records';
import type { Stage } from '../tasks/task';
import { drawRules, type Draw } from './design';
import { prepareWithRules } from './exposure';
import { exercisedIn, namesHeld, namesIn } from './names';
import type { Passage } from './passages';
import type { Subject } from './subject';

interface TaskPlay {
  readonly subject: Subject;
  /** The rules' names that the repository holds today. */
  readonly names: ReadonlySet<string>;
  readonly stage: Stage;
  readonly request: string;
  readonly model: Model;
  readonly seed: string;
  /** The rollouts that were played before an interruption. */
  readonly known: readonly AuditRollout[];
  readonly onRollout: (rollout: AuditRollout) => Promise<void>;
}

export async function playTask(call: TrainingCall, play: TaskPlay): Promise<void> {
  const { subject, stage, request: task, model, seed, known } = play;
  const { testbed, reference } = stage;
  const { candidates: rollouts, instructions } = call.config;
  const assignment: Assignment = {
    lessons: [],
    instruction: instructions.enabled ? ORIGINAL : null,
    episodes: false,
    control: false,
  };
  const passages = await fairPassages(play);
  const judge = createJudge(testbed);

  async function playOne({ place, arm, rules }: Draw): Promise<void> {
    const prepared = await prepareWithRules(call, { subject, rules, testbed, task, model });
    const { trackers } = await playWhole(
      call,
      { ...prepared, judge },
      { assignments: [assignment], random: seededRandom(`${seed} ${place}`) },
    );
    for (const tracker of trackers) {
      const { firstReward, steps, usage, actions, diff } = tracker.candidate();
      const work = [task, unifiedDiff(reference), diff, ...actions.map((one) => one.subject)];
      await play.onRollout({
        place,
        arm,
        rules,
        passed: firstReward === 1,
        steps,
        // For such an agent we count only its prompt and last words, which say nothing of its work.
        tokens: model.agent?.reports.tokens === false ? 0 : totalTokens(usage),
        cost: usage.cost,
        exercised: exercisedIn(work.join('\n'), passages).map(({ id }) => id),
      });
    }
  }

  const ids = passages.map(({ id }) => id);
  const left = drawRules(ids, { rollouts, random: seededRandom(seed) }).filter(
    ({ place }) => !known.some((rollout) => rollout.place === place),
  );
  // One rollout's fault must not throw away the others, which are paid for.
  const endings = await Promise.allSettled(left.map(playOne));
  for (const ending of endings) if (ending.status === 'rejected') throw ending.reason;
}

/**
 * The file is today's, and the task may be old. A rule that quotes the answer would seem to help,
 * and one that names code from after the task would give it away or mislead.
 */
async function fairPassages({ subject, names, stage }: TaskPlay): Promise<Passage[]> {
  const held = await namesHeld(subject.passages, stage.testbed.snapshot);
  const isFromLater = (name: string): boolean => names.has(name) && !held.has(name);
  return subject.passages.filter(
    (passage) =>
      !copiesLineOf(stage.reference, passage.source) && !namesIn(passage).some(isFromLater),
  );
}
