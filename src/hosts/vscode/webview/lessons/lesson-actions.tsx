import type { VNode } from 'preact';
import type { LessonReport, LessonStatus } from '../../protocol/values';
import { act } from '../bridge';
import { Button, IconButton } from '../controls';
import { Toolbar } from '../rows';
import { awaitsDecision } from './filter';

interface ActionsProps {
  lesson: LessonReport;
  onEdit: () => void;
}

function mark({ id }: LessonReport, status: LessonStatus): () => unknown {
  return () => act('editLesson', { id, edit: { status } });
}

/** It goes back to where it began: the model's lessons on trial, a person's approved. */
function restore(lesson: LessonReport): () => unknown {
  return mark(lesson, lesson.origin ? 'trial' : 'approved');
}

/** The answer to what the model learned or proposes. Approving again overrules a retirement. */
export function Decision({ lesson, onEdit }: ActionsProps): VNode {
  const yes = lesson.status === 'approved' ? 'Keep' : 'Approve';
  return (
    <div class="buttons" role="group" aria-label={lesson.text}>
      <Button onClick={mark(lesson, 'approved')}>{yes}</Button>
      <Button secondary onClick={onEdit}>
        Edit
      </Button>
      <Button secondary onClick={mark(lesson, 'retired')}>
        Retire
      </Button>
    </div>
  );
}

/** Without `onEdit`, the lesson can only be opened. */
export function LessonToolbar(props: { lesson: LessonReport; onEdit?: () => void }): VNode {
  const { lesson, onEdit } = props;
  const { id, text, status, file } = lesson;
  return (
    <Toolbar subject={text}>
      {onEdit && !awaitsDecision(lesson) && (
        <>
          {status === 'trial' && (
            <IconButton icon="check" label="Approve" onClick={mark(lesson, 'approved')} />
          )}
          <IconButton icon="edit" label="Edit" onClick={onEdit} />
          {status === 'retired' ? (
            <IconButton icon="discard" label="Restore" onClick={restore(lesson)} />
          ) : (
            <IconButton icon="archive" label="Retire" onClick={mark(lesson, 'retired')} />
          )}
        </>
      )}
      {onEdit && <IconButton icon="trash" label="Delete" onClick={() => act('deleteLesson', id)} />}
      <IconButton icon="go-to-file" label="Open File" onClick={() => act('openFile', { file })} />
    </Toolbar>
  );
}
