/** Why the winner won among the candidates of equal reward, and where they differ. */
import { groupBy } from '../../base/collections';
import { listSome } from '../../base/text/text';

export type SelectionStep = 'protection' | 'tests' | 'checks' | 'review' | 'proof' | 'size';

export interface Selection {
  readonly losses: readonly Loss[];
  /** Those that nothing set apart from the winner. */
  readonly ties: readonly number[];
  readonly disagreements: readonly Disagreement[];
}

export interface Loss {
  readonly candidate: number;
  readonly step: SelectionStep;
  readonly reason: string;
}

/** One candidate's new tests that others fail. */
export interface Disagreement {
  readonly author: number;
  readonly tests: readonly string[];
  readonly failing: readonly number[];
}

/** "Over candidates 2 and 3: it changes more code.", a sentence for each reason. */
export function describeLosses({ losses, ties }: Selection): string[] {
  const byReason = [...groupBy(losses, ({ reason }) => reason)];
  return [
    ...byReason.map(([reason, own]) => {
      const losers = nameCandidates(own.map(({ candidate }) => candidate));
      return `Over ${losers}: ${reason.replace(/\.$/, '')}.`;
    }),
    ...(ties.length > 0 ? [`Nothing sets it apart from ${nameCandidates(ties)}.`] : []),
  ];
}

export function describeDisagreement({ author, tests, failing }: Disagreement): string {
  const verb = failing.length === 1 ? 'fails' : 'fail';
  return `${listSome(tests)}: candidate ${author + 1} wrote and passes it, and ${nameCandidates(failing)} ${verb} it.`;
}

function nameCandidates(indexes: readonly number[]): string {
  const numbers = new Intl.ListFormat('en-GB').format(indexes.map((index) => `${index + 1}`));
  return `${indexes.length === 1 ? 'candidate' : 'candidates'} ${numbers}`;
}
