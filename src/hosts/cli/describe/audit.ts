import { sum } from '../../../base/statistics';
import { count } from '../../../base/text/text';
import type { Audit, AuditedRule, Proposal, RuleVerdict } from '../../../training/audit/audit';
import { byVerdict, promptCost, VERDICTS } from '../../../training/audit/wording';
import { withCommands } from '../../terminal-remedies';
import { oneLine, plain, styled } from '../output';
import { describeUsage } from './runs';

const STYLES = {
  helps: 'green',
  hurts: 'red',
  stale: 'yellow',
  'no-measurable-effect': 'bold',
  untested: 'bold',
} as const;

/** The whole file first, then its rules, and last what to do. */
export function describeAudit(audit: Audit): string {
  const { message, caveats, remedies, rules, whole, proposal, usage } = audit;
  const answer = [
    styled('bold', oneLine(message)),
    ...caveats.map((caveat) => styled('yellow', oneLine(caveat))),
    ...remedies.map((remedy) => withCommands('', [remedy])),
  ];
  return [
    answer.join('\n'),
    ...byVerdict(rules).map(([verdict, own]) => describeRules(verdict, own)),
    ...(whole ? [proposal ? describeProposal(proposal) : 'No change is proposed.'] : []),
    styled('dim', describeUsage(usage)),
  ].join('\n\n');
}

function describeRules(verdict: RuleVerdict, rules: readonly AuditedRule[]): string {
  const name = VERDICTS[verdict].replace(/^./, (first) => first.toUpperCase());
  const cost = promptCost({ promptTokens: sum(rules.map(({ promptTokens }) => promptTokens)) });
  const heading = `${styled(STYLES[verdict], name)}: ${count(rules.length, 'rule')}, ${cost}`;
  return [heading, ...rules.flatMap(describeRule)].join('\n');
}

function describeRule({ line, text, reason, promptTokens }: AuditedRule): string[] {
  return [
    `${`${line}`.padStart(5)}  ${oneLine(text).replace(/(?<=^.{90}).+/u, '…')}`,
    styled('dim', `       ${count(promptTokens, 'token')}. ${oneLine(reason)}`),
  ];
}

function describeProposal({ summary, diff }: Proposal): string {
  return `Proposed: ${summary}\n${plain(diff)}Nothing was changed. To apply it: grpo audit --apply`;
}
