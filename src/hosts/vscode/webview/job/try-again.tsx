import type { VNode } from 'preact';
import { act } from '../bridge';
import { Button } from '../controls';
import { useTaskForm } from './form-state';

/** Solves the task on show again, with what the form holds. */
export function TryAgain({ folder }: { folder: string }): VNode {
  const { text, isRewording, take } = useTaskForm(folder);
  return (
    <>
      <Button secondary onClick={() => void act('solveAgain', take())}>
        Try Again
      </Button>
      {text.trim() !== '' && (
        <p class="muted small">
          {isRewording
            ? 'Try Again uses the task as you have edited it.'
            : 'Try Again adds what you have typed to the task, as a hint.'}
        </p>
      )}
    </>
  );
}
