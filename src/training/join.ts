/** The step after shards: their lessons become one change, and their scores one answer. */
import { firstOfEach } from '../base/collections';
import { Fault } from '../base/fault';
import { prune, tendPopulation } from '../learning/upkeep';
import { lessonId } from '../library/lessons/lesson-file';
import { lessonIndexOf, sizeOf } from '../library/lessons/lesson-index';
import { record } from '../library/record';
import type { Budget } from '../models/meter';
import type { Learned } from '../solve/runs/run';
import { auditOf } from './audit/findings';
import { withProposal } from './audit/proposal';
import { evaluationOf } from './conclusion';
import { failureLimitOf } from './failure-limit';
import { changesIn, isJoined, NOTHING_PENDING, settled, withChange } from './pending';
import type { Host, TrainingCall, TrainingPorts } from './ports';
import type { PracticeRecord, TrainingRecord } from './records';
import type { Results } from './results';
import { withPractice } from './resumable';
import { checkShards, handedIn, joinAudits, joinEvaluations, joinTrainings } from './shards';
import { isFinished, trainingOf } from './steps';
import { dropDuplicates, reconcile } from './train/consolidate';
import { holding } from './train/holding';

export interface JoinRequest {
  /** Files, or folders of them; this checkout's own shards by default. */
  readonly paths: readonly string[];
  readonly budget?: Budget;
}

export interface Joining extends Results {
  readonly learned: readonly Learned[];
}

/** Takes in what shards have learned and measured. */
export function join(ports: TrainingPorts, request: JoinRequest, host: Host): Promise<Joining> {
  return withPractice({ ports, request, host }, async (call) => {
    const records = await ports.practice.collect(request.paths);
    if (records.length === 0) {
      const fix = 'Name the files that `--shard` wrote, or a folder that holds them.';
      throw new Fault('usage', "No shard's results were found.", fix);
    }
    const trainings = checkShards(records.filter((one) => one.kind === 'training'));
    const evaluations = checkShards(records.filter((one) => one.kind === 'evaluation'));
    const evaluation = joinEvaluations(evaluations);
    const audits = checkShards(records.filter((one) => one.kind === 'audit'));
    const audit = joinAudits(audits);

    const learned = trainings.length > 0 ? await takeIn(call, trainings) : [];
    const training = await keepTraining(ports, trainings, learned);
    if (evaluation && !isNewer(await ports.practice.read('evaluation'), evaluations)) {
      await ports.practice.write(evaluation);
    }
    if (audit && !isNewer(await ports.practice.read('audit'), audits)) {
      await ports.practice.write(audit);
    }
    return {
      learned,
      training: training ? trainingOf(training) : null,
      evaluation: evaluation ? evaluationOf(evaluation) : null,
      audit: audit ? await withProposal(ports, auditOf(audit)) : null,
    };
  });
}

/** Shards' files stay where they are, so a join may meet old ones again. */
function isNewer(stored: PracticeRecord | undefined, shards: readonly PracticeRecord[]): boolean {
  return stored !== undefined && shards.every(({ startedAt }) => startedAt < stored.startedAt);
}

/** It adds to an earlier join of these shards, and spares a training that is newer or can resume. */
async function keepTraining(
  ports: TrainingPorts,
  shards: readonly TrainingRecord[],
  learned: readonly Learned[],
): Promise<TrainingRecord | undefined> {
  if (shards.length === 0) return undefined;
  const stored = await ports.practice.read('training');
  const earlier = shards.some(({ startedAt }) => startedAt === stored?.startedAt)
    ? stored
    : undefined;
  const joined = joinTrainings(shards, {
    learned: firstOfEach(
      [...(earlier?.steps.flatMap((step) => step.learned) ?? []), ...learned],
      ({ op, id }) => `${op} ${id}`,
    ),
    librarySize: sizeOf(lessonIndexOf(await ports.store.library())),
  });

  const isSpared = stored && (isNewer(stored, shards) || !isFinished(stored));
  if (joined && !isSpared) await ports.practice.write(joined);
  return joined;
}

async function takeIn(call: TrainingCall, shards: readonly TrainingRecord[]): Promise<Learned[]> {
  const { ports } = call;
  const library = await ports.store.library();
  let pending = shards
    .map(handedIn)
    // What consolidation dropped from a shard must not come back when it is joined again.
    .filter((held) => !isJoined(held, library))
    .map((held) => ({
      addLessons: held.lessons,
      addInstructions: held.instructions,
      events: held.events,
    }))
    .reduce(withChange, NOTHING_PENDING);
  const held = holding(call, { read: () => pending, write: (next) => (pending = next) });

  const stored = new Set(library.lessons.map(({ id }) => id));
  const proposed = pending.lessons.map(lessonId).filter((id) => !stored.has(id));
  const proposals = { proposed, barred: shards.flatMap(({ rolledBack }) => rolledBack) };
  await dropDuplicates(held, proposals);
  if (proposed.length > 0) {
    await failureLimitOf(call)("The model's consolidation", async () =>
      reconcile(held, proposals, (await call.connect()).reflector),
    );
  }

  const { lessons, instructions, events } = settled(library, pending);
  const learned = changesIn(library, { lessons, instructions, events });
  await record(ports, () => ({
    addLessons: lessons,
    addInstructions: instructions,
    events: events.toSorted((a, b) => a.at.localeCompare(b.at)),
    share: events.length > 0,
  }));
  await tendPopulation(call);
  return [...learned, ...(await prune(call))];
}
