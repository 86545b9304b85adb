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
  describeWords,
} from '../describe/runs';
import { wholeNumber } from '../flag-values';
import { handle, type Invocation } from '../invocation';
import { oneLine, plain, styled, type Result } from '../output';

interface ChoiceFlags {
  readonly candidate?: number;
  readonly transcript?: boolean;
  readonly output?: boolean;
  readonly against?: number;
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
      const applied = await invocation.engine.apply(
        choiceOf(invocation.args[0], invocation.flags.candidate),
      );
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
    .option('--against <n>', "print how it differs from this candidate's patch", wholeNumber)
    .option('--output', "also its tests' output");
  handle(showCommand, show);
}

function describeRun(run: Run): string {
  return `${run.run}  ${describeStanding(run)}  ${shorten(run.task)}`;
}

function shorten(task: string): string {
  return startOf(oneLine(task), 70);
}

/** People count candidates from 1. */
export function choiceOf(run: string | undefined, candidate: number | undefined): Choice {
  return { run, candidate: candidate === undefined ? undefined : candidate - 1 };
}

async function show(invocation: Invocation<ChoiceFlags>): Promise<Result> {
  const { flags } = invocation;
  const review = await invocation.engine.review(
    choiceOf(invocation.args[0], invocation.flags.candidate),
  );
  const { summary } = review;
  if (flags.against !== undefined) {
    const against = flags.against - 1;
    const comparison = await invocation.engine.compare({
      ...choiceOf(review.run, flags.candidate),
      against,
    });
    const heading = `From candidate ${flags.against} to candidate ${review.candidate + 1}:`;
    const text = comparison.diff
      ? `${heading}\n${describeDiff(comparison.diff)}`
      : 'Their patches are the same.';
    return { json: comparison, text };
  }

  const lines = [
    plain(describeCandidate(summary)),
    ...(summary.instruction ? [`instruction ${summary.instruction}`] : []).map(oneIndented),
    ...summary.lessons.map((id) => oneIndented(`lesson ${id}`)),
    ...summary.episodes.map(({ id, why, attempt }) =>
      oneIndented(`episode ${id}, for attempt ${attempt}: ${why}`),
    ),
    ...summary.objections.map((objection) => oneIndented(`against it: ${objection}`)),
    describeDiff(summary.diff),
    ...describeWords(summary),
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
