import type { Command } from 'commander';
import { listSome, startOf } from '../../../base/text/text';
import type { Choice } from '../../../solve/apply';
import type { Run } from '../../../solve/runs/run';
import {
  describeApplied,
  describeCandidate,
  describeDiff,
  describeResult,
  describeStanding,
} from '../describe/runs';
import { wholeNumber } from '../flag-values';
import { handle, type Invocation } from '../invocation';
import { oneLine, plain, styled, type Result } from '../output';

interface ChoiceFlags {
  readonly candidate?: number;
  readonly transcript?: boolean;
  readonly output?: boolean;
}

const RUNS_LISTED = 20;

export function addRunCommands(program: Command): void {
  const choosing = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .argument('[run]', 'default: the latest')
      .option('--candidate <n>', 'counted from 1 (default: the winner)', wholeNumber);

  handle<ChoiceFlags>(
    choosing('apply', "write a run's winner to your tree"),
    async (invocation) => {
      const applied = await invocation.engine.apply(choiceOf(invocation));
      const runs = await invocation.engine.runs(RUNS_LISTED);
      const task = runs.find(({ run }) => run === applied.run)?.task ?? '';
      const { result } = applied;
      const lines = [
        `${applied.run}  ${shorten(task)}`,
        ...(result ? [describeResult(result)] : []),
        describeApplied(applied),
      ];
      return { json: applied, text: lines.join('\n') };
    },
  );

  handle(program.command('undo').description('take back the latest apply'), async ({ engine }) => {
    const undone = await engine.undo();
    return { json: undone, text: plain(`Took back the changes to ${listSome(undone.paths, 8)}.`) };
  });

  handle(program.command('runs').description('list the latest runs'), async ({ engine }) => {
    const runs = await engine.runs(RUNS_LISTED);
    const lines = runs.map(describeRun);
    return {
      json: runs,
      text: lines.join('\n') || 'No run yet. Start one with: grpo solve "<task>"',
    };
  });

  const showCommand = choosing('show', "print a candidate's diff, and what it was given")
    .option('--transcript', 'also every message and tool call')
    .option('--output', "also its tests' output");
  handle(showCommand, show);
}

function describeRun(run: Run): string {
  return `${run.run}  ${describeStanding(run)}  ${shorten(run.task)}`;
}

function shorten(task: string): string {
  return startOf(oneLine(task), 70);
}

function choiceOf({ args, flags }: Invocation<ChoiceFlags>): Choice {
  return {
    run: args[0],
    candidate: flags.candidate === undefined ? undefined : flags.candidate - 1,
  };
}

async function show(invocation: Invocation<ChoiceFlags>): Promise<Result> {
  const { flags } = invocation;
  const review = await invocation.engine.review(choiceOf(invocation));
  const { summary } = review;

  const lines = [
    plain(describeCandidate(summary)),
    ...(summary.instruction ? [`instruction ${summary.instruction}`] : []).map(oneIndented),
    ...summary.lessons.map((id) => oneIndented(`lesson ${id}`)),
    ...summary.episodes.map(({ id, why, attempt }) =>
      oneIndented(`episode ${id}, for attempt ${attempt}: ${why}`),
    ),
    describeDiff(summary.diff),
    ...(flags.transcript ? review.transcript : []).map(
      ({ role, content }) => `${styled('bold', `── ${role} ──`)}\n${plain(content)}`,
    ),
    ...(flags.output ? [`${styled('bold', '── tests ──')}\n${plain(review.testOutput)}`] : []),
  ];
  return { json: review, text: lines.join('\n') };
}

function oneIndented(text: string): string {
  return `  ${oneLine(text)}`;
}
