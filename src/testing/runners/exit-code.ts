import type { Runner } from '../runner';

/** The last resort: the command is one result, which `runStep` makes from its exit code. */
export const exitCode: Runner = {
  name: 'exit-code',
  label: 'exit code',
  launch: ({ step }) =>
    Promise.resolve({ line: step.line, read: () => ({ complete: true, entries: [] }) }),
};
