import { InvalidArgumentError, Option, type Command } from 'commander';
import { resolve } from 'node:path';
import { Fault } from '../../../base/fault';
import { DEFAULT_CONFIG } from '../../../library/config';
import { DEFAULT_ARMS, RETRIEVAL_CONTROLS } from '../../../training/arms';
import type { Results } from '../../../training/results';
import type { PracticeRequest } from '../../../training/resumable';
import type { Shard } from '../../../training/schedule';
import { describeAudit } from '../describe/audit';
import { describeEvaluation, describeTraining } from '../describe/practice';
import { wholeNumber } from '../flag-values';
import { withModelAndTestFlags } from '../flags';
import { handle, type Invocation } from '../invocation';
import type { Result } from '../output';
import { estimateQuestion } from '../questions';
import { handOver, withReportFlag, type ReportFlag } from '../report';
import { sourceList } from './tasks';

export type PracticeFlags = Omit<PracticeRequest, 'budget' | 'sources'> &
  ReportFlag & { readonly source?: PracticeRequest['sources']; readonly yes?: boolean };

export function addPracticeCommands(program: Command): void {
  addTrain(program);
  addEval(program);
  addJoin(program);
  addReport(program);
}

function addTrain(program: Command): void {
  const { epochs, batchSize } = DEFAULT_CONFIG.practice;
  const command = program
    .command('train')
    .description('learn from practice tasks; run it again to resume')
    .option('--epochs <n>', `passes over the tasks (default: ${epochs})`, wholeNumber)
    .option('--batch-size <n>', `tasks in a step (default: ${batchSize})`, wholeNumber)
    .option('--no-evolve', 'write no new instructions')
    .addOption(new Option('--eval', 'then measure it against nothing learned').conflicts('shard'));

  type Flags = PracticeFlags & {
    epochs?: number;
    batchSize?: number;
    evolve: boolean;
    eval?: boolean;
  };
  handle<Flags>(withPracticeFlags(command), async (invocation) => {
    const { engine, flags } = invocation;
    const { epochs, batchSize, evolve } = flags;
    const request = { ...requestOf(invocation), epochs, batchSize, evolve };
    const host = { ...invocation.host, ...estimateQuestion(flags) };
    if (flags.eval) {
      const results = await engine.trainAndEvaluate(request, host);
      const { json, text } = await summary(invocation, results, [results]);
      const isFinished = results.evaluation?.status === 'finished';
      return { json, text: `${text}${isFinished ? '' : howToResume(flags)}` };
    }

    const training = await engine.train(request, host);
    const { json, text } = await handOver(invocation, training);
    const measuring = flags.shard ? '' : '\nTo measure it: grpo eval';
    const next = training.status === 'finished' ? measuring : howToResume(flags);
    return {
      json: { ...training, ...json },
      text: `${describeTraining(training)}\n${text}${next}`,
    };
  });
}

function addEval(program: Command): void {
  const controls = new Option('--controls', `add the arms ${RETRIEVAL_CONTROLS.join(', ')}`);
  const command = program
    .command('eval')
    .alias('evaluate')
    .description('measure what was learned, on sealed tasks')
    .option(
      '--arms <names>',
      `the rest are compared with the first (default: ${DEFAULT_ARMS.join()})`,
      names,
    )
    .addOption(controls);

  handle<PracticeFlags & { arms?: string[]; controls?: boolean }>(
    withPracticeFlags(command),
    async (invocation) => {
      const { engine, host, flags } = invocation;
      const arms = [...(flags.arms ?? DEFAULT_ARMS), ...(flags.controls ? RETRIEVAL_CONTROLS : [])];
      const evaluation = await engine.evaluate(
        { ...requestOf(invocation), arms },
        { ...host, ...estimateQuestion(flags) },
      );
      const { json, text } = await handOver(invocation, evaluation);
      return {
        json: { ...evaluation, ...json },
        text: `${describeEvaluation(evaluation)}\n${text}${evaluation.status === 'finished' ? '' : howToResume(flags)}`,
      };
    },
  );
}

function addJoin(program: Command): void {
  const command = program
    .command('join')
    .description('take in what shards have learned and measured')
    .argument('[paths...]', "their files, or folders of them (default: this checkout's own)");

  handle<ReportFlag>(withModelAndTestFlags(withReportFlag(command)), async (invocation) => {
    const { engine, host, args, budget } = invocation;
    const joining = await engine.join({ paths: args.map((path) => resolve(path)), budget }, host);
    return summary(invocation, joining, [joining]);
  });
}

function addReport(program: Command): void {
  const command = program
    .command('report')
    .description('the latest evaluation, training and audit, again');
  handle<ReportFlag>(withReportFlag(command), async (invocation) => {
    const practice = await invocation.engine.practice();
    const { unfinished } = practice;
    const training = practice.training ?? unfinished.training;
    const evaluation = practice.evaluation ?? unfinished.evaluation;
    const audit = practice.audit ?? unfinished.audit;
    if (training ?? evaluation ?? audit) {
      return summary(invocation, { training, evaluation, audit, unfinished }, [
        practice,
        unfinished,
      ]);
    }
    throw new Fault(
      'usage',
      'This checkout has not trained or measured yet.',
      'Run `grpo train` or `grpo eval`.',
    );
  });
}

async function summary(
  invocation: Invocation<ReportFlag>,
  value: object,
  shown: readonly Partial<Results>[],
): Promise<Result> {
  const { json, text } = await handOver(invocation, {});
  const parts = [
    ...shown.flatMap(({ evaluation }) => (evaluation ? describeEvaluation(evaluation) : [])),
    ...shown.flatMap(({ training }) => (training ? describeTraining(training) : [])),
    ...shown.flatMap(({ audit }) => (audit ? describeAudit(audit) : [])),
  ];
  return { json: { ...value, ...json }, text: `${parts.join('\n\n')}\n${text}` };
}

function withPracticeFlags(command: Command): Command {
  const { candidates, practice } = DEFAULT_CONFIG;
  command
    .option('--candidates <n>', `for each task (default: ${candidates})`, wholeNumber)
    .option('--repairs <n>', `for each candidate (default: ${practice.repairs})`, wholeNumber);
  return withResumableFlags(command);
}

export function withResumableFlags(command: Command): Command {
  withReportFlag(command)
    .option('--tasks <n>', 'use no more than this many', wholeNumber)
    .option('--source <sources>', 'use only tasks of these sources', sourceList)
    .option('--mine <n>', 'first mine until there are this many', wholeNumber)
    .option('--shard <i/n>', 'do one part of the work, for `grpo join`', shard)
    .option('--seed <n>', 'fix every random choice', wholeNumber)
    .option('--restart', 'do not resume unfinished work')
    .option('-y, --yes', 'do not ask before spending');
  return withModelAndTestFlags(command);
}

export function howToResume({ restart }: PracticeFlags): string {
  return `\nTo go on from here, run it again${restart ? ' without --restart' : ''}.`;
}

export function requestOf({ flags, budget }: Invocation<PracticeFlags>): PracticeRequest {
  const { tasks, source: sources, mine, candidates, repairs, shard, seed, restart } = flags;
  return { tasks, sources, mine, candidates, repairs, shard, seed, restart, budget };
}

function names(value: string): string[] {
  return value.split(',').map((name) => name.trim());
}

function shard(value: string): Shard {
  const [, index, of] = /^(\d+)\/(\d+)$/.exec(value) ?? [];
  if (!index || !of) throw new InvalidArgumentError('Write it as 1/4.');
  return { index: Number(index), of: Number(of) };
}
