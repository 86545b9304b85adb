import type { VNode } from 'preact';
import type { InstructionReport } from '../../protocol/values';
import { act } from '../bridge';
import { Button } from '../controls';
import type { Drafts } from '../drafts';
import { EditForm } from '../edit-form';
import { TextArea } from '../fields';

interface InstructionFormProps {
  instruction: InstructionReport;
  drafts: Drafts<string>;
}

export function InstructionForm({ instruction, drafts }: InstructionFormProps): VNode {
  const { id, pinned, original } = instruction;
  const text = drafts.all.get(id) ?? instruction.text;
  const touched = text.trim() !== instruction.text;

  return (
    <EditForm
      label="Edit instruction"
      touched={touched}
      onSave={async () => (touched ? act('saveInstruction', { id, text }) : null)}
      onClose={() => drafts.close(id)}
    >
      <TextArea
        label="Instruction"
        focused={drafts.wasJustOpened(id)}
        value={text}
        onInput={(typed) => drafts.change(id, typed)}
      />
      <p class="muted small">
        Saving makes a child with no evidence yet{pinned && ', which takes the pin'}. This one{' '}
        {original ? 'stays beside it' : 'is retired, and you can roll back to it'}.
      </p>
    </EditForm>
  );
}

/** A draft whose instruction has left the disk. It can be saved again once that is back. */
export function UnfiledDraft({ id, drafts }: { id: string; drafts: Drafts<string> }): VNode {
  return (
    <div class="stack">
      <TextArea
        label="Unsaved instruction"
        value={drafts.all.get(id) ?? ''}
        onInput={(typed) => drafts.change(id, typed)}
      />
      <p class="muted small">
        The instruction that you were editing is gone from this branch. Your text is kept.
      </p>
      <Button secondary onClick={() => drafts.close(id)}>
        Discard
      </Button>
    </div>
  );
}
