/** Why the winner won among the candidates of equal reward, and where they differ. */

export type SelectionStep = 'protection' | 'tests' | 'checks' | 'review' | 'proof' | 'size';

export interface Selection {
  /** In sentences, for the user. */
  readonly reasons: readonly string[];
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
  readonly message: string;
}
