import * as z from 'zod';
import type { Engine } from '../../../app/engine';
import { Fault } from '../../../base/fault';
import { clip } from '../../../base/text/text';
import { totalTokens } from '../../../models/usage';
import type { SolveRequest } from '../../../solve/request';
import type { Run } from '../../../solve/runs/run';
import type { Host } from '../../../training/ports';
import { withCommands } from '../../terminal-remedies';
import {
  learned,
  learnedIn,
  listed,
  LONGEST_MESSAGE,
  names,
  STILL_LEARNING,
  verdict,
} from '../fields';
import { defineTool } from '../tool';

const LONGEST_DIFF = 16_000;

const WHO_CHOOSES =
  "Only the user can choose this server's model: one at an endpoint, or the built-in one once it is downloaded. Meanwhile, make the change yourself and call verify_change.";

export const solveWithLessons = defineTool({
  name: 'solve_with_lessons',
  title: 'Solve with Lessons',
  description:
    "Has the model that the user set up for GRPO Lessons try several solutions with this repository's lessons, tests each in a private copy, and returns the best diff with a verdict. It works best when a failing test describes the task. It spends the user's tokens and can take minutes. The working tree changes only with apply.",
  annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
  input: z.strictObject({
    task: z.string().describe('What should change. The model sees none of your conversation.'),
    targets: names
      .optional()
      .describe('Names of failing tests to turn green; by default those that the task is about.'),
    files: names.optional().describe('Files that the model must see.'),
    continues: z
      .string()
      .optional()
      .describe(
        "An earlier result's run. The task is then a follow-up to it, or answers its question.",
      ),
    apply: z
      .boolean()
      .optional()
      .describe(
        'Write the winner to the working tree, if the verdict is solved. False by default.',
      ),
  }),
  output: z.object({
    verdict,
    message: z.string(),
    diff: z.string().describe("The winner's change; empty if there is none."),
    summary: z.string().nullable().describe("The winner's own account, with what it left undone."),
    question: z.string().nullable().describe('What the candidates need to know; see continues.'),
    applied: z.array(z.string()).describe('The files that were written.'),
    targets: z.array(z.string()),
    rewards: z.array(z.number().nullable()).describe('Of each candidate, from 0 to 1.'),
    diagnosis: z.string().nullable().describe('Why attempts failed.'),
    learned,
    run: z.string(),
    tokens: z.number(),
    confined: z.boolean().describe('Whether the tests ran in a sandbox.'),
  }),

  async run(
    { task, targets, files, continues, apply },
    { engine, host, defaults, fromRoot, briefly },
  ) {
    const request = {
      ...defaults,
      task,
      targets,
      files: files?.map(fromRoot),
      continues: continues === undefined ? undefined : { run: continues },
    };
    const { decided, finished } = startSolve(engine, request, host);
    const run = await decided;
    if (run.verdict === 'error') {
      await finished;
      const note = run.fault === 'no-model' ? WHO_CHOOSES : 'No file was changed.';
      throw new Fault(run.fault ?? 'usage', withCommands(run.message, run.remedies), note);
    }

    const outcome = apply && run.verdict === 'solved' ? await applyWinner(engine, run) : kept(run);
    const final = await briefly(finished);
    const { diff = '', summary = null } = run.candidates[run.winner ?? -1] ?? {};
    const words = [
      clip(run.message, LONGEST_MESSAGE),
      outcome.words,
      diff.length > LONGEST_DIFF && `The diff is cut; see all of it with: grpo show ${run.run}`,
      !final && STILL_LEARNING,
    ];
    return {
      verdict: run.verdict,
      message: words.filter(Boolean).join(' '),
      diff: clip(diff, LONGEST_DIFF),
      summary,
      question: run.question,
      applied: listed(outcome.paths),
      targets: listed(run.plan?.targets ?? []),
      rewards: run.candidates.map(({ reward }) => reward),
      diagnosis: final?.diagnosis ?? null,
      learned: learnedIn(final),
      run: run.run,
      tokens: totalTokens((final ?? run).usage),
      confined: run.plan?.suite.confinement.kind === 'confined',
    };
  },
});

/** The run at its verdict, and again once learning is over. */
function startSolve(
  engine: Engine,
  request: SolveRequest,
  host: Host,
): Record<'decided' | 'finished', Promise<Run>> {
  let onVerdict: (run: Run) => void;
  const told = new Promise<Run>((resolve) => (onVerdict = resolve));
  const finished = engine.solve(request, {
    ...host,
    emit(event) {
      host.emit(event);
      if (event.type === 'verdict') onVerdict(event.run);
    },
  });
  return { decided: Promise.race([told, finished]), finished };
}

interface SolveResult {
  readonly paths: readonly string[];
  readonly words: string;
}

function kept({ run, winner }: Run): SolveResult {
  const how = winner === null ? '' : ` The user can write the winner with: grpo apply ${run}`;
  return { paths: [], words: `No file was changed.${how}` };
}

/** A conflict must not cost the diff, so it is no error. */
async function applyWinner(engine: Engine, { run }: Run): Promise<SolveResult> {
  try {
    const { paths, merged } = await engine.apply({ run });
    const untested =
      merged.length > 0 ? ' It was merged with later edits, and that is untested.' : '';
    return {
      paths,
      words: `The winner was applied.${untested} The user can take it back with: grpo undo`,
    };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return { paths: [], words: `The winner was not applied. ${error.message}` };
  }
}
