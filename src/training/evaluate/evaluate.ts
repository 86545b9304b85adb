import { shortHash } from '../../base/hash';
import { integerBelow } from '../../base/random';
import type { Config } from '../../library/config';
import { ORIGINAL } from '../../library/instructions/built-in';
import { leaderOf, populationOf } from '../../library/instructions/population';
import { lessonIndexOf, type LessonIndex } from '../../library/lessons/lesson-index';
import { isInPlay } from '../../library/lessons/selection';
import type { Library } from '../../library/library';
import { NO_USAGE } from '../../models/usage';
import { armsNamed, DEFAULT_ARMS, type Arm } from '../arms';
import { evaluationOf } from '../conclusion';
import { confirmWorkload } from '../estimate';
import type { Evaluation } from '../evaluation';
import { failureLimitOf } from '../failure-limit';
import type { Host, TrainingCall, TrainingPorts } from '../ports';
import { withPreparedTask } from '../prepare-task';
import type { EvaluationRecord } from '../records';
import { unstartedEvaluation } from '../results';
import {
  journalOf,
  noTasks,
  paceOf,
  quietly,
  tasksAskedFor,
  unlessCapped,
  untilSpent,
  withPractice,
  type PracticeRequest,
  type ShardFile,
} from '../resumable';
import { shareOf } from '../schedule';
import { playArms, type ArmsPlay } from './play-arms';

export interface EvaluateRequest extends PracticeRequest {
  /** The first is what the others are compared with. */
  readonly arms?: readonly string[];
}

/** It learns nothing, and resumes for as long as the library is unchanged. */
export async function evaluate(
  ports: TrainingPorts,
  request: EvaluateRequest,
  host: Host,
): Promise<Evaluation & ShardFile> {
  const arms = armsNamed(request.arms ?? DEFAULT_ARMS);

  return withPractice({ ports, request, host }, (call) => measure(call, request, arms));
}

export function measure(
  call: TrainingCall,
  request: PracticeRequest,
  arms: readonly Arm[],
): Promise<Evaluation & ShardFile> {
  const { candidates = call.config.candidates } = request;
  const { goal } = call.config.practice;
  return unlessCapped(call, playSealed(call, request, arms), (facts) =>
    unstartedEvaluation(facts, { candidates, goal }),
  );
}

