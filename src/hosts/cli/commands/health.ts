import type { Command } from 'commander';
import type { Finding } from '../../../app/doctor';
import { count } from '../../../base/text/text';
import { withCommands } from '../../terminal-remedies';
import { describeWithSeverity } from '../describe/library';
import { withModelAndTestFlags } from '../flags';
import { handle } from '../invocation';
import { EXIT, plain, styled } from '../output';

const COLOURS = { ok: 'green', warning: 'yellow', failed: 'red' } as const;

export function addHealthCommands(program: Command): void {
  const doctor = program
    .command('doctor')
    .description('try the tests and the model before spending');
  handle(withModelAndTestFlags(doctor), async ({ engine, host, budget }) => {
    const findings = (await engine.doctor(host, budget)).map((finding) => ({
      ...finding,
      message: withCommands(finding.message, finding.remedies),
    }));
    const ok = findings.every(({ status }) => status !== 'failed');
    const text = findings.map(describeFinding).join('\n');
    return { json: { ok, findings }, text, exitCode: ok ? EXIT.done : EXIT.notDone };
  });

  const check = program.command('check').description('validate .grpo/, for CI');
  handle(check, async ({ engine }) => {
    const problems = await engine.check();
    const errors = problems.filter(({ severity }) => severity === 'error').length;
    const summary = `${count(errors, 'error')} and ${count(problems.length - errors, 'warning')} in .grpo/.`;
    return {
      json: { ok: errors === 0, problems },
      text: [...problems.map(describeWithSeverity), summary].join('\n'),
      exitCode: errors === 0 ? EXIT.done : EXIT.notDone,
    };
  });
}

function describeFinding({ subject, status, message }: Finding): string {
  return `${styled(COLOURS[status], status.padEnd(8))}${subject.padEnd(13)}${plain(message)}`;
}
