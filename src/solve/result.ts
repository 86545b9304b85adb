import { randomBytes } from 'node:crypto';
import { Fault, messageOf, remediesOf } from '../base/fault';
import { listSome } from '../base/text/text';
import { NO_USAGE } from '../models/usage';
import type { Group } from './candidates/group';
import type { PreparedTask } from './candidates/prepared-task';
import type { SolveHost } from './host';
import type { Plan, Run, RunRecord } from './runs/run';
import { bestAttempt } from './scoring/attempt';
import { setAsideIn } from './scoring/testbed';
import type { CrossTest } from './selection/cross-tests';
import { decide } from './verdict';

export function blankRun(task: string, now: Date): Run {
  const startedAt = now.toISOString();
  const time = startedAt.replace(/[-:Z]/g, '').replace(/[T.]/g, '-');
  return {
    run: `${time}-${randomBytes(2).toString('hex')}`,
    task,
    conversation: [],
    named: { targets: [], unlocked: [] },
    startedAt,
    status: 'running',
    verdict: 'unsolved',
    message: '',
    fault: null,
    winner: null,
    selection: null,
    question: null,
    plan: null,
    draftedTests: null,
    candidates: [],
    learned: [],
    diagnosis: null,
    whyNoLesson: null,
    notices: [],
    remedies: [],
    usage: NO_USAGE,
  };
}

export function failedRun(run: Run, error: unknown): Run {
  const fault = error instanceof Fault ? error.kind : null;
  const message = messageOf(error);
  return {
    ...run,
    status: 'finished',
    verdict: 'error',
    fault,
    message,
    remedies: remediesOf(error),
    winner: null,
    selection: null,
  };
}

/** A run that has no candidates yet. */
export function emptyRecord(run: Run): RunRecord {
  const context = { guides: [], files: [], likelyFunctions: [] };
  const statement = { task: run.task, context, failures: '', unlocked: [] };
  return { run, snapshot: '', statement, targets: [], approvedTests: [], work: [] };
}

interface Standing {
  readonly group: Group;
  readonly prepared: PreparedTask;
  readonly crossTests?: readonly CrossTest[];
}

/** The verdict on what a group's candidates have done so far. */
export function verdictSoFar(
  begun: Run & { readonly plan: Plan },
  { group: { trackers }, prepared, crossTests }: Standing,
): Run {
  const { flaky } = prepared.judge.rubric;
  const targets = begun.plan.targets.filter((id) => !flaky.has(id));
  const plan = { ...begun.plan, targets, setAside: setAsideIn(prepared.testbed, flaky) };
  const decision = decide(
    trackers.map((tracker) => bestAttempt(tracker.attempts())),
    plan,
    crossTests,
  );
  const candidates = trackers.map((tracker) => tracker.candidate());
  return { ...begun, ...decision, plan, candidates };
}

/** The verdict on a group that has played to its end. */
export function conclude(
  begun: Run & { readonly plan: Plan },
  { host, ...standing }: Standing & { readonly host: SolveHost },
): Run {
  const { group } = standing;
  const { faults } = group;
  const run = verdictSoFar(begun, standing);

  const nothingScored = run.candidates.every(({ reward }) => reward === null);
  const fatal = faults.find(({ kind }) => nothingScored || kind === 'tests');
  if (fatal && run.winner === null) return failedRun(run, fatal);

  for (const fault of faults) {
    host.emit({
      type: 'notice',
      text: `Some candidates were cut short. ${fault.message}`,
      remedies: fault.remedies,
    });
  }
  const hints = run.verdict === 'solved' ? [] : hintsFor(group);
  const remedies =
    run.verdict !== 'solved' && hasTimeouts(group) ? [...run.remedies, TEST_TIMEOUT] : run.remedies;
  return { ...run, status: 'finished', message: [run.message, ...hints].join(' '), remedies };
}

const TEST_TIMEOUT = { kind: 'setting', name: 'tests.timeoutSeconds' } as const;

function hasTimeouts({ trackers }: Group): boolean {
  return trackers.some((tracker) => tracker.attempts().some((one) => one.timedOut));
}

/** What may have kept a right patch from passing. */
function hintsFor(group: Group): string[] {
  const unseen = unseenFiles(group);
  return [
    unseen.length > 0 &&
      `The tests do not notice changes to ${listSome(unseen)}. If they run build output, set "tests": { "build": "…" } in .grpo/config.json.`,
    hasTimeouts(group) &&
      'Some test runs timed out; if they only need longer, set the test timeout.',
  ].filter((hint) => hint !== false);
}

/** The files that candidates changed, when the tests saw none of their patches. */
export function unseenFiles({ trackers }: Group): string[] {
  const tested = trackers.flatMap((tracker) => tracker.attempts()).filter(({ outcome }) => outcome);
  if (!tested.every(({ unseen }) => unseen)) return [];
  return [...new Set(tested.flatMap(({ patch }) => patch.map(({ path }) => path)))];
}
