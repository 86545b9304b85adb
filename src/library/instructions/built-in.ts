import { instructionId, type Instruction } from './instruction';

const withId = (text: string): Instruction => ({ id: instructionId({ text }), text });

/*
 * Their ids are hashes of these words, and committed evidence refers to the ids. Never reword
 * one; add another.
 */

/** The way of working that is never dropped, and that the control gets. */
export const ORIGINAL = withId(
  'Find the root cause of the failure, and make the smallest change that removes it.',
);

const TRACE = withId(
  'Trace the failing test through the code by hand. Change the first place where the actual value departs from the expected one.',
);

export const BUILT_IN: readonly Instruction[] = [
  ORIGINAL,
  TRACE,
  withId(
    'Follow the code nearby. Reuse the functions, error types and conventions that this repository already has.',
  ),
  withId(
    'Work out the general rule that the task implies, with its edge cases, and implement that rule and not just the example.',
  ),
];

interface Setting {
  readonly hasFailingTest: boolean;
  readonly hasTools: boolean;
}

/** An instruction in the words that a candidate gets: the same way of working, fitted to its task. */
export function wordingOf({ id, text }: Instruction, setting: Setting): string {
  const { hasFailingTest, hasTools } = setting;
  if (id === ORIGINAL.id && !hasFailingTest) {
    return 'Find where the behaviour in the task belongs, and make the smallest change that does all that it asks.';
  }
  if (id !== TRACE.id || (hasFailingTest && !hasTools)) return text;
  const subject = hasFailingTest ? 'the failing test' : 'an example of the task';
  const means = hasTools ? ', running it to see the actual values' : ' by hand';
  return `Trace ${subject} through the code${means}. Change the first place where the actual value departs from the expected one.`;
}

/** It speaks of a failing test, and has no other wording for a task that has none. */
export function needsFailingTest({ id, text }: Instruction): boolean {
  return id !== TRACE.id && /\b(fail(ing|ed) (test|assertion)|test(s|'s)? fail)/i.test(text);
}
