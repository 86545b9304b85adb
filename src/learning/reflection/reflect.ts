import { symbolsIn } from '../../base/text/identifiers';
import { startOf } from '../../base/text/text';
import type { NewEvent } from '../../library/evidence/evidence';
import { WORKFLOW, type Lesson } from '../../library/lessons/lesson';
import { lessonId } from '../../library/lessons/lesson-file';
import { lessonIndexOf } from '../../library/lessons/lesson-index';
import type { Library } from '../../library/library';
import { record } from '../../library/record';
import { queryOf } from '../../solve/choose-lessons';
import type { Learning } from '../../solve/runs/run';
import type { LearningPorts } from '../ports';
import { groundingOf, objectionTo } from './grounding';
import { revise, type Operation, type Revision } from './operations';
import type { ReflectionRequest } from './reflector';
import { knownTo, whyNotSpecific, type Known } from './specificity';

const MOST_RELATED = 20;

/** The evidence's format knows fewer kinds. */
const RECORDED_AS = {
  group: 'group',
  selection: 'group',
  effort: 'group',
  tie: 'fix',
  repair: 'repair',
  fix: 'fix',
  correction: 'fix',
  failure: 'failure',
} as const;

/** Asks what separated better from worse, and makes the changes that pass the rules. */
export async function reflect(ports: LearningPorts, request: ReflectionRequest): Promise<Learning> {
  const { statement, contrast, snapshot } = request;
  const library = await ports.store.library();
  const { lessons, search } = lessonIndexOf(library);

  const given = new Set(contrast.versions.flatMap((version) => version.lessons));
  const relevance = search(queryOf(statement));
  const closeness = ({ id, domain }: Lesson): number =>
    given.has(id) ? 2 : (relevance.get(id) ?? 0) + Number(domain === WORKFLOW);
  const related = lessons
    .filter((lesson) => closeness(lesson) > 0 || lessons.length <= MOST_RELATED)
    .sort((a, b) => closeness(b) - closeness(a))
    .slice(0, MOST_RELATED);

  const reflector = await ports
    .reflectingFor(request.reflector)
    .open(request, { lessons, related });
  const { names } = reflector;
  const grounding = groundingOf(statement, {
    contrast,
    names,
    reference: request.reference?.patch,
  });
  const seen = [
    ...(statement.testCommands?.all ?? []),
    ...contrast.versions.flatMap(({ trajectory = '', failures }) => [trajectory, failures]),
  ].join('\n');
  const knownFor = (operations: readonly Operation[]): Promise<Known> => {
    const texts = operations.flatMap((one) => (one.op === 'delete' ? [] : one.draft.text));
    return knownTo(texts, { snapshot, seen });
  };

  // With no success to go by, one new lesson is the most that the evidence can bear.
  const isFailure = contrast.kind === 'failure';
  const config = isFailure ? { ...request.config, maxOperations: 1 } : request.config;
  const revisionOf = (operations: readonly Operation[], current: Library, known: Known): Revision =>
    revise(isFailure ? operations.filter(({ op }) => op === 'add') : operations, {
      lessons: lessonIndexOf(current).lessons,
      shown: related.map(({ id }) => id),
      config,
      files: snapshot.files,
      objection: (text) =>
        objectionTo(text, grounding) ??
        (names.length > 0 ? undefined : whyNotSpecific(text, known)),
    });

  let reflection = await reflector.ask([]);
  let operations = reflection?.operations ?? [];
  let known = await knownFor(operations);
  const first = revisionOf(operations, library, known);
  const objections = first.refused.filter(({ mendable }) => mendable).map(({ why }) => why);
  if (!reflection) objections.push('Your reply held no complete JSON object with "operations".');
  if (first.learned.length < config.maxOperations && objections.length > 0) {
    const second = await reflector.ask(objections);
    reflection = second && { ...second, diagnosis: reflection?.diagnosis ?? second.diagnosis };
    operations = [...(first.learned.length > 0 ? operations : []), ...(second?.operations ?? [])];
    known = await knownFor(operations);
  }

  let learned: Learning['learned'] = [];
  let refusal: string | undefined;
  if (operations.length > 0) {
    // Decided again under the lock: another writer may have learned the same thing meanwhile.
    await record(ports, (current) => {
      const revision = revisionOf(operations, current, known);
      learned = revision.learned;
      refusal = revision.refused[0]?.why;
      return {
        addLessons: revision.add,
        events: eventsFor(revision, request, known.symbols),
        share: learned.some(({ op }) => op === 'delete'),
      };
    });
  }
  const diagnosis = startOf(reflection?.diagnosis ?? '', 600) || null;
  const whyNoLesson = learned.length > 0 ? null : whyNone(reflection !== undefined, refusal);
  return { learned, diagnosis, whyNoLesson };
}

function whyNone(wasRead: boolean, refusal: string | undefined): string {
  if (!wasRead) return "The reflector's reply could not be read.";
  if (refusal) return `The reflector's proposal did not pass the rules. ${startOf(refusal, 300)}`;
  return 'The reflector found nothing that would help with other tasks.';
}

function eventsFor(
  revision: Revision,
  request: ReflectionRequest,
  present: ReadonlySet<string>,
): NewEvent[] {
  return [
    ...revision.add.map((lesson): NewEvent => ({
      type: 'lesson-learned',
      lesson: lessonId(lesson),
      run: request.run,
      task: request.taskKey,
      model: request.reflector.name,
      commit: request.snapshot.commit,
      contrast: RECORDED_AS[request.contrast.kind],
      symbols: symbolsIn(lesson.text).filter((symbol) => present.has(symbol)),
    })),
    ...revision.retire.map((retirement): NewEvent => ({ type: 'lesson-retired', ...retirement })),
  ];
}
