import type { Command } from 'commander';
import { resolve } from 'node:path';
import { DEFAULT_ROLLOUTS } from '../../../training/audit/design';
import { describeAudit } from '../describe/audit';
import { wholeNumber } from '../flag-values';
import { handle, type Invocation } from '../invocation';
import { plain, type Result } from '../output';
import { estimateQuestion } from '../questions';
import { handOver } from '../report';
import { pathFrom } from './exports';
import { howToResume, requestOf, withResumableFlags, type PracticeFlags } from './practice';

type AuditFlags = PracticeFlags & { readonly apply?: boolean };

export function addAuditCommand(program: Command): void {
  const command = program
    .command('audit')
    .description('measure what each rule of an AGENTS.md is worth; run it again to resume')
    .argument('[file]', 'a rule file (default: AGENTS.md, CLAUDE.md or the like)')
    .option('--apply', 'run nothing, and write the diff that the latest audit proposed')
    .option('--candidates <n>', `for each task (default: ${DEFAULT_ROLLOUTS})`, wholeNumber);

  handle<AuditFlags>(withResumableFlags(command), (invocation) => {
    const { root, args, flags } = invocation;
    const [file] = args.map((named) => pathFrom(root, resolve(flags.root ?? '.', named)));
    return flags.apply ? apply(invocation, file) : audit(invocation, file);
  });
}

async function audit(invocation: Invocation<AuditFlags>, file?: string): Promise<Result> {
  const { engine, host, flags } = invocation;
  const result = await engine.audit(
    { ...requestOf(invocation), file },
    { ...host, ...estimateQuestion(flags) },
  );
  const { json, text } = await handOver(invocation, result);
  const next = result.status === 'finished' ? '' : howToResume(flags);
  return { json: { ...result, ...json }, text: `${describeAudit(result)}\n${text}${next}` };
}

async function apply({ engine }: Invocation<AuditFlags>, file?: string): Promise<Result> {
  const applied = await engine.applyAudit({ file });
  return {
    json: { applied },
    text: applied ? `${plain(applied.diff)}Applied: ${applied.summary}` : 'No change is proposed.',
  };
}
