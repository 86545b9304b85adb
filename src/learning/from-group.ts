import { messageOf, remediesOf } from '../base/fault';
import { redactedDiff, type Patch } from '../base/patch';
import { redactSecrets } from '../base/secrets/secrets';
import { clip } from '../base/text/text';
import type { FinishedRun } from '../library/episodes/episode';
import type { NewEvent } from '../library/evidence/evidence';
import { populationOf } from '../library/instructions/population';
import { evolutionAllowance } from '../library/instructions/upkeep';
import { wordingOf } from '../library/lessons/trials';
import { record } from '../library/record';
import { canReflect } from '../models/reflector';
import { totalTokens } from '../models/usage';
import type { Group } from '../solve/candidates/group';
import type { Tracker } from '../solve/candidates/tracker';
import { situationIn } from '../solve/guidance';
import { unseenFiles } from '../solve/result';
import { effortOf, performanceOf } from '../solve/runs/candidate-result';
import type { Learning } from '../solve/runs/run';
import type { ScoredAttempt } from '../solve/scoring/attempt';
import { taskKey } from '../solve/scoring/target-matching';
import type { Played } from '../solve/solve';
import { tampers } from '../testing/test-run';
import { evolveIn } from './evolution/evolve';
import { withRun, type Failure } from './evolution/replay-buffer';
import { shortfallOf } from './evolution/shortfall';
import { findCorrection, learnFromCorrection } from './from-correction';
import type { LearningCall } from './ports';
import { contrastIn, contrastWithCorrection, type Contrast, type Try } from './reflection/contrast';
import { reflect } from './reflection/reflect';
import { trajectoryOf } from './reflection/trajectory';
import { prune, tendPopulation } from './upkeep';

const NOTHING: Learning = { learned: [], diagnosis: null };
const STOPPED = 'Learning was stopped before it had finished; the verdict stands.';

/** All that follows a verdict. Whatever goes wrong here is a notice: the verdict stands. */
export async function learnFromGroup(call: LearningCall, played: Played): Promise<Learning> {
  const { host } = call;
  const whyNot = whyNoReflection(call, played);
  const isEvidence = canTeach(played);
  if (isEvidence || !whyNot) host.emit({ type: 'step', step: 'learning' });

  async function safely<T>(what: string, step: () => Promise<T>): Promise<T | undefined> {
    try {
      return await step();
    } catch (error) {
      const text = `${what} failed; the verdict stands. ${messageOf(error)}`;
      if (!host.signal.aborted) host.emit({ type: 'notice', text, remedies: remediesOf(error) });
      return undefined;
    }
  }

  if (isEvidence) {
    await safely('Recording the evidence', () =>
      recordEvidence(call, played).then(() => tendPopulation(call)),
    );
    await safely('Keeping the episodes', () => keepEpisodes(call, played));
    await safely('Filling the replay buffer', () => fillReplayBuffer(call, played));
  }
  const own = whyNot ? NOTHING : await safely('Reflection', () => reflectOn(call, played));
  const earlier = await safely('Learning from your correction', () => reflectOnLast(call, played));
  const learned = [...(own?.learned ?? []), ...(earlier?.learned ?? [])];

  const { snapshot } = played.prepared.testbed;
  const pruned = learned.length > 0 ? await safely('Pruning', () => prune(call, snapshot)) : [];
  if (isEvidence) await safely('Evolving an instruction', () => evolveIfDue(call, played));
  if (host.signal.aborted) host.emit({ type: 'notice', text: STOPPED });

  return {
    learned: [...learned, ...(pruned ?? [])],
    diagnosis: own?.diagnosis ?? null,
    whyNoLesson:
      learned.length > 0 ? null : (whyNot ?? own?.whyNoLesson ?? 'Reflection did not finish.'),
  };
}

/** All that is kept of a group without asking a model. */
export async function keepGroup(call: LearningCall, played: Played): Promise<void> {
  await recordEvidence(call, played);
  await keepEpisodes(call, played);
  await fillReplayBuffer(call, played);
}

