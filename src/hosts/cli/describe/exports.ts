import { textDiff } from '../../../base/patch';
import { count } from '../../../base/text/text';
import type { ExportedFormat } from '../../../export/composition';
import type { Export, ExportChange } from '../../../export/export';
import type { ExportFormat } from '../../../export/formats';
import type { Import } from '../../../export/import';
import type { FoundRule } from '../../../export/intake';
import { withCommands } from '../../terminal-remedies';
import { oneLine, plain, styled } from '../output';

interface Mode {
  readonly check?: boolean;
  readonly remove?: boolean;
  readonly dryRun?: boolean;
}

export function describeExport(
  { formats, lost, changes, notes, remedies }: Export,
  mode: Mode,
): string {
  const isPreview = mode.check ?? mode.dryRun;
  const contents = mode.remove ? [] : formats.flatMap(describeFormat);
  const files = isPreview
    ? changes.map((change) => plain(textDiff([change])))
    : changes.map(describeChange);
  return [
    ...files,
    ...contents,
    verdictOn({ formats, changes }, mode),
    ...lost.map(describeLost),
    ...notes.map(caution),
    withCommands('', remedies),
  ]
    .filter(Boolean)
    .join('\n');
}

export function describeImport({ files, rules, notes }: Import, { dryRun }: Mode): string {
  const having = (outcome: FoundRule['outcome']): number =>
    rules.filter((rule) => rule.outcome === outcome).length;
  const [fresh, known, skipped] = [having('new'), having('known'), having('skipped')];

  const totals = [
    `${dryRun ? 'Would put' : 'Put'} ${count(fresh, 'rule')} on trial.`,
    known > 0 && `${count(known, 'rule')} had been imported before.`,
    skipped > 0 && `Skipped ${skipped}.`,
    fresh > 0 && !dryRun && 'No rules file was edited. Follow them with: grpo lessons list',
  ];
  const none = `Found no bullets in ${files.length === 1 ? files.join('') : count(files.length, 'file')}. Write a rule as a lesson with: grpo lessons add --trial "When …"`;
  const summary = rules.length > 0 ? totals.filter(Boolean).join(' ') : oneLine(none);
  return [...rules.map(describeRule), summary, ...notes.map(caution)].join('\n');
}

function describeLost(format: ExportFormat): string {
  return caution(
    `The ${format} export was committed, and then deleted. To stop it for good, run: grpo export --remove --to ${format}`,
  );
}

function describeChange({ path, before, after }: ExportChange): string {
  const verb = before === null ? 'Created' : after === null ? 'Deleted' : 'Updated';
  return `${verb} ${oneLine(path)}`;
}

function describeFormat({
  format,
  files,
  lessons,
  instruction,
  leftOut,
}: ExportedFormat): string[] {
  if (files.length + leftOut.length === 0) return [];
  return [
    `${format}: ${count(lessons.length, 'lesson')}${instruction ? ' and the best instruction' : ''}.`,
    ...leftOut.map(({ id, reason }) => styled('dim', `  ${oneLine(`Left out ${id}. ${reason}`)}`)),
  ];
}

function verdictOn({ formats, changes }: Pick<Export, 'formats' | 'changes'>, mode: Mode): string {
  if (changes.length === 0) {
    if (mode.remove) return 'There is no export to remove.';
    return formats.some(({ files }) => files.length > 0)
      ? 'Up to date.'
      : 'There is nothing to export.';
  }
  if (mode.check) {
    const to = formats.map(({ format }) => format).join(',');
    return styled(
      'red',
      `Out of date: ${count(changes.length, 'file')}. Run: grpo export --to ${to}`,
    );
  }
  return mode.dryRun ? `Would change ${count(changes.length, 'file')}.` : '';
}

function describeRule(rule: FoundRule): string {
  const scope = rule.paths.length > 0 ? ` (${rule.paths.join(' ')})` : '';
  const fate =
    rule.outcome === 'skipped'
      ? `skipped: ${rule.reason}`
      : `${rule.outcome}: ${rule.lesson}${scope}`;
  const heading = oneLine(`${rule.file}:${rule.line}: ${fate}`);
  return `${styled(rule.outcome === 'new' ? 'bold' : 'dim', heading)}\n  ${oneLine(rule.text).replace(/(?<=^.{200}).+/u, '…')}`;
}

function caution(note: string): string {
  return styled('yellow', oneLine(note));
}
