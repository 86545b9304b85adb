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

export const BUILT_IN: readonly Instruction[] = [
  ORIGINAL,
  withId(
    'Trace the failing test through the code by hand. Change the first place where the actual value departs from the expected one.',
  ),
  withId(
    'Follow the code nearby. Reuse the functions, error types and conventions that this repository already has.',
  ),
  withId(
    'Work out the general rule that the task implies, with its edge cases, and implement that rule and not just the example.',
  ),
];
