import type { Remedy } from '../../base/remedy';
import type { ExportChange } from '../../export/export';
import type { Usage } from '../../models/usage';
import type { Measure } from '../evaluation';

/** `untested`: no task exercised it, so nothing is claimed. */
export type RuleVerdict = 'helps' | 'hurts' | 'stale' | 'no-measurable-effect' | 'untested';

/** A rule's effect on one outcome. Its interval is 97.5%, which makes 95% for the two outcomes. */
export interface RuleEffect extends Measure {
  /** The smallest effect that these tasks would have shown four times in five. */
  readonly detectable: number;
}

export interface AuditedRule {
  readonly id: string;
  /** Where it stood when the audit began. */
  readonly line: number;
  readonly lastLine: number;
  readonly text: string;
  /** What it adds to every prompt. */
  readonly promptTokens: number;
  readonly verdict: RuleVerdict;
  /** The outcome that `helps` or `hurts` rests on. */
  readonly decidedBy: 'passing' | 'tokens' | null;
  /** Why it has that verdict, in a sentence. */
  readonly reason: string;
  /** How many tasks touched on what it speaks of. */
  readonly exercisedBy: number;
  /** On the pass rate: 0.1 is ten points. `null` with too few tasks. */
  readonly passing: RuleEffect | null;
  /** On the tokens of rollouts that passed, its own text aside: -0.1 is a tenth fewer. */
  readonly tokens: RuleEffect | null;
}

/** A rollout's mean with the whole file and with none, and the change with its 95% interval. */
export interface Comparison {
  readonly withFile: number;
  readonly without: number;
  /** A difference for the pass rate, and a share of `without` for tokens and cost. */
  readonly change: Measure;
}

export interface WholeFile {
  readonly passRate: Comparison;
  /** `null` where the model or agent does not report it. */
  readonly tokens: Comparison | null;
  readonly cost: Comparison | null;
}

/** What could be changed, in the files as they are now. */
export interface Proposal {
  /** "Cut 2 rules, and add 1 proven lesson." */
  readonly summary: string;
  /** Ids of rules, and of lessons. */
  readonly cut: readonly string[];
  readonly added: readonly string[];
  readonly changes: readonly Pick<ExportChange, 'path' | 'before' | 'after'>[];
  readonly diff: string;
}

/** As `grpo audit --json` prints it. */
export interface Audit {
  readonly status: 'unfinished' | 'finished';
  readonly ruleFile: string;
  /** The whole file against none, or why there is no answer. */
  readonly message: string;
  /** Which cap left it unfinished, as a sentence. */
  readonly stoppedByCap: string | null;
  /** What limits the answer. They are always shown with it. */
  readonly caveats: readonly string[];
  readonly remedies: readonly Remedy[];
  readonly at: string;
  readonly model: string;
  readonly tasks: number;
  readonly plannedTasks: number;
  /** Rollouts for each task. */
  readonly candidates: number;
  /** `null`, with no rules, until there is an answer. */
  readonly whole: WholeFile | null;
  readonly rules: readonly AuditedRule[];
  /** `null` when there is nothing to change. */
  readonly proposal: Proposal | null;
  readonly usage: Usage;
}

export function isToBeCut({ verdict }: AuditedRule): boolean {
  return verdict === 'hurts' || verdict === 'stale';
}
