import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { EMPTY_TASK } from '../../protocol/problem';
import type { Job } from '../../protocol/sidebar';
import { act } from '../bridge';
import { Callout } from '../callouts';
import { Button, Disclosure, Icon, IconButton, Link } from '../controls';
import { Form, SUBMIT_KEYS, TextArea, TextField } from '../fields';
import { useTaskForm } from '../job/form-state';
import { JobProgress } from '../job/job-progress';
import { Prose } from '../prose';

interface TaskFormProps {
  folder: string;
  model: string | null | undefined;
  agent: string | null;
  job: Job | null;
}

/** It keeps its height during a job, so that Apply does not move from under the pointer at the end. */
export function TaskForm({ folder, model, agent, job }: TaskFormProps): VNode {
  const form = useTaskForm(folder);
  const { text: task, unlocked } = form;
  const [refused, setRefused] = useState(false);

  function submit(): void {
    if (job) return;
    const empty = task.trim() === '';
    setRefused(empty);
    if (empty) return;
    form.take();
    void act('solve', { task, unlocked });
  }

  return (
    <Form label="New task" onSubmit={submit}>
      <TextArea
        label="Task"
        placeholder={`What should change? (${SUBMIT_KEYS} to solve)`}
        value={task}
        onInput={form.setText}
      />
      {refused && task.trim() === '' && <Callout tone="bad" text={EMPTY_TASK.message} />}
      {job ? (
        <JobProgress job={job} />
      ) : (
        <div class="buttons">
          <Button onClick={submit}>Solve with Lessons</Button>
        </div>
      )}
      <div class="stack tight">
        {agent && (
          <p class="line muted">
            <Icon name="terminal" />
            <Link title="Change the agent" onClick={() => act('openSetting', 'grpo.agent.command')}>
              {`Agent: ${agent}`}
            </Link>
          </p>
        )}
        {(model || !agent) && (
          <p class="line muted">
            <Icon name="chip" />
            <Link title="Choose Model" onClick={() => act('chooseModel')}>
              {modelLabel(model)}
            </Link>
          </p>
        )}
        <Disclosure
          name="unlock"
          summary={
            unlocked.length > 0 ? `Unlocked: ${unlocked.join(', ')}` : 'Unlock protected files'
          }
        >
          <TextField
            label="Files to unlock"
            placeholder="test/cart.test.js, test/fixtures/**"
            value={form.unlockedText}
            onInput={form.setUnlockedText}
          />
          <p class="muted small">
            Candidates cannot change existing tests or how they are run, unless you name the files
            here. This holds for the next task only.
          </p>
        </Disclosure>
      </div>
    </Form>
  );
}

interface TaskHeadingProps {
  task: string;
  folder: string;
  title: string;
  /** The tasks that it follows up on. */
  earlier: readonly string[];
  unlocked: readonly string[];
}

export function TaskHeading({ task, folder, title, earlier, unlocked }: TaskHeadingProps): VNode {
  const { text, reword } = useTaskForm(folder);
  return (
    <div>
      <div class="line">
        <h3 class="grow">{title}</h3>
        {text === '' && (
          <IconButton icon="edit" label="Edit as a New Task" onClick={() => reword(task)} />
        )}
      </div>
      {earlier.map((asked, index) => (
        <p key={index} class="muted prose clamped" title={asked}>
          <Prose text={asked} />
        </p>
      ))}
      <p class="prose clamped" title={task}>
        <Prose text={task} />
      </p>
      {unlocked.length > 0 && <p class="muted">With {unlocked.join(', ')} unlocked.</p>}
    </div>
  );
}

function modelLabel(model: string | null | undefined): string {
  if (model === undefined) return 'Model';
  if (model === null) return 'Choose a model';
  return model === 'local' ? 'Built-in model' : model.replace(/^editor:/, '');
}
