/** The latest audit, beside the rules of its file. */
import {
  DiagnosticSeverity,
  MarkupKind,
  type CodeLens,
  type Diagnostic,
  type InlayHint,
} from 'vscode-languageserver/node';
import { Fault } from '../../../../base/fault';
import { isToBeCut, type Audit, type AuditedRule } from '../../../../training/audit/audit';
import { markRules } from '../../../../training/audit/marks';
import {
  briefVerdict,
  detectableSizes,
  headlineOf,
  promptCost,
  VERDICTS,
  withInterval,
} from '../../../../training/audit/wording';
import { mayHoldExport } from '../../../../workspace/export-paths';
import { OPEN_REPORT, REVIEW_AUDIT } from '../../protocol/language';
import { count } from '../../protocol/wording';
import { asText } from './hover';
import { rangeOfLines, SOURCE, type OpenFile } from './open-file';

interface Marks {
  readonly audit: Audit;
  readonly rules: readonly AuditedRule[];
}

export async function auditHints(file: OpenFile): Promise<InlayHint[]> {
  const { rules = [] } = (await marksOn(file)) ?? {};
  return rules.map((rule) => ({
    position: rangeOfLines(file, rule.lastLine).end,
    // The editor cuts a longer hint off, at 43 characters.
    label: `${briefVerdict(rule)} · ${count(rule.promptTokens, 'token')}`,
    tooltip: { kind: MarkupKind.Markdown, value: detailsOf(rule) },
    paddingLeft: true,
  }));
}

export async function auditLenses(file: OpenFile): Promise<CodeLens[]> {
  const marks = await marksOn(file);
  if (!marks) return [];

  const { audit, rules } = marks;
  const cuts = rules.filter(isToBeCut).length;
  const commands = [
    { title: `Audit: ${headlineOf(audit)}`, tooltip: audit.message, command: OPEN_REPORT },
    ...(cuts > 0 ? [{ title: `Review ${count(cuts, 'cut')}`, command: REVIEW_AUDIT }] : []),
  ];
  return commands.map((command) => ({ range: rangeOfLines(file, 1), command }));
}

export async function auditDiagnostics(file: OpenFile): Promise<Diagnostic[]> {
  const { rules = [] } = (await marksOn(file)) ?? {};
  return rules.filter(isToBeCut).map(({ verdict, reason, line, lastLine }) => ({
    source: SOURCE,
    code: verdict,
    severity: DiagnosticSeverity.Warning,
    range: rangeOfLines(file, line, lastLine),
    message: `This rule ${verdict === 'stale' ? 'is stale' : verdict}. ${reason}`,
  }));
}

/** A repository can ship a record of its own making, so even reading it waits for trust. */
async function marksOn({ folder, path, text, trusted }: OpenFile): Promise<Marks | undefined> {
  if (!trusted || !mayHoldExport(path)) return undefined;
  const audit = await folder.auditOf(path).catch((error: unknown) => {
    // The sidebar reports a damaged record.
    if (error instanceof Fault) return undefined;
    throw error;
  });
  return audit && { audit, rules: markRules(audit, text) };
}

function detailsOf(rule: AuditedRule): string {
  const { verdict, reason, passing, tokens, exercisedBy } = rule;
  const isMeasured = verdict !== 'stale' && verdict !== 'untested';
  const figures = [
    passing && `- Pass rate, in points: ${withInterval(passing)}`,
    tokens && `- Tokens, its own aside: ${withInterval(tokens, '%')}`,
    passing && `- Could have shown: ${detectableSizes(rule)}`,
    `- Exercised by ${count(exercisedBy, 'task')}`,
  ];
  return [
    `**Audit** · ${VERDICTS[verdict]} · ${promptCost(rule)}`,
    asText(reason),
    isMeasured && figures.filter(Boolean).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
