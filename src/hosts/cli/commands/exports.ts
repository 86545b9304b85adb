import { InvalidArgumentError, Option, type Command } from 'commander';
import { relative, resolve, sep } from 'node:path';
import { Fault } from '../../../base/fault';
import { textDiff } from '../../../base/patch';
import { nearestKey } from '../../../base/text/nearest-key';
import { BUDGET } from '../../../export/contents';
import { EXPORT_FORMATS, type ExportFormat } from '../../../export/formats';
import { describeExport, describeImport } from '../describe/exports';
import { wholeNumber } from '../flag-values';
import { handle } from '../invocation';
import { EXIT } from '../output';

interface ExportFlags {
  readonly to?: readonly ExportFormat[];
  readonly check?: boolean;
  readonly remove?: boolean;
  readonly dryRun?: boolean;
  readonly budget?: number;
  readonly instruction?: boolean;
}

interface ImportFlags {
  readonly line?: readonly number[];
  readonly dryRun?: boolean;
}

export function addExportCommands(program: Command): void {
  const check = new Option('--check', 'write nothing, and fail if an export is out of date');
  const exporting = program
    .command('export')
    .description('write approved and proven lessons where other agents read them')
    .option(
      '--to <format>',
      `${EXPORT_FORMATS.join(', ')}; repeatable (default: those exported before)`,
      formats,
    )
    .option('--dry-run', 'show the diff, and write nothing')
    .addOption(check.conflicts(['remove', 'dryRun']))
    .option('--remove', 'take the export out, and stop exporting that format')
    .option(
      '--budget <bytes>',
      `the most to write (default: as before, or ${BUDGET.usual})`,
      wholeNumber,
    )
    .option('--instruction', 'include the best instruction (default: as before, or yes)')
    .option('--no-instruction', 'write lessons only');

  handle<ExportFlags>(exporting, async ({ engine, flags }) => {
    const { to, remove, budget, instruction, check } = flags;
    const dryRun = check ?? flags.dryRun;
    const result = await engine.exportLessons({ to, remove, budget, instruction, dryRun });

    const ok = !check || result.changes.length === 0;
    const changes = result.changes.map((change) => ({
      path: change.path,
      diff: textDiff([change]),
    }));
    return {
      json: { ok, written: !dryRun, formats: result.formats, changes, notes: result.notes },
      text: describeExport(result, flags),
      exitCode: ok ? EXIT.done : EXIT.notDone,
    };
  });

  const importing = program
    .command('import')
    .description("put the bullets of an agent's rules file on trial as lessons")
    .argument('[file]', 'a Markdown file (default: every AGENTS.md, CLAUDE.md and rules file)')
    .option('--line <number>', 'only the rule on this line of the file; repeatable', lineNumbers)
    .option('--dry-run', 'list the rules, and write nothing');

  handle<ImportFlags>(importing, async ({ engine, root, args: [named], flags }) => {
    const { line: lines, dryRun } = flags;
    if (lines && named === undefined) {
      throw new Fault('usage', '--line needs a file.', 'Name it: grpo import AGENTS.md --line 12');
    }
    const file =
      named === undefined ? undefined : pathFrom(root, resolve(flags.root ?? '.', named));
    const result = await engine.importRules({ file, lines, dryRun });
    return { json: { written: !dryRun, ...result }, text: describeImport(result, flags) };
  });
}

function formats(value: string, earlier: readonly ExportFormat[] = []): ExportFormat[] {
  const named = value.split(',').map((name) => {
    const format = EXPORT_FORMATS.find((known) => known === name.trim().toLowerCase());
    if (format) return format;
    const meant = nearestKey(name, EXPORT_FORMATS);
    throw new InvalidArgumentError(
      meant ? `Did you mean ${meant}?` : `Use ${EXPORT_FORMATS.join(', ')}.`,
    );
  });
  return [...earlier, ...named];
}

function lineNumbers(value: string, earlier: readonly number[] = []): number[] {
  return [...earlier, ...value.split(',').map(wholeNumber)];
}

export function pathFrom(root: string, file: string): string {
  return relative(root, file).split(sep).join('/') || '.';
}
