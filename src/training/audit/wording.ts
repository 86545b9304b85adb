/** How an audit is written out, in the terminal, the report and the editor alike. */
import { count } from '../../base/text/text';
import { signedPoints } from '../figures';
import type { Audit, AuditedRule, RuleEffect, RuleVerdict, WholeFile } from './audit';

/** In the order in which they are listed. */
export const VERDICTS: Record<RuleVerdict, string> = {
  helps: 'helps',
  hurts: 'hurts',
  stale: 'stale',
  'no-measurable-effect': 'no measurable effect',
  untested: 'untested',
};

/** "AGENTS.md saves tokens". */
export function headlineOf({ ruleFile, whole }: Pick<Audit, 'ruleFile' | 'whole'>): string {
  return `${ruleFile} ${whole ? worthOf(whole) : 'has no answer yet'}`;
}

function worthOf({ passRate, tokens }: WholeFile): string {
  const [least, most] = passRate.change.interval;
  if (least > 0) return 'helps';
  if (most < 0) return 'hurts';
  if (tokens && tokens.change.interval[1] < 0) return 'saves tokens';
  if (tokens && tokens.change.interval[0] > 0) return 'costs tokens, for no measurable gain';
  return 'makes no measurable difference';
}

/** Those that some rule has, each with its rules. */
export function byVerdict(rules: readonly AuditedRule[]): [RuleVerdict, AuditedRule[]][] {
  return (Object.keys(VERDICTS) as RuleVerdict[])
    .map((verdict): [RuleVerdict, AuditedRule[]] => [
      verdict,
      rules.filter((rule) => rule.verdict === verdict),
    ])
    .filter(([, own]) => own.length > 0);
}

/** "helps: +18 points", in few enough letters to stand beside a line. */
export function briefVerdict({ verdict, decidedBy, passing, tokens }: AuditedRule): string {
  if (decidedBy === 'passing' && passing)
    return `${verdict}: ${signedPoints(passing.value)} points`;
  if (decidedBy === 'tokens' && tokens) return `${verdict}: ${signedPoints(tokens.value)}% effort`;
  return VERDICTS[verdict];
}

export function promptCost({ promptTokens }: Pick<AuditedRule, 'promptTokens'>): string {
  return `${count(promptTokens, 'token')} in every prompt`;
}

/** "+18 (+6 to +30)", or with a unit, "-12% (-20% to -3%)". */
export function withInterval(effect: RuleEffect | null, unit = ''): string {
  if (!effect) return '';
  const write = (value: number): string => signedPoints(value) + unit;
  return `${write(effect.value)} (${effect.interval.map(write).join(' to ')})`;
}

/** "14 points, 12% tokens". */
export function detectableSizes({ passing, tokens }: AuditedRule): string {
  return [
    passing && count(Math.round(passing.detectable * 100), 'point'),
    tokens && `${Math.round(tokens.detectable * 100)}% tokens`,
  ]
    .filter(Boolean)
    .join(', ');
}
