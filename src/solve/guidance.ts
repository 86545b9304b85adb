import { describeProblem } from '../base/file-problem';
import { redactedDiff } from '../base/patch';
import type { Secret } from '../library/answers';
import { assign, type Assignment } from '../library/assignment';
import type { Recalled, Situation } from '../library/episodes/episode';
import { openMemory, type Memory, type RecallOptions } from '../library/episodes/memory';
import { needsFailingTest } from '../library/instructions/built-in';
import { populationOf, type Population } from '../library/instructions/population';
import type { LessonReport } from '../library/lessons/lesson';
import { lessonIndexOf } from '../library/lessons/lesson-index';
import type { Selection } from '../library/lessons/selection';
import type { Embedder } from '../models/model';
import type { Call } from './call';
import { NO_ADVICE } from './candidates/candidate';
import type { GroupOptions } from './candidates/group';
import type { PreparedTask } from './candidates/prepared-task';
import { edit } from './candidates/tools/edit';
import { write } from './candidates/tools/write';
import type { Tracker } from './candidates/tracker';
import { chooseLessons } from './choose-lessons';
import { learnsFrom, type SolveRequest } from './request';
import { bestAttempt } from './scoring/attempt';

/** All that was learned before, as it is shared out among one group. */
export interface GroupGuidance extends Pick<GroupOptions, 'waves' | 'advise'> {
  readonly selection: Selection;
  readonly memory: Memory;
}

const EDITING_TOOLS = [edit.name, write.name];
const FIRST_WAVE = 2;
const LONGEST_SIBLING_DIFF = 3000;

export async function guide(
  { ports, host, random, signal }: Call,
  options: {
    readonly prepared: PreparedTask;
    readonly request: SolveRequest;
    readonly embedder?: Embedder;
    readonly secret?: Secret;
  },
): Promise<GroupGuidance> {
  const { prepared, request, embedder, secret } = options;
  const { config } = prepared;
  const onNotice = (text: string): void => host.emit({ type: 'notice', text });

  const library = await ports.store.library();
  for (const problem of library.problems.slice(0, 5)) onNotice(describeProblem(problem));
  const selection = await chooseLessons(lessonIndexOf(library), prepared, {
    random,
    reference: secret?.reference,
  });
  const population = config.instructions.enabled
    ? suitedTo(prepared, populationOf(library, config.instructions))
    : undefined;

  // A control is a price paid for evidence, so there is none when no evidence is kept.
  const keepsEvidence =
    learnsFrom(request) && !request.continues && prepared.testbed.targets.length > 0;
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
  const recall = recallFor(prepared, memory, { secret, signal });
  const advise = adviserWith(prepared, recall, [...selection.settled, ...selection.trials]);
  return { waves, advise, selection, memory };
}

type Recall = (
  failures: string,
  given: {
    readonly lessons: readonly LessonReport[];
    readonly alreadyShown: readonly string[];
    /** The files that the candidate has edited, which say more than those that it was first shown. */
    readonly edited?: readonly string[];
  },
) => Promise<Recalled[]>;

export function recallFor(
  prepared: PreparedTask,
  memory: Memory,
  options: Pick<RecallOptions, 'secret' | 'order' | 'signal'>,
): Recall {
  return (failures, { lessons, alreadyShown, edited = [] }) =>
    memory.recall(
      { ...situationIn(prepared, failures), ...(edited.length > 0 && { files: edited }) },
      {
        ...options,
        promoted: lessons.flatMap(({ origin }) => origin?.run ?? []),
        alreadyShown,
        ...prepared.authoring.recall,
      },
    );
}

/** Episodes, and a sibling's better step, for the candidates that were assigned them. */
export function adviserWith(
  { authoring }: PreparedTask,
  recall: Recall,
  chosen: readonly LessonReport[],
): GroupGuidance['advise'] {
  return async (tracker, failures, group) => {
    if (!tracker.assignment.episodes) return NO_ADVICE;
    const { lessons, episodes: shown, actions } = tracker.candidate();
    const edits = actions.filter(({ tool, failed }) => EDITING_TOOLS.includes(tool) && !failed);
    const recalled = await recall(failures, {
      lessons: chosen.filter(({ id }) => lessons.includes(id)),
      alreadyShown: shown.map(({ id }) => id),
      edited: [...new Set(edits.map(({ subject }) => subject))],
    });
    const step = tracker.attempts().length + 1;
    tracker.sawEpisodes(
      recalled.map(({ episode, why }) => ({ id: episode.id, why, attempt: step })),
    );
    return {
      recalled: authoring.renderEpisodes(recalled.map(({ episode }) => episode)),
      episodes: recalled.map(({ episode }) => episode.id),
      sibling: betterStep(tracker, group),
    };
  };
}

function suitedTo({ statement }: PreparedTask, population: Population): Population {
  if (statement.failures) return population;
  return { ...population, variants: population.variants.filter((one) => !needsFailingTest(one)) };
}

/** A child on trial has had its one place in the first wave. */
function withoutTrials(population: Population): Population {
  return {
    ...population,
    variants: population.variants.filter(({ status }) => status !== 'trial'),
  };
}

export function situationIn({ statement, testbed }: PreparedTask, failure: string): Situation {
  return {
    task: statement.task,
    targets: testbed.replay ? [] : testbed.targets.map(({ id }) => id),
    files: statement.context.files.filter(({ role }) => role === 'source').map(({ path }) => path),
    failure,
  };
}

/** In repair, the diff of a sibling that made honest progress where this candidate made less. */
function betterStep(tracker: Tracker, group: readonly Tracker[]): string | undefined {
  const own = bestAttempt(tracker.attempts());
  const best = bestAttempt(group.flatMap((sibling) => sibling.attempts()));
  if (!own || best?.verdict !== 'partial' || best.reward <= own.reward) return undefined;
  const diff = redactedDiff(best.patch);
  return diff.length <= LONGEST_SIBLING_DIFF ? diff : undefined;
}
