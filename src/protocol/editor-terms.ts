/** The engine's messages serve the command line too. In the editor, a button stands for a flag. */

/** Whole phrases, since a message may quote a test command that has flags of the same names. */
export const PHRASES: readonly (readonly [inEngine: string, inEditor: string])[] = [
  ['with --model or "GRPO: Choose Model"', 'with Choose Model'],
  ['with --base-url or "GRPO: Choose Model"', 'with Choose Model'],
  ['with --api-key-env NAME or "GRPO: Choose Model"', 'with Set Key'],
  ['pass --no-confine, or agree once with: grpo access grant', 'agree with Review Test Access.'],
  ['check it with: grpo doctor', 'try it with Check Setup'],
  ['with --window or the', 'with the'],
  ['with --request-timeout or the', 'with the'],
  ['(--price, or the prices setting)', 'in the "grpo.model.prices" setting'],
  ['--test-timeout or tests.timeoutSeconds', 'the "grpo.tests.timeoutSeconds" setting'],
  ['pass a --test-command that', 'set a test command that'],
  ['Pass --test-command, or set tests.command in .grpo/config.json', 'Set the test command'],
  ['give another with --test-command', 'set another test command'],
  ['check the test command with: grpo doctor', 'check the test command with Check Setup'],
  ['with --allow-network', 'with Allow Network'],
];

export function inEditorTerms(message: string): string {
  return PHRASES.reduce((text, [inEngine, inEditor]) => text.replace(inEngine, inEditor), message);
}

/** The setting that a message tells the user to change. */
export function settingIn(message: string): string | undefined {
  return /"(grpo\.\w+\.\w+)" setting/.exec(inEditorTerms(message))?.[1];
}
