import type { Confirm } from '../protocol/confirmation';
import type { AccessQuestion } from '../protocol/values';

const CHOICES: Record<AccessQuestion['kind'], readonly string[]> = {
  request: ['Grant', 'Run Without'],
  unconfined: ['Run Unconfined'],
  shell: ['Allow Shell', 'Go Without'],
};

/** No setting turns this question off. `null` leaves it open. */
export async function askForAccess(
  { kind, question, detail }: AccessQuestion,
  confirm: Confirm,
): Promise<boolean | null> {
  const choices = CHOICES[kind];
  const chosen = await confirm({ question, detail, tone: 'warning', choices });
  return chosen === null ? null : chosen === choices[0];
}
