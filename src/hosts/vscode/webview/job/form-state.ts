/** What the task form holds. Solve and Try Again both take it as it stands. */
import type { Retry } from '../../protocol/sidebar';
import { useSaved } from '../bridge';
import { splitPaths } from '../fields';

export interface TaskFormState extends Retry {
  readonly unlockedText: string;
  readonly setText: (text: string) => void;
  readonly setUnlockedText: (text: string) => void;
  /** Puts an earlier task in the box, to be edited. */
  readonly reword: (task: string) => void;
  /** Empties the form, and returns what it held. */
  readonly take: () => Retry;
}

export function useTaskForm(folder: string): TaskFormState {
  const [text, saveText] = useSaved(`task ${folder}`, '');
  const [isRewording, setRewording] = useSaved(`rewording ${folder}`, false);
  const [unlockedText, setUnlockedText] = useSaved(`unlocked ${folder}`, '');
  const held = { text, isRewording, unlocked: splitPaths(unlockedText) };

  function setText(typed: string): void {
    saveText(typed);
    if (typed === '') setRewording(false);
  }

  return {
    ...held,
    unlockedText,
    setText,
    setUnlockedText,
    reword(task) {
      saveText(task);
      setRewording(true);
    },
    take() {
      setText('');
      setUnlockedText('');
      return held;
    },
  };
}
