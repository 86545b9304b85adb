import { assign, type Assignment } from '../../core/assignment';
import { bestAttempt } from '../../core/attempt';
import type { Recalled, Situation } from '../../core/episodes/episode';
import { populationOf, type Population } from '../../core/instructions/population';
import type { LessonReport } from '../../core/lesson';
import type { Selection } from '../../core/lessons/selection';
import { describeProblem } from '../../core/library';
import { unifiedDiff } from '../../core/patch';
import type { Secret } from '../../core/practice/answers';
import { redactSecrets } from '../../core/secrets';
import { renderEpisodes, renderForSmallModel } from '../../prompts/episodes';
import type { SolveRequest } from '../api';
import type { Call } from '../call';
import { openMemory, type Memory, type RecallOptions } from '../episodes/memory';
import { chooseLessons, shelfOf } from '../learning/shelf';
import type { Embedder } from '../ports';
import { NO_ADVICE, type Arena } from './candidate';
import type { GroupOptions } from './group';
import { rewritesFunctions } from './rewriting';
import type { Tracker } from './tracker';

/** All that was learned before, as it is shared out among one group. */
export interface Allotment extends Pick<GroupOptions, 'waves' | 'advise'> {
  readonly selection: Selection;
  readonly memory: Memory;
}

const FIRST_WAVE = 2;
const SMALL_EPISODE_TOKENS = 320;
const LONGEST_SIBLING_DIFF = 3000;

export async function guide(
  { ports, host, random, signal }: Call,
  options: {
    readonly arena: Arena;
    readonly request: SolveRequest;
    readonly embedder?: Embedder;
    readonly secret?: Secret;
  },
): Promise<Allotment> {
  const { arena, request, embedder, secret } = options;
  const { config } = arena;
  const onNotice = (text: string): void => host.emit({ type: 'notice', text });

  const library = await ports.store.library();
  for (const problem of library.problems.slice(0, 5)) onNotice(describeProblem(problem));
  const selection = await chooseLessons(shelfOf(library), arena, {
    random,
    reference: secret?.reference,
  });
  const population = config.instructions.enabled
    ? populationOf(library, config.instructions)
    : undefined;

  // A control is a price paid for evidence, so there is none when no evidence is kept.
  const keepsEvidence = request.learn !== false && !request.first && arena.bench.targets.length > 0;
  // Nor in a second wave, which is played only after a failure and would be compared with that.
  const controlShare =
    keepsEvidence && request.candidates !== 'auto' ? config.lessons.controlShare : 0;
  const sizes =
    request.candidates === 'auto'
      ? [FIRST_WAVE, Math.max(0, config.candidates - FIRST_WAVE)]
      : [request.candidates ?? config.candidates];
  const waves = sizes.map((size, wave): Assignment[] =>
    assign({
      size,
      selection,
      population: population && wave > 0 ? withoutTrials(population) : population,
      episodes: config.episodes.enabled,
      controlShare,
      random,
    }),
  );

  const { episodes: store, now } = ports;
  const memory = await openMemory({ store, config: config.episodes, embedder, now, onNotice });
  const recall = recallFor(arena, memory, { secret, signal });
  const advise = adviserWith(arena, recall, [...selection.settled, ...selection.trials]);
  return { waves, advise, selection, memory };
}

type Recall = (
  failures: string,
  given: { readonly lessons: readonly LessonReport[]; readonly alreadyShown: readonly string[] },
) => Promise<Recalled[]>;

export function recallFor(
  arena: Arena,
  memory: Memory,
  options: Pick<RecallOptions, 'secret' | 'order' | 'signal'>,
): Recall {
  const { profile } = arena.model;
  const forRewriter = rewritesFunctions(profile);
  return (failures, { lessons, alreadyShown }) =>
    memory.recall(situationIn(arena, failures), {
      ...options,
      promoted: lessons.flatMap(({ origin }) => origin?.run ?? []),
      alreadyShown,
      forRewriter,
      tokenBudget: profile.small && !forRewriter ? SMALL_EPISODE_TOKENS : undefined,
    });
}

/** Episodes, and a sibling's better step, for the candidates that were assigned them. */
export function adviserWith(
  { model }: Arena,
  recall: Recall,
  chosen: readonly LessonReport[],
): Allotment['advise'] {
  const render = rewritesFunctions(model.profile) ? renderForSmallModel : renderEpisodes;
  return async (tracker, failures, group) => {
    if (!tracker.assignment.episodes) return NO_ADVICE;
    const { lessons, episodes: shown } = tracker.candidate();
    const recalled = await recall(failures, {
      lessons: chosen.filter(({ id }) => lessons.includes(id)),
      alreadyShown: shown.map(({ id }) => id),
    });
    const step = tracker.attempts().length + 1;
    tracker.sawEpisodes(
      recalled.map(({ episode, why }) => ({ id: episode.id, why, attempt: step })),
    );
    return {
      recalled: render(recalled.map(({ episode }) => episode)),
      episodes: recalled.map(({ episode }) => episode.id),
      sibling: betterStep(tracker, group),
    };
  };
}

/** A child on trial has had its one place in the first wave. */
function withoutTrials(population: Population): Population {
  return {
    ...population,
    variants: population.variants.filter(({ status }) => status !== 'trial'),
  };
}

export function situationIn({ brief, bench }: Arena, failure: string): Situation {
  return {
    task: brief.task,
    targets: bench.targets.map(({ id }) => id),
    files: brief.context.files.filter(({ role }) => role === 'source').map(({ path }) => path),
    failure,
  };
}

/** In repair, the diff of a sibling that made honest progress where this candidate made less. */
function betterStep(tracker: Tracker, group: readonly Tracker[]): string | undefined {
  const own = bestAttempt(tracker.attempts());
  const best = bestAttempt(group.flatMap((sibling) => sibling.attempts()));
  if (!own || best?.verdict !== 'partial' || best.reward <= own.reward) return undefined;
  const diff = redactSecrets(unifiedDiff(best.patch));
  return diff.length <= LONGEST_SIBLING_DIFF ? diff : undefined;
}
