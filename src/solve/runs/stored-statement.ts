/** The files in `.grpo/local/` hold a task's statement under the keys that format 1 gave it. */
import type { Context, TaskStatement } from '../context/context';

interface Holder {
  readonly statement: TaskStatement;
}

type StoredContext = Omit<Context, 'likelyFunctions'> & {
  readonly suspects: Context['likelyFunctions'];
};

export type Stored<Value extends Holder> = Omit<Value, 'statement'> & {
  readonly brief: Omit<TaskStatement, 'context'> & { readonly context: StoredContext };
};

export function toStored<Value extends Holder>({ statement, ...rest }: Value): Stored<Value> {
  const { likelyFunctions, ...context } = statement.context;
  return { ...rest, brief: { ...statement, context: { ...context, suspects: likelyFunctions } } };
}

export function fromStored<Value extends Holder>({ brief, ...rest }: Stored<Value>): Value {
  const { suspects, ...context } = brief.context;
  const statement = { ...brief, context: { ...context, likelyFunctions: suspects } };
  return { ...rest, statement } as unknown as Value;
}
