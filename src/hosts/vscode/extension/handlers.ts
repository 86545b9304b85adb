import type { ActionName, Actions } from '../protocol/sidebar';

export type Handlers = {
  [Name in ActionName]: (
    ...args: Parameters<Actions[Name]>
  ) => PromiseLike<ReturnType<Actions[Name]>>;
};

/** Does something for the user. A failure is shown, with its buttons, and gives `undefined`. */
export type Perform = <Value>(
  work: (actions: Handlers) => PromiseLike<Value>,
) => Promise<Value | undefined>;
