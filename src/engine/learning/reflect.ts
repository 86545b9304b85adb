import type { NewEvent } from '../../core/evidence';
import { symbolsIn } from '../../core/identifiers';
import { lessonId } from '../../core/lesson-file';
import { groundOf, objectionTo } from '../../core/lessons/grounding';
import { revise, type Operation, type Revision } from '../../core/lessons/operations';
import type { Library } from '../../core/library';
import { startOf } from '../../core/text';
import type { Learning } from '../api';
import type { Ports } from '../ports';
import { fullReflector } from './full-reflector';
import { symbolsPresent } from './lost-names';
import { queryOf, shelfOf } from './shelf';
import { record } from './record';
import { smallReflector } from './small-reflector';
import type { Study } from './study';

const MOST_RELATED = 12;

/** Asks what separated better from worse, and makes the changes that pass the rules. */
export async function reflect(ports: Ports, study: Study): Promise<Learning> {
  const { brief, contrast, snapshot } = study;
  const library = await ports.store.library();
  const { lessons, search } = shelfOf(library);

  const given = new Set(contrast.versions.flatMap((version) => version.lessons));
  const relevance = search(queryOf(brief));
  const closeness = ({ id }: { id: string }): number =>
    given.has(id) ? 2 : (relevance.get(id) ?? 0);
  const related = lessons
    .filter((lesson) => closeness(lesson) > 0 || lessons.length <= MOST_RELATED)
    .sort((a, b) => closeness(b) - closeness(a))
    .slice(0, MOST_RELATED);

  const { small, startsReplies } = study.reflector.profile;
  const reflectorFor = small && startsReplies ? smallReflector : fullReflector;
  const reflector = await reflectorFor(study, { lessons, related });
  const ground = groundOf(brief, { contrast, names: reflector.names });

  // With no success to go by, one new lesson is the most that the evidence can bear.
  const isFailure = contrast.kind === 'failure';
  const revisionOf = (operations: readonly Operation[], current: Library): Revision =>
    revise(isFailure ? operations.filter(({ op }) => op === 'add') : operations, {
      lessons: shelfOf(current).lessons,
      shown: related.map(({ id }) => id),
      config: isFailure ? { ...study.config, maxOperations: 1 } : study.config,
      files: snapshot.files,
      objection: (text) => objectionTo(text, ground),
    });

  let reflection = await reflector.ask([]);
  const first = revisionOf(reflection?.operations ?? [], library);
  const objections = first.refused.filter(({ mendable }) => mendable).map(({ why }) => why);
  if (!reflection) objections.push('Your reply held no complete JSON object with "operations".');
  if (first.learned.length === 0 && objections.length > 0) {
    const second = await reflector.ask(objections);
    reflection = second && { ...second, diagnosis: reflection?.diagnosis ?? second.diagnosis };
  }

  const operations = reflection?.operations ?? [];
  const named = revisionOf(operations, library).add.flatMap(({ text }) => symbolsIn(text));
  const present = await symbolsPresent(named, snapshot);

  let learned: Learning['learned'] = [];
  if (operations.length > 0) {
    // Decided again under the lock: another writer may have learned the same thing meanwhile.
    await record(ports, (current) => {
      const revision = revisionOf(operations, current);
      learned = revision.learned;
      return {
        addLessons: revision.add,
        events: eventsFor(revision, study, present),
        share: learned.some(({ op }) => op === 'delete'),
      };
    });
  }
  return { learned, diagnosis: startOf(reflection?.diagnosis ?? '', 600) || null };
}

function eventsFor(revision: Revision, study: Study, present: ReadonlySet<string>): NewEvent[] {
  return [
    ...revision.add.map((lesson): NewEvent => ({
      type: 'lesson-learned',
      lesson: lessonId(lesson),
      run: study.run,
      task: study.taskKey,
      model: study.reflector.name,
      commit: study.snapshot.commit,
      contrast: study.contrast.kind,
      symbols: symbolsIn(lesson.text).filter((symbol) => present.has(symbol)),
    })),
    ...revision.retire.map((retirement): NewEvent => ({ type: 'lesson-retired', ...retirement })),
  ];
}
