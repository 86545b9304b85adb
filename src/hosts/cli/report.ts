/** Where the result of a practice command is left. */
import type { Command } from 'commander';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { Fault, messageOf } from '../../base/fault';
import type { ShardFile } from '../../training/resumable';
import type { Invocation } from './invocation';
import { oneLine } from './output';

export interface ReportFlag {
  readonly report?: string;
}

const REPORT = '.grpo/local/report.html';

export function withReportFlag(command: Command): Command {
  return command.option('--report <file>', `where the HTML report goes (default: ${REPORT})`);
}

/** A shard leaves its file for `join`. Anything else writes the report. */
export async function handOver(
  { engine, flags, root }: Invocation<ReportFlag>,
  { file }: ShardFile,
): Promise<{ json: { report?: string }; text: string }> {
  const shown = (path: string): string => oneLine(relative('', path));
  if (file) return { json: {}, text: `For \`grpo join\`: ${shown(join(root, file))}` };

  const report = flags.report === undefined ? join(root, REPORT) : resolve(flags.report);
  const page = await engine.practiceReport();
  try {
    await mkdir(dirname(report), { recursive: true });
    // A cloned repository could have put a link in the default's place.
    if (flags.report === undefined) await rm(report, { force: true });
    await writeFile(report, page);
  } catch (error) {
    const reason = `The report could not be written (${messageOf(error)}).`;
    throw new Fault(
      'usage',
      reason,
      'The results are kept, and `grpo report --report FILE` writes it elsewhere.',
    );
  }
  return { json: { report }, text: `Report: ${shown(report)}` };
}