async function playSealed(
  outer: TrainingCall,
  request: EvaluateRequest,
  arms: readonly Arm[],
): Promise<Evaluation & ShardFile> {
  const { ports, host } = outer;
  const {
    shard,
    candidates = outer.config.candidates,
    repairs = outer.config.practice.repairs,
  } = request;
  const config = { ...outer.config, candidates, repairs };
  const call = { ...quietly(outer), config };
  const { solver: model, embedder } = await outer.connect();

  const all = await tasksAskedFor(outer, request);
  const sealed = all.filter(({ split }) => split === 'sealed');
  if (sealed.length === 0) throw noTasks('sealed', all);
  const tasks = shareOf(sealed, { shard, most: request.tasks });

  // Read once: a solve in the editor meanwhile must not change what is being measured.
  const library = await ports.store.library();
  const [lessonIndex, instructions] = [lessonIndexOf(library), instructionsIn(library, config)];
  const episodes = await ports.episodes.load();
  const names = arms.map(({ name }) => name);
  const lessons = lessonsKey(lessonIndex);
  const begun = await resumed(outer, request, {
    kind: 'evaluation',
    startedAt: ports.now().toISOString(),
    seed: request.seed ?? integerBelow(2 ** 31, outer.random),
    model: model.name,
    candidates,
    repairs,
    shard,
    usage: NO_USAGE,
    lessons,
    subject: subjectOf({ lessonIndex, instructions, model: model.name, arms: names, config }),
    arms: names,
    goal: config.practice.goal,
    tasks: tasks.map(({ id }) => id),
    scores: {},
    missingShards: [],
  });

  const left = tasks.filter(
    ({ id }) => begun.scores[id] !== null && names.some((arm) => !begun.scores[id]?.[arm]),
  );
  const rollouts = left.length * arms.length * candidates;
  await confirmWorkload(call, { tasks: left, model, rollouts, reflections: 0 });

  const journal = journalOf(outer, begun, (record) =>
    host.emit({ type: 'evaluation', evaluation: evaluationOf(record) }),
  );
  const save = (task: string, scores: ArmsPlay['known'] | null): Promise<void> =>
    journal.save({ scores: { ...journal.read().scores, [task]: scores } });
  const [pace, failureLimit] = [paceOf(outer), failureLimitOf(call)];
  await untilSpent(journal, async () => {
    const unplayed: string[] = [];
    const giveUp = async (): Promise<void> => {
      for (const task of unplayed.splice(0)) await save(task, null);
    };
    for (const task of left) {
      const done = tasks.length - left.length + left.indexOf(task);
      pace(`Sealed task ${done + 1} of ${tasks.length}`, done / tasks.length);

      const scores = (): ArmsPlay['known'] => journal.read().scores[task.id] ?? {};
      const onScore: ArmsPlay['onScore'] = (arm, score) =>
        save(task.id, { ...scores(), [arm]: score });
      const play = {
        arms,
        lessonIndex,
        episodes: { ...ports.episodes, load: () => Promise.resolve(episodes) },
        instructions,
        embedder,
        onScore,
        seed: `${begun.seed} ${task.id}`,
      };
      await failureLimit(`Task ${task.id}`, () =>
        withPreparedTask(call, { task, model }, (prepared, secret) =>
          playArms(call, { ...play, prepared, secret, known: scores() }),
        ),
      );
      // A fault may be the endpoint's, so a task is given up only once a later one gets through.
      if (names.some((arm) => !scores()[arm])) unplayed.push(task.id);
      else await giveUp();
    }
    await giveUp();
  });
  return {
    ...evaluationOf(journal.read()),
    ...(shard && { file: ports.practice.fileOf('evaluation', shard) }),
  };
}

export function lessonsKey({ lessons }: LessonIndex): string {
  const inPlay = lessons.filter(isInPlay).map(({ text, paths }) => JSON.stringify([text, paths]));
  return shortHash(inPlay.sort().join());
}

/** All that decides what a candidate is given, but for the episodes, which are each machine's own. */
function subjectOf({
  lessonIndex,
  instructions,
  model,
  arms,
  config,
}: Pick<ArmsPlay, 'lessonIndex' | 'instructions'> & {
  readonly model: string;
  readonly arms: readonly string[];
  readonly config: Config;
}): string {
  const approved = lessonIndex.lessons
    .filter(({ status }) => status === 'approved')
    .map(({ id }) => id);
  const { candidates, repairs, temperature, contextTokens, lessons, episodes } = config;
  const learned = [lessonsKey(lessonIndex), approved.sort(), instructions.leading?.id];
  const settings = [candidates, repairs, temperature, contextTokens, lessons, episodes];
  return shortHash(JSON.stringify([learned, model, arms, settings]));
}

function instructionsIn(library: Library, { instructions }: Config): ArmsPlay['instructions'] {
  if (!instructions.enabled) return { original: null, leading: null };
  return { original: ORIGINAL, leading: leaderOf(populationOf(library, instructions)) };
}

/** The unfinished evaluation of the very same thing, if there is one, with any tasks mined since. */
async function resumed(
  { ports, host }: TrainingCall,
  request: EvaluateRequest,
  fresh: EvaluationRecord,
): Promise<EvaluationRecord> {
  const last = request.restart ? undefined : await ports.practice.read('evaluation', request.shard);
  if (!last || evaluationOf(last).status === 'finished') return fresh;
  const isSame =
    last.subject === fresh.subject &&
    last.tasks.every((task) => fresh.tasks.includes(task)) &&
    last.seed === (request.seed ?? last.seed);
  if (isSame) return { ...last, tasks: fresh.tasks };
  const text =
    'The earlier, unfinished measurement had other lessons, tasks or options, so this one starts over and replaces it.';
  host.emit({ type: 'notice', text });
  return fresh;
}
