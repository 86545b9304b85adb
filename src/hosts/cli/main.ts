import { CommanderError } from 'commander';
import { Fault } from '../../base/fault';
import { Interruption } from '../../solve/runs/run-status';
import { withCommands } from '../terminal-remedies';
import { EXIT, printFailure } from './output';
import { createProgram } from './program';
import { cancellation } from './terminal-host';

function exitCodeAfter(error: unknown, { json }: { json: boolean }): number {
  if (cancellation.signal.aborted) {
    printFailure({ kind: 'cancelled', message: 'Cancelled.' }, { json });
    return EXIT.cancelled;
  }
  if (error instanceof CommanderError) {
    if (error.exitCode === 0) return EXIT.done;
    // Commander has told standard error already.
    const message = error.code === 'commander.help' ? 'A command is missing.' : error.message;
    if (json) printFailure({ kind: 'usage', message: message.replace(/^error: /, '') }, { json });
  } else if (error instanceof Fault) {
    printFailure(
      { kind: error.kind, message: withCommands(error.message, error.remedies) },
      { json },
    );
  } else {
    const detail = error instanceof Error ? error.stack : String(error);
    printFailure({ kind: 'bug', message: `This is a bug in GRPO Lessons: ${detail}` }, { json });
  }
  return EXIT.error;
}

// A reader such as `head` may leave early, which is no reason to stop cleaning up.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

// The first signal lets tests and models be ended in order; a second does not wait.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => {
    if (cancellation.signal.aborted) process.exit(EXIT.cancelled);
    cancellation.abort(signal === 'SIGINT' ? undefined : new Interruption(signal));
  });
}

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    process.exitCode = exitCodeAfter(error, { json: process.argv.includes('--json') });
  });