/** Rewards are evidence only when the user's tests really judged the task, and the winner played fair. */
export function canTeach(played: Played): boolean {
  const { verdict, plan, conversation } = played.run;
  const isProven = verdict !== 'unverified' && Boolean(plan?.targets.length);
  return isProven && conversation.length === 0 && !whyUnsound(played);
}

function whyUnsound({ run, group }: Played): string | undefined {
  const winner = run.winner === null ? undefined : run.candidates[run.winner];
  if (run.verdict === 'error') return 'The solve ended in an error.';
  if (run.question !== null) return 'The task was unclear.';
  if (tampers(winner?.withheld ?? [])) return 'The winner tried to change protected files.';
  if (winner?.specialCased) return 'The winner special-cases the tests.';
  if (unseenFiles(group).length > 0) return 'The tests did not load the changed files.';
  return undefined;
}

function whyNoReflection({ config }: LearningCall, played: Played): string | undefined {
  if (!config.lessons.enabled) return 'Lessons are switched off in .grpo/config.json.';
  if (!canReflect(played.models)) return 'No model is chosen beside the agent to write one.';
  const unsound = whyUnsound(played);
  if (unsound || contrastToLearn(played)) return unsound;
  if (played.run.winner === null) return 'No candidate got far enough to compare.';
  return 'Nothing set a better attempt apart from a worse one.';
}

/** A follow-up is set against the patch that it answers. Without a target, a failure proves too little. */
function contrastToLearn({ run, group, prepared }: Played): Contrast | undefined {
  const { earlierPatch = [] } = prepared;
  const winner = run.winner === null ? undefined : group.trackers[run.winner];
  if (winner && earlierPatch.length > 0) {
    return contrastWithCorrection(winner.work().patch, {
      patch: earlierPatch,
      reward: winner.candidate().reward ?? 0,
      objection: `The developer replied: ${redactSecrets(run.task)}`,
      lessons: [],
    });
  }
  const contrast = contrastOf(group);
  return contrast?.kind === 'failure' && !run.plan?.targets.length ? undefined : contrast;
}

function keyOf({ prepared, practice }: Played): string {
  return practice?.key ?? taskKey(prepared.statement.task, prepared.testbed.targets);
}

async function recordEvidence({ ports }: LearningCall, played: Played): Promise<void> {
  const { run, prepared, guidance } = played;
  const { settled, trials } = guidance.selection;
  const group: NewEvent & { id: string } = {
    id: run.run,
    type: 'group',
    task: keyOf(played),
    model: prepared.model.name,
    tokens: totalTokens(run.usage),
    batch: played.practice?.batch,
    wordings: Object.fromEntries(
      [...settled, ...trials].map(({ id, text }) => [id, wordingOf(text)]),
    ),
    trials: trials.map(({ id }) => id),
    candidates: run.candidates.flatMap((candidate) => {
      const { lessons, instruction, control, firstReward, reward } = candidate;
      if (firstReward === null || reward === null) return [];
      const episodes = played.group.trackers[candidate.index]?.assignment.episodes ?? false;
      const given = { lessons: [...lessons], instruction, episodes, control };
      const { cost } = candidate.usage;
      const paid = cost ? { cost: Number(cost.toPrecision(4)) } : {};
      return [{ ...given, ...performanceOf(candidate), ...paid }];
    }),
  };
  await record(ports, () => ({ events: [group] }));
}

function keepEpisodes({ host }: LearningCall, played: Played): Promise<void> {
  return played.guidance.memory.remember(episodesOf(played), host.signal);
}

