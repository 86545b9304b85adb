import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { SavedLesson } from '../../protocol/sidebar';
import type { LessonReport, LibraryReport } from '../../protocol/values';
import { count } from '../../protocol/wording';
import { act, showTab, useSaved } from '../bridge';
import { EmptyState, Note } from '../callouts';
import { Button, Disclosure, IconButton, Link } from '../controls';
import { FileProblems } from '../file-problems';
import { Row, Rows } from '../rows';
import { NEW, startDraft, useLessonDrafts } from './draft';
import { awaitsDecision, isNarrowed, matching, NO_FILTER, type Filter } from './filter';
import { FilterBar } from './filter-bar';
import { LessonForm } from './lesson-form';
import { LessonSummary } from './lesson-summary';

const NO_LESSONS =
  'No lessons yet. Solve a task, and what its better candidates did differently is kept here. ' +
  'Or write down a rule of this repository yourself.';

/** Search covers every lesson, but only this many more are drawn at a time. */
const PAGE = 50;

interface LessonsProps {
  report: LibraryReport;
  folder: string;
  editable: boolean;
}

export function LessonsView({ report, folder, editable }: LessonsProps): VNode {
  const { lessons } = report;
  const drafts = useLessonDrafts(folder);
  const [filter, saveFilter] = useSaved(`filter ${folder}`, NO_FILTER);
  // What was just saved stays in sight, though the filter or the paging would hide it.
  const [saved, setSaved] = useState<SavedLesson & { readonly isFirst: boolean }>();
  const setFilter = (next: Filter): void => {
    setSaved(undefined);
    saveFilter(next);
  };
  const isFiltered = isNarrowed(filter) || filter.query.trim() !== '';
  const add = (): void => drafts.open(NEW, startDraft());

  const found = new Set(matching(lessons, filter));
  const isListed = (lesson: LessonReport): boolean =>
    isFiltered ? found.has(lesson) : lesson.status !== 'retired';
  const isEdited = ({ id }: LessonReport): boolean => drafts.all.has(id);
  const isJustSaved = ({ id, status }: LessonReport): boolean =>
    id === saved?.id && (isFiltered || status !== 'retired');
  const isKept = (lesson: LessonReport): boolean => isEdited(lesson) || isJustSaved(lesson);
  const isFirst = ({ id }: LessonReport): number => Number(id === saved?.id && saved.isFirst);
  const listed = lessons
    .filter((lesson) => isListed(lesson) || isKept(lesson))
    .sort((a, b) => isFirst(b) - isFirst(a) || byUrgency(a, b));
  const folded = isFiltered ? [] : lessons.filter((one) => !isListed(one) && !isKept(one));
  const unfiled = [...drafts.all.keys()].filter((id) => !lessons.some((one) => one.id === id));

  const row = (id: string, lesson?: LessonReport): VNode => (
    <Row key={id}>
      <LessonForm
        id={id}
        lesson={lesson}
        drafts={drafts}
        onSaved={(result) => setSaved({ ...result, isFirst: !lesson })}
      />
      {lesson && !isEdited(lesson) && (
        <LessonSummary
          lesson={lesson}
          library={lessons}
          onEdit={editable ? () => drafts.open(id, startDraft(lesson)) : undefined}
        />
      )}
      {lesson && saved?.id === id && !isEdited(lesson) && (
        <SavedNote known={saved.known} isFilteredOut={isFiltered && !found.has(lesson)} />
      )}
    </Row>
  );
  const paging = { row, isKept };

  return (
    <>
      <FileProblems problems={report.problems} />
      {lessons.length === 0 && unfiled.length === 0 && (
        <EmptyState text={NO_LESSONS}>
          {editable && <Button onClick={() => showTab('solve')}>Solve a Task</Button>}
          {editable && (
            <Button secondary onClick={add}>
              Add Lesson
            </Button>
          )}
          {editable && (
            <Button secondary onClick={() => act('seedFromHistory')}>
              Find Lessons in History
            </Button>
          )}
        </EmptyState>
      )}
      {lessons.length > 0 && <FilterBar lessons={lessons} filter={filter} onChange={setFilter} />}
      <section class="stack tight">
        {lessons.length > 0 && (
          <div class="line centred">
            <h3 class="grow" aria-live="polite">
              {isFiltered
                ? `${found.size} of ${count(lessons.length, 'lesson')}`
                : count(lessons.filter(isListed).length, 'lesson')}
            </h3>
            {isFiltered && <Link onClick={() => setFilter(NO_FILTER)}>Clear Filters</Link>}
            {editable && <IconButton icon="add" label="Add Lesson" onClick={add} />}
          </div>
        )}
        <Paged label="Lessons" first={unfiled.map((id) => row(id))} lessons={listed} {...paging} />
        {isFiltered && found.size === 0 && lessons.length > 0 && (
          <EmptyState text="No lesson matches. Try fewer words, or clear the filters." />
        )}
      </section>
      {folded.length > 0 && (
        <Disclosure name="retired" flush summary={`Retired (${folded.length})`}>
          <Paged label="Retired lessons" lessons={folded} {...paging} />
        </Disclosure>
      )}
    </>
  );
}

function SavedNote(props: { known: boolean; isFilteredOut: boolean }): VNode | null {
  const { known, isFilteredOut } = props;
  if (!known && !isFilteredOut) return null;
  const outcome = known ? 'The library has this lesson already. Nothing was changed.' : 'Saved.';
  return (
    <div role="status">
      <Note tone="info">
        {outcome}
        {isFilteredOut && ' It does not match your search or filters.'}
      </Note>
    </div>
  );
}

interface PagedProps {
  label: string;
  first?: readonly VNode[];
  lessons: readonly LessonReport[];
  row: (id: string, lesson: LessonReport) => VNode;
  /** Shown however far down it is. */
  isKept: (lesson: LessonReport) => boolean;
}

function Paged({ label, first = [], lessons, row, isKept }: PagedProps): VNode {
  const [length, setLength] = useState(PAGE);
  const shown = lessons.filter((lesson, index) => index < length || isKept(lesson));
  const rest = lessons.length - shown.length;
  return (
    <>
      <Rows label={label}>{[...first, ...shown.map((lesson) => row(lesson.id, lesson))]}</Rows>
      {rest > 0 && (
        <Button secondary onClick={() => setLength(length + PAGE)}>
          {`Show More (${rest} left)`}
        </Button>
      )}
    </>
  );
}

/** Proposals first and the retired last. The rest keep their places when they are approved. */
function byUrgency(a: LessonReport, b: LessonReport): number {
  const rank = (lesson: LessonReport): number =>
    Number(lesson.status === 'retired') - Number(awaitsDecision(lesson));
  return rank(a) - rank(b);
}
