import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Problem } from '../protocol/problem';
import { Callout, Remedies } from './callouts';
import { Button } from './controls';
import { Form } from './fields';

/** `null` once it is saved. */
export type Save = () => Promise<Problem | null | undefined>;

/** Another way to save what was refused. */
export interface Alternative {
  readonly title: string;
  readonly save: Save;
}

interface EditFormProps {
  label: string;
  /** Something has been typed, which Escape must not throw away. */
  touched: boolean;
  onSave: Save;
  alternativesTo?: (refusal: Problem) => readonly Alternative[];
  onClose: () => void;
  children: ComponentChildren;
}

/** A form that edits in place, and stays open with the reason when saving is refused. */
export function EditForm(props: EditFormProps): VNode {
  const { label, touched, onSave, alternativesTo, onClose, children } = props;
  const [refusal, setRefusal] = useState<Problem>();
  const saving = useRef(false);
  const alternatives = (refusal && alternativesTo?.(refusal)) ?? [];

  async function attempt(save: Save): Promise<void> {
    if (saving.current) return;
    saving.current = true;
    const problem = await save();
    saving.current = false;
    if (problem === null) onClose();
    else setRefusal(problem);
  }

  return (
    <Form
      label={label}
      onSubmit={() => attempt(onSave)}
      isFrozen={() => saving.current}
      onEscape={touched ? undefined : onClose}
    >
      {/* A refusal and its alternatives are about what was typed before. */}
      <div class="stack" onInput={() => setRefusal(undefined)}>
        {children}
      </div>
      {refusal && (
        <Callout tone="bad" text={refusal.message}>
          {alternatives.length === 0 ? (
            <Remedies problem={refusal} />
          ) : (
            <div class="buttons">
              {alternatives.map(({ title, save }) => (
                <Button key={title} secondary onClick={() => attempt(save)}>
                  {title}
                </Button>
              ))}
            </div>
          )}
        </Callout>
      )}
      <div class="buttons">
        <Button onClick={() => attempt(onSave)}>Save</Button>
        <Button secondary onClick={onClose}>
          Cancel
        </Button>
      </div>
    </Form>
  );
}
