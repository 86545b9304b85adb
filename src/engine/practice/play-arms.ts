/** One sealed task, played in every arm. Nothing here writes to any store. */
import type { Assignment } from '../../core/assignment';
import type { Instruction } from '../../core/instruction';
import type { Secret } from '../../core/practice/answers';
import type { Arm } from '../../core/practice/arms';
import { irrelevantFor } from '../../core/practice/irrelevant';
import type { ArmScore } from '../../core/practice/records';
import { seededRandom } from '../../core/random';
import { sum } from '../../core/statistics';
import { totalTokens } from '../../core/usage';
import type { Call } from '../call';
import { openMemory } from '../episodes/memory';
import type { EpisodeStore } from '../episodes/port';
import { chooseLessons, type Shelf } from '../learning/shelf';
import type { Embedder } from '../ports';
import type { Arena } from '../solve/candidate';
import { adviserWith, recallFor } from '../solve/guidance';
import { playWhole } from './arena';

export interface ArmsPlay {
  readonly arena: Arena;
  readonly secret: Secret;
  readonly arms: readonly Arm[];
  readonly shelf: Shelf;
  readonly episodes: EpisodeStore;
  readonly instructions: Record<'original' | 'leading', Instruction | null>;
  readonly embedder?: Embedder;
  /** Every arm draws the same numbers from it, so that luck falls alike where the model allows. */
  readonly seed: string;
  /** The arms that were played before an interruption. */
  readonly known: Readonly<Record<string, ArmScore>>;
  readonly onScore: (arm: string, score: ArmScore) => Promise<void>;
}

export async function playArms(call: Call, options: ArmsPlay): Promise<void> {
  const { ports, config, signal, host } = call;
  const { arena, secret, shelf, instructions, embedder, seed } = options;
  const chosen = await chooseLessons(shelf, arena, { ...secret, random: seededRandom(seed) });
  const learned = [...chosen.settled, ...chosen.trials];
  const lessons = { learned, irrelevant: irrelevantFor(learned) };

  // Arms that would be given the same share their candidates: more samples would only add noise.
  const played = new Map<string, ArmScore>();
  for (const arm of options.arms) {
    const memory = await openMemory({
      store: options.episodes,
      config: { ...config.episodes, perPrompt: arm.k ?? config.episodes.perPrompt },
      embedder,
      now: ports.now,
      onNotice: (text) => host.emit({ type: 'notice', text }),
    });
    const recall = recallFor(arena, memory, { secret, order: arm.episodes, signal });
    const recalled = arm.episodes
      ? await recall(arena.brief.failures, { lessons: learned, alreadyShown: [] })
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

    const play = async (): Promise<ArmScore> => {
      const { trackers } = await playWhole(call, arena, {
        assignments: Array.from({ length: config.candidates }, () => assignment),
        advise: adviserWith(arena, recall, learned),
        random: seededRandom(seed),
      });
      const candidates = trackers.map((tracker) => tracker.candidate());
      return {
        passed: candidates.filter(({ firstReward }) => firstReward === 1).length,
        chosen: candidates.some(({ reward }) => reward === 1),
        tokens: sum(candidates.map(({ usage }) => totalTokens(usage))),
        playedBy: arm.name,
      };
    };
    const score = options.known[arm.name] ?? played.get(given) ?? (await play());
    played.set(given, score);
    await options.onScore(arm.name, score);
  }
}
