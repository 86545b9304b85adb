import type { VNode } from 'preact';
import { LESSON_EDIT_TITLES } from '../../protocol/buttons';
import type { Problem } from '../../protocol/problem';
import type { Actions, SavedLesson } from '../../protocol/sidebar';
import type { LessonReport } from '../../protocol/values';
import { act } from '../bridge';
import { Note } from '../callouts';
import type { Drafts } from '../drafts';
import { EditForm, type Alternative, type Save } from '../edit-form';
import { TextArea, TextField } from '../fields';
import { Prose } from '../prose';
import {
  changedElsewhere,
  editBetween,
  fieldsOf,
  NEW,
  withTyping,
  type Draft,
  type Fields,
} from './draft';

interface LessonFormProps {
  id: string;
  /** The lesson as it is on disk now. Absent for a new one, and for one whose file has gone. */
  lesson: LessonReport | undefined;
  drafts: Drafts<Draft>;
  onSaved?: (saved: SavedLesson) => void;
}

/** Nothing, unless the lesson has a draft. */
export function LessonForm({ id, lesson, drafts, onSaved }: LessonFormProps): VNode | null {
  const draft = drafts.all.get(id);
  if (!draft) return null;

  const onDisk = lesson ? fieldsOf(lesson) : draft.original;
  const shown = { ...onDisk, ...draft.typed };
  const touched = Object.keys(draft.typed).length > 0;
  const typeIn = (field: keyof Fields) => (value: string) =>
    drafts.change(id, withTyping(draft, { field, value, onDisk }));

  async function send(...change: Parameters<Actions['saveLesson']>): ReturnType<Save> {
    const result = await act('saveLesson', ...change);
    if (result?.kind !== 'saved') return result;
    onSaved?.(result);
    return null;
  }

  async function save(): ReturnType<Save> {
    if (lesson && !touched) return null;
    return send({ id: lesson?.id ?? null, edit: editBetween(fieldsOf(lesson), shown) });
  }

  function alternativesTo({ remedies = [] }: Problem): Alternative[] {
    return remedies
      .filter((remedy) => remedy.kind === 'edit-lesson')
      .map(({ how, id: known, edit }) => ({
        title: LESSON_EDIT_TITLES[how],
        save: () => send({ id: known, edit }),
      }));
  }

  return (
    <EditForm
      label={lesson ? 'Edit lesson' : 'New lesson'}
      touched={touched}
      onSave={save}
      alternativesTo={alternativesTo}
      onClose={() => drafts.close(id)}
    >
      <TextArea
        label="Lesson"
        placeholder="When summing prices, convert with toCents() first."
        focused={drafts.wasJustOpened(id)}
        value={shown.text}
        onInput={typeIn('text')}
      />
      <TextField
        label="Domain"
        placeholder="None"
        value={shown.domain}
        onInput={typeIn('domain')}
      />
      <TextField
        label="Paths"
        placeholder="All, or globs: src/billing/**"
        value={shown.paths}
        onInput={typeIn('paths')}
      />
      <ChangesOnDisk draft={draft} onDisk={onDisk} />
      {!lesson && id !== NEW && (
        <Note tone="warning">
          This lesson's file is gone or unreadable. Saving adds a new lesson.
        </Note>
      )}
    </EditForm>
  );
}

const NOW: Record<keyof Fields, { readonly filled: string; readonly empty: string }> = {
  text: { filled: 'It now reads', empty: 'It now has no text' },
  domain: { filled: 'Its domain is now', empty: 'It now has no domain' },
  paths: { filled: 'Its paths are now', empty: 'It now applies everywhere' },
};

function ChangesOnDisk({ draft, onDisk }: { draft: Draft; onDisk: Fields }): VNode | null {
  const changed = changedElsewhere(draft, onDisk);
  if (changed.length === 0) return null;
  return (
    <Note tone="warning">
      This lesson changed on disk.
      {changed.map((field) => (
        <div key={field}>
          {onDisk[field] === '' ? (
            `${NOW[field].empty}.`
          ) : (
            <>
              {NOW[field].filled}{' '}
              <q>
                <Prose text={onDisk[field]} />
              </q>
            </>
          )}
          {field in draft.typed && ' Saving replaces that with what you typed.'}
        </div>
      ))}
    </Note>
  );
}
