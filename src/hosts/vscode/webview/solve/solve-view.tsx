import type { VNode } from 'preact';
import { shownRun, type Job, type JobResult, type SidebarState } from '../../protocol/sidebar';
import type { Candidate, Learning, LibraryReport, Run, Usage } from '../../protocol/values';
import { act } from '../bridge';
import { Callout, EmptyState, Notices } from '../callouts';
import { Link } from '../controls';
import { moment, sumOf, tokensIn, totalSpending } from '../figures';
import { JobStatus } from '../job/job-status';
import { Rows } from '../rows';
import { AppliedCallout } from './applied';
import { CandidateCard } from './candidate';
import { EarlierRuns } from './earlier-runs';
import { LearningSummary } from './learning';
import { PlanSummary } from './plan';
import { Reply } from './reply';
import { TaskForm, TaskHeading } from './task-form';
import { VerdictCallout } from './verdict';

const INTRODUCTION =
  'Describe a change, or name a failing test. Several candidates try it in private copies of ' +
  'this folder, and your own tests judge them. Your code does not change until you apply one.';

export function SolveView({ state, folder }: { state: SidebarState; folder: string }): VNode {
  const { job, earlierRun, applied, library, trusted } = state;
  const run = shownRun(state);
  // Beside an earlier run, the latest solve's failure and its Try Again would pass for that run's.
  const outcome = earlierRun && isOfSolve(state.outcome) ? null : state.outcome;
  const solving = job?.kind === 'solve' && !earlierRun ? job : null;
  const task = run?.task ?? state.task;
  const plan = run?.plan ?? solving?.plan;
  const report = library.kind === 'loaded' ? library.report : undefined;
  const learnings = { library: report?.lessons ?? [], folder };
  const fromFix = outcome?.kind === 'learning' ? outcome.learning : undefined;
  const appliedHere = applied?.run === run?.run ? applied : null;

  return (
    <>
      {trusted && <TaskForm folder={folder} model={state.model} agent={state.agent} job={job} />}
      <JobStatus state={{ ...state, outcome }} tab="solve" />
      {fromFix && <LearningSummary learning={fromFix} {...learnings} />}
      {trusted && !job && !task && !outcome && <EmptyState text={INTRODUCTION} />}

      {earlierRun && (
        <Callout tone="muted" icon="history" text={`From ${moment(earlierRun.startedAt)}.`}>
          <Link onClick={() => act('showRun', null)}>Back to the Latest Run</Link>
        </Callout>
      )}
      {task && (
        <TaskHeading
          task={task}
          folder={folder}
          earlier={run?.conversation.map((exchange) => exchange.task) ?? []}
          unlocked={run?.named.unlocked ?? []}
          title={solving || earlierRun ? 'Task' : 'Last task'}
        />
      )}
      {appliedHere && <AppliedCallout applied={appliedHere} another={false} />}
      {run && !isToldBy(outcome, run) && !isOnlyAQuestion(run) && (
        <VerdictCallout run={run} folder={folder} applied={appliedHere} idle={!job} />
      )}
      {trusted && run && <Reply run={run} candidate={appliedHere?.candidate} idle={!job} />}
      {applied && !appliedHere && <AppliedCallout applied={applied} another />}
      {run && <LearningSummary learning={apartFrom(fromFix, run)} {...learnings} />}
      <Notices
        notices={[...(run?.notices ?? []), ...(solving?.notices ?? [])]}
        remedies={[...(run && !run.fault ? run.remedies : []), ...(solving?.remedies ?? [])]}
      />
      {plan && <PlanSummary plan={plan} finished={run !== null} />}
      <Candidates
        run={run}
        job={solving}
        applied={appliedHere?.candidate}
        report={report}
        folder={folder}
      />
      {trusted && task && <EarlierRuns latest={state.run?.run} shown={run?.run} />}
    </>
  );
}

function isOfSolve(outcome: JobResult | null): boolean {
  return outcome !== null && 'job' in outcome && outcome.job === 'solve';
}

/** The problem that ended a solve, such as a dead server, says more than its run can. */
function isToldBy(outcome: JobResult | null, { status, verdict, fault, winner }: Run): boolean {
  if (outcome?.kind !== 'problem' || outcome.job !== 'solve' || winner !== null) return false;
  return status === 'interrupted' || (verdict === 'error' && fault === null);
}

/** Nothing has failed yet, so the question stands in place of a verdict. */
function isOnlyAQuestion({ question, winner }: Run): boolean {
  return question !== null && winner === null;
}

/** What a fix taught is saved with its run too, and should show once. */
function apartFrom(
  shown: Learning | undefined,
  { learned, diagnosis, whyNoLesson }: Run,
): Learning {
  const ids = new Set(shown?.learned.map(({ id }) => id));
  return {
    learned: learned.filter(({ id }) => !ids.has(id)),
    diagnosis,
    whyNoLesson: shown || learned.length > 0 ? null : whyNoLesson,
  };
}

interface CandidatesProps {
  run: Run | null;
  job: Job | null;
  applied: number | undefined;
  report: LibraryReport | undefined;
  folder: string;
}

function Candidates({ job, ...props }: CandidatesProps): VNode | null {
  const { run } = props;
  const candidates = run ? winnerFirst(run) : (job?.candidates ?? []);
  if (candidates.length === 0) return null;

  return (
    <section>
      <div class="line">
        <h3 class="grow">Candidates</h3>
        <span class="muted small" title="All that this run has spent, learning included.">
          {totalSpending(spentOn(run, job))}
        </span>
      </div>
      <Rows label="Candidates">
        {candidates.map((candidate) => (
          <CandidateCard key={candidate.index} candidate={candidate} {...props} />
        ))}
      </Rows>
    </section>
  );
}

/** Candidates count their replies as they stream; the job counts every call, but only once it ends. */
function spentOn(run: Run | null, job: Job | null): Usage {
  const parts = [job?.preparation, ...(job?.candidates ?? []).map(({ usage }) => usage)];
  const known = run?.usage ?? sumOf(parts.filter((part) => part !== null && part !== undefined));
  return job?.usage && tokensIn(job.usage) > tokensIn(known) ? job.usage : known;
}

function winnerFirst({ candidates, winner }: Run): Candidate[] {
  return candidates.toSorted((a, b) => Number(b.index === winner) - Number(a.index === winner));
}
