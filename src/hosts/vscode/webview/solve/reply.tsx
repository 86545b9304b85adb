import type { VNode } from 'preact';
import type { Run } from '../../protocol/values';
import { act, useSaved } from '../bridge';
import { Callout } from '../callouts';
import { Button } from '../controls';
import { Form, SUBMIT_KEYS, TextArea } from '../fields';

interface ReplyProps {
  run: Run;
  /** The one in the user's files, which a reply then speaks of. */
  candidate: number | undefined;
  /** No job is under way, so another may start. */
  idle: boolean;
}

/** Goes on from a run, with its request, its summary and its patch. */
export function Reply({
  run: { run, question, winner },
  candidate,
  idle,
}: ReplyProps): VNode | null {
  const [text, setText] = useSaved(`reply ${run}`, '');
  if (winner === null && question === null) return null;

  function submit(): void {
    if (!idle || text.trim() === '') return;
    setText('');
    void act('solve', { task: text, continues: { run, candidate } });
  }

  const [label, invitation] =
    question === null ? ['Follow Up', 'Ask for a change to it'] : ['Answer', 'Your answer'];
  const form = (
    <Form label={label} onSubmit={submit}>
      <TextArea
        label="Reply"
        placeholder={`${invitation} (${SUBMIT_KEYS} to send)`}
        value={text}
        onInput={setText}
      />
      {idle && text.trim() !== '' && (
        <div class="buttons">
          <Button onClick={submit}>{label}</Button>
        </div>
      )}
    </Form>
  );
  if (question === null) return form;
  return (
    <Callout tone="info" icon="question" title="A question for you" text={question}>
      {form}
    </Callout>
  );
}
