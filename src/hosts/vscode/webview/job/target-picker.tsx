import type { VNode } from 'preact';
import type { TargetChoice } from '../../protocol/values';
import { count } from '../../protocol/wording';
import { act, useSaved } from '../bridge';
import { Button, Link } from '../controls';
import { Form } from '../fields';

export function TargetPicker({ choice }: { choice: TargetChoice }): VNode {
  const { failing, proposed } = choice;
  const question = JSON.stringify(choice);
  const [draft, setDraft] = useSaved<{ question: string; ticked: readonly string[] } | null>(
    'targets',
    null,
  );
  const ticked = new Set(draft?.question === question ? draft.ticked : proposed);
  const targets = failing.filter((test) => ticked.has(test));
  const tick = (tests: readonly string[]): void => setDraft({ question, ticked: tests });

  function toggle(test: string): void {
    tick(ticked.has(test) ? targets.filter((other) => other !== test) : [...targets, test]);
  }

  function submit(): void {
    if (targets.length > 0) void act('chooseTargets', targets).then(() => setDraft(null));
  }

  return (
    <Form label="Targets" onSubmit={submit}>
      <p>
        {count(failing.length, 'test')} fail. Which should this task turn green? No tokens have been
        spent yet.
      </p>
      <p class="line spaced">
        <Link onClick={() => tick(failing)}>All</Link>
        <Link onClick={() => tick([])}>None</Link>
      </p>
      <div class="choices">
        {failing.map((test) => (
          <vscode-checkbox key={test} checked={ticked.has(test)} onChange={() => toggle(test)}>
            {test}
          </vscode-checkbox>
        ))}
      </div>
      <div class="buttons">
        <Button disabled={targets.length === 0} onClick={submit}>
          {`Continue with ${count(targets.length, 'target')}`}
        </Button>
      </div>
    </Form>
  );
}