function episodesOf(played: Played): FinishedRun {
  const { run, prepared, group } = played;
  const stepsOf = (attempts: readonly ScoredAttempt[]): FinishedRun['candidates'][number] => ({
    attempts: attempts
      .filter(({ outcome }) => outcome && outcome.specialCase === undefined)
      .map((attempt, index, tested) => ({
        situation: situationIn(
          prepared,
          tested[index - 1]?.failures ?? prepared.statement.failures,
        ),
        diff: redactedDiff(attempt.patch),
        reward: attempt.reward,
        outcome: attempt.failures,
        shown: attempt.episodes,
      })),
  });
  // In practice the reference stands in, where no candidate found a fix.
  const reference = run.verdict === 'solved' ? [] : (played.practice?.reference ?? []);
  const known = {
    situation: situationIn(prepared, prepared.statement.failures),
    diff: redactedDiff(reference),
    reward: 1,
    outcome: '',
    shown: [],
  };
  return {
    run: run.run,
    task: keyOf(played),
    commit: prepared.testbed.snapshot.commit,
    model: prepared.model.name,
    candidates: group.trackers.map((tracker) => stepsOf(tracker.attempts())),
    reference: reference.length > 0 ? known : undefined,
  };
}

async function fillReplayBuffer({ ports, config }: LearningCall, played: Played): Promise<void> {
  const { run, prepared, group, practice } = played;
  if (!config.instructions.enabled) return;
  const task = {
    key: keyOf(played),
    request: clip(redactSecrets(run.task), 4000),
    snapshot: prepared.testbed.snapshot.id,
    targets: [...(run.plan?.targets ?? [])].slice(0, 50),
    practice: practice?.task,
  };
  const shown = (patch: Patch): string => clip(redactedDiff(patch), 1500);
  const solver = run.verdict === 'solved' ? group.trackers[run.winner ?? -1] : undefined;
  const fix = shown(solver?.work().patch ?? practice?.reference ?? []) || undefined;

  const sent = prepared.statement.context.files.slice(0, 20).map(({ path }) => path);

  const tries = group.trackers.map(tryOf);
  const failures = tries.flatMap((one, index): Failure[] => {
    const [first] = one.attempts;
    const instruction = group.trackers[index]?.assignment.instruction?.id;
    const shortfall = shortfallOf(one, tries);
    if (!first || !shortfall || instruction === undefined) return [];
    return [
      {
        task,
        sent,
        fix,
        instruction,
        diff: shown(first.patch),
        reward: first.reward,
        ...shortfall,
      },
    ];
  });
  await ports.replay.update((buffer) => withRun(buffer, { task, failures }, config.instructions));
}

export function contrastOf({ trackers }: Group): Contrast | undefined {
  return contrastIn(trackers.map(tryOf));
}

export function tryOf(tracker: Tracker): Try {
  const candidate = tracker.candidate();
  return {
    attempts: tracker.attempts(),
    lessons: candidate.lessons,
    effort: effortOf(candidate),
    trajectory: trajectoryOf(candidate, tracker.work().transcript),
  };
}

async function reflectOn(
  { ports, config, random, signal }: LearningCall,
  played: Played,
): Promise<Learning> {
  const { run, prepared, models } = played;
  const contrast = contrastToLearn(played);
  if (!contrast) return NOTHING;
  return reflect(ports, {
    run: run.run,
    taskKey: keyOf(played),
    statement: prepared.statement,
    contrast,
    snapshot: prepared.testbed.snapshot,
    reflector: models.reflector,
    config: config.lessons,
    random,
    signal,
  });
}

/** Apply calls no model, so what the user did with the last result is looked at in the next solve. */
async function reflectOnLast(call: LearningCall, played: Played): Promise<Learning> {
  const { lastApplied, models, run } = played;
  const mayReflect = call.config.lessons.enabled && canReflect(models) && run.verdict !== 'error';
  const correction = mayReflect && lastApplied && (await findCorrection(call, lastApplied));
  return correction ? learnFromCorrection(call, correction, models.reflector) : NOTHING;
}

async function evolveIfDue(call: LearningCall, { models }: Played): Promise<void> {
  const config = call.config.instructions;
  if (!config.enabled || !canReflect(models)) return;
  const library = await call.ports.store.library();
  const allowance = evolutionAllowance(populationOf(library, config), library.evidence, config);
  if (allowance === undefined) return;

  const evolution = await evolveIn(call, { models, allowance });
  if (evolution) call.host.emit({ type: 'notice', text: evolution.message });
}
