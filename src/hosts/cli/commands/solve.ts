import { Option, type Command } from 'commander';
import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { Fault } from '../../../base/fault';
import { DEFAULT_CONFIG } from '../../../library/config';
import type { SolveRequest } from '../../../solve/request';
import type { Run, Verdict } from '../../../solve/runs/run';
import type { Host } from '../../../training/ports';
import type { Applied } from '../../../workspace/apply/journal';
import { withCommands } from '../../terminal-remedies';
import {
  describeApplied,
  describeLearning,
  describeOutcome,
  describeUsage,
} from '../describe/runs';
import { candidateCount, repeated, wholeNumber } from '../flag-values';
import { withModelAndTestFlags } from '../flags';
import { handle, type Invocation } from '../invocation';
import { EXIT, plain, styled, type Result } from '../output';
import { questionsFor } from '../questions';
import { choiceOf } from './runs';

interface SolveFlags extends Pick<
  SolveRequest,
  'candidates' | 'repairs' | 'first' | 'writeTests' | 'redraft' | 'learn' | 'seed'
> {
  readonly continue?: boolean;
  readonly from?: string;
  readonly fromCandidate?: number;
  readonly target?: readonly string[];
  readonly file?: readonly string[];
  readonly unlock?: readonly string[];
  readonly approveTests?: boolean;
  readonly apply?: boolean;
}

export function addSolveCommands(program: Command): void {
  const { candidates, repairs } = DEFAULT_CONFIG;
  const solveCommand = program
    .command('solve')
    .description('try several solutions to a task, and learn from how they did')
    .argument('<task...>', 'what should change')
    .option('--continue', 'follow up on the latest run: its request, its summary and its patch')
    .addOption(new Option('--from <run>', 'follow up on this run').implies({ continue: true }))
    .addOption(
      new Option(
        '--from-candidate <n>',
        "follow up on this candidate's patch (default: the applied one, or the winner)",
      )
        .argParser(wholeNumber)
        .implies({ continue: true }),
    )
    .option('--candidates <n>', `how many, or "auto" (default: ${candidates})`, candidateCount)
    .option('--repairs <n>', `further attempts for each (default: ${repairs})`, wholeNumber)
    .option('--target <name>', 'a test to turn green; repeatable', repeated)
    .option('--file <path>', 'a file that the model must see; repeatable', repeated)
    .option('--unlock <path>', 'a protected file that it may change; repeatable', repeated)
    .option('--write-tests', 'draft tests for you to approve, then solve against them')
    .addOption(
      new Option('--approve-tests', 'approve the drafts unseen').implies({ writeTests: true }),
    )
    .addOption(
      new Option('--redraft', "draft new tests in place of the task's own").implies({
        writeTests: true,
      }),
    )
    .option('--apply', 'write the winner to your tree, if it solved the task')
    .option('--first', 'stop at the first verified winner, and learn nothing')
    .option('--no-learn', 'use the library, but add nothing to it or its evidence')
    .option('--seed <n>', 'fix every random choice', wholeNumber);
  handle(withModelAndTestFlags(solveCommand), solve);

  const learnCommand = program
    .command('learn')
    .description('learn from your own fix of a run that failed, or your edits to an applied one')
    .argument('[run]', 'default: the latest');
  handle(withModelAndTestFlags(learnCommand), async ({ engine, host, args, budget }) => {
    const learning = await engine.learn({ run: args[0], budget }, host);
    return { json: learning, text: describeLearning(learning).join('\n') };
  });
}

const EXIT_CODES: Record<Verdict, number> = {
  solved: EXIT.done,
  partial: EXIT.notDone,
  unverified: EXIT.notDone,
  unsolved: EXIT.notDone,
  error: EXIT.error,
};

export async function solve(invocation: Invocation<SolveFlags>): Promise<Result> {
  const { engine, root, args, flags, budget } = invocation;
  const { candidates, repairs, first, writeTests, redraft, learn, seed } = flags;
  const request = {
    task: args.join(' '),
    continues: flags.continue ? choiceOf(flags.from, flags.fromCandidate) : undefined,
    targets: flags.target,
    files: flags.file?.map((path) => fromRoot(root, path)),
    unlocked: flags.unlock?.map((path) => fromRoot(root, path)),
    candidates,
    repairs,
    first,
    writeTests,
    redraft,
    learn,
    seed,
    budget,
  };

  // The verdict is told, and the winner applied, without waiting for the learning.
  let applying: Promise<Applied | Error> | undefined;
  const onVerdict = (run: Run): void => {
    if (!flags.json && run.verdict !== 'error') process.stdout.write(`${describeOutcome(run)}\n`);
    if (flags.apply && run.verdict === 'solved') {
      applying = engine.apply({ run: run.run }).catch((error: Error) => error);
    }
  };
  const host: Host = {
    ...invocation.host,
    ...questionsFor(flags),
    emit(event) {
      invocation.host.emit(event);
      if (event.type === 'verdict') onVerdict(event.run);
      if (event.type === 'stopped' && event.run.winner !== null) {
        process.stderr.write(
          `${plain(event.run.message)}\n${nextStep(event.run, { isLatest: false })}\n`,
        );
      }
    },
  };

  const run = await engine.solve(request, host);
  const [latest] = await engine.runs(1);
  return resultOf(run, await applying, { json: flags.json, isLatest: latest?.run === run.run });
}

function resultOf(
  run: Run,
  applied: Applied | Error | undefined,
  { json, isLatest }: { json?: boolean; isLatest: boolean },
): Result {
  if (applied instanceof Error && !(applied instanceof Fault)) throw applied;
  const failure =
    applied instanceof Fault ? `The winner was not applied. ${applied.message}` : undefined;
  const done = applied instanceof Fault ? undefined : applied;

  const message = withCommands(run.message, run.verdict === 'error' ? run.remedies : []);
  const value = {
    ...run,
    applied: done ?? null,
    message: failure ? `${message} ${failure}` : message,
  };
  const error = failure ?? (run.verdict === 'error' ? message : undefined);
  if (error && !json) process.stderr.write(`${plain(error)}\n`);

  const lines = [
    ...describeLearning(run),
    done ? describeApplied(done) : nextStep(run, { isLatest }),
    styled('dim', `Run ${run.run}: ${describeUsage(run.usage)}.`),
  ];
  return {
    json: value,
    text: run.verdict === 'error' ? '' : lines.join('\n'),
    exitCode: failure ? EXIT.error : EXIT_CODES[run.verdict],
  };
}

/** Without an id these commands would act on a solve that was started meanwhile. */
function nextStep({ run, winner, question }: Run, { isLatest }: { isLatest: boolean }): string {
  const id = isLatest ? '' : ` ${run}`;
  const reply = `grpo solve ${isLatest ? '--continue' : `--from ${run}`} "…"`;
  const answer = `Answer with: ${reply}`;
  if (winner === null) {
    return question === null
      ? `See an attempt with: grpo show${id} --candidate 1. If you fix it yourself, then run: grpo learn${id}`
      : answer;
  }
  const apply = `Your files are unchanged. Write the winner to them with: grpo apply${id}`;
  return `${apply}\n${question === null ? `Ask for more with: ${reply}` : answer}`;
}

/**
 * A path as the user typed it, from the root. It is read from the current folder where that finds
 * something in the workspace, and otherwise from the root.
 */
function fromRoot(root: string, typed: string): string {
  const near = relative(root, typed);
  const isInside = near.split(sep)[0] !== '..' && !isAbsolute(near);
  const path = isInside && existsSync(typed) ? near : relative(root, resolve(root, typed));
  return path.split(sep).join('/');
}
