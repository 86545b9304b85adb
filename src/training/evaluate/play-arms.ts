/** One sealed task, played in every arm. Nothing here writes to any store. */
import { firstOfEach } from '../../base/collections';
import { seededRandom, shuffled } from '../../base/random';
import { sum } from '../../base/statistics';
import type { Secret } from '../../library/answers';
import type { Assignment } from '../../library/assignment';
import type { EpisodeStore } from '../../library/episodes/episode-store';
import { openMemory } from '../../library/episodes/memory';
import type { Instruction } from '../../library/instructions/instruction';
import type { LessonIndex } from '../../library/lessons/lesson-index';
import type { Embedder } from '../../models/model';
import { addUsage, NO_USAGE, totalTokens } from '../../models/usage';
import type { PreparedTask } from '../../solve/candidates/prepared-task';
import { chooseLessons } from '../../solve/choose-lessons';
import { adviserWith, recallFor, type GroupGuidance } from '../../solve/guidance';
import { playWhole } from '../../solve/unattended';
import type { Arm } from '../arms';
import type { TrainingCall } from '../ports';
import type { ArmScore } from '../records';
import { irrelevantFor } from './irrelevant';

export interface ArmsPlay {
  readonly prepared: PreparedTask;
  readonly secret: Secret;
  readonly arms: readonly Arm[];
  readonly lessonIndex: LessonIndex;
  readonly episodes: EpisodeStore;
  readonly instructions: Record<'original' | 'leading', Instruction | null>;
  readonly embedder?: Embedder;
  /** Every arm draws the same numbers from it, so that luck falls alike where the model allows. */
  readonly seed: string;
  /** The arms that were played before an interruption. */
  readonly known: Readonly<Record<string, ArmScore>>;
  readonly onScore: (arm: string, score: ArmScore) => Promise<void>;
}

interface Side {
  readonly arm: Arm;
  readonly assignment: Assignment;
  readonly advise: GroupGuidance['advise'];
  /** The same for arms whose candidates would be told the same. */
  readonly given: string;
}

export async function playArms(call: TrainingCall, options: ArmsPlay): Promise<void> {
  const { ports, config, signal, host } = call;
  const { prepared, secret, lessonIndex, instructions, embedder, seed } = options;
  const chosen = await chooseLessons(lessonIndex, prepared, {
    ...secret,
    random: seededRandom(seed),
  });
  const learned = [...chosen.settled, ...chosen.trials];
  const lessons = { learned, irrelevant: irrelevantFor(learned) };

  async function setUp(arm: Arm): Promise<Side> {
    const memory = await openMemory({
      store: options.episodes,
      config: { ...config.episodes, perPrompt: arm.k ?? config.episodes.perPrompt },
      embedder,
      now: ports.now,
      onNotice: (text) => host.emit({ type: 'notice', text }),
    });
    const recall = recallFor(prepared, memory, { secret, order: arm.episodes, signal });
    const recalled = arm.episodes
      ? await recall(prepared.statement.failures, { lessons: learned, alreadyShown: [] })
      : [];
    const assignment: Assignment = {
      lessons: arm.lessons ? lessons[arm.lessons] : [],
      instruction: arm.evolved ? instructions.leading : instructions.original,
      episodes: arm.episodes !== undefined && config.episodes.enabled,
      control: false,
    };
    const inRepair = config.repairs > 0 && assignment.episodes && [arm.episodes, arm.k];
    const things = [
      ...assignment.lessons,
      assignment.instruction,
      ...recalled.map(({ episode }) => episode),
    ];
    const given = JSON.stringify([things.map((thing) => thing?.id), inRepair]);

    return { arm, assignment, given, advise: adviserWith(prepared, recall, learned) };
  }

  async function play({ arm, assignment, advise }: Side): Promise<ArmScore> {
    const { trackers } = await playWhole(call, prepared, {
      assignments: Array.from({ length: config.candidates }, () => assignment),
      advise,
      random: seededRandom(seed),
    });
    const candidates = trackers.map((tracker) => tracker.candidate());
    const usage = candidates.map((candidate) => candidate.usage).reduce(addUsage, NO_USAGE);
    return {
      passed: candidates.filter(({ firstReward }) => firstReward === 1).length,
      chosen: candidates.some(({ reward }) => reward === 1),
      tokens: totalTokens(usage),
      steps: sum(candidates.map(({ steps }) => steps)),
      cost: usage.cost ?? undefined,
      playedBy: arm.name,
    };
  }

  const sides: Side[] = [];
  for (const arm of options.arms) sides.push(await setUp(arm));

  // Arms that would be given the same share their candidates: more samples would only add noise.
  const distinct = firstOfEach(sides, ({ given }) => given);
  // The first to play pays for filling the provider's cache, so no arm may always be first.
  for (const side of shuffled(distinct, seededRandom(`${seed} order`))) {
    const score = options.known[side.arm.name] ?? (await play(side));
    for (const { arm } of sides.filter(({ given }) => given === side.given)) {
      await options.onScore(arm.name, options.known[arm.name] ?? score);
    }
  }
}
