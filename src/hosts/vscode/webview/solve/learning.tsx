import type { VNode } from 'preact';
import type { Learned, Learning, LessonReport } from '../../protocol/values';
import { Icon } from '../controls';
import { startDraft, useLessonDrafts } from '../lessons/draft';
import { awaitsDecision } from '../lessons/filter';
import { Decision, LessonToolbar } from '../lessons/lesson-actions';
import { LessonForm } from '../lessons/lesson-form';
import { Remarks, StatusTag } from '../lessons/lesson-summary';
import { Prose } from '../prose';
import { Row, Rows } from '../rows';

export const OPERATIONS: Record<Learned['op'], string> = {
  add: 'New lesson',
  modify: 'Reworded lesson',
  merge: 'Merged lessons',
  delete: 'Retired lesson',
  propose: 'Proposed change',
};

interface LearningProps {
  learning: Learning;
  /** The lessons as they are now, which may have been approved or edited since. */
  library: readonly LessonReport[];
  folder: string;
}

export function LearningSummary({ learning, ...rest }: LearningProps): VNode {
  const { learned, diagnosis, whyNoLesson } = learning;
  return (
    <>
      {learned.length > 0 && (
        <section aria-label="Learned">
          <h3>Learned</h3>
          <Rows label="Learned">
            {learned.map((change) => (
              <LearnedRow key={`${change.op} ${change.id}`} change={change} {...rest} />
            ))}
          </Rows>
        </section>
      )}
      {whyNoLesson && (
        <p class="muted prose">
          No lesson: <Prose text={whyNoLesson} />
        </p>
      )}
      {diagnosis && (
        <section aria-label="Diagnosis">
          <h3>Diagnosis</h3>
          <p class="prose">
            <Prose text={diagnosis} />
          </p>
        </section>
      )}
    </>
  );
}

function LearnedRow(props: { change: Learned } & Omit<LearningProps, 'learning'>): VNode {
  const { change, library, folder } = props;
  const drafts = useLessonDrafts(folder);
  const lesson = library.find(({ id }) => id === change.id);
  const onEdit = (): void => drafts.open(change.id, startDraft(lesson));

  if (drafts.all.has(change.id)) {
    return (
      <Row>
        <LessonForm id={change.id} lesson={lesson} drafts={drafts} />
      </Row>
    );
  }

  const isOpen = lesson && (lesson.status === 'trial' || awaitsDecision(lesson));
  return (
    <Row>
      <div class="line">
        <Icon name="lightbulb" tone="info" />
        <p class="grow prose">
          <strong>{OPERATIONS[change.op]}:</strong> <Prose text={lesson?.text ?? change.text} />
        </p>
      </div>
      {lesson && <Remarks lesson={lesson} library={library} />}
      {isOpen && <Decision lesson={lesson} onEdit={onEdit} />}
      {lesson && !isOpen && (
        <div class="line centred">
          <StatusTag lesson={lesson} />
          <LessonToolbar lesson={lesson} onEdit={onEdit} />
        </div>
      )}
    </Row>
  );
}
