import type { VNode } from 'preact';
import type { Job, SidebarState } from '../../protocol/sidebar';
import type { LibraryReport, Practice } from '../../protocol/values';
import { act } from '../bridge';
import { EmptyState } from '../callouts';
import { Button, Icon, Link } from '../controls';
import { JobProgress } from '../job/job-progress';
import { JobStatus } from '../job/job-status';
import { AuditSummary } from './audit';
import { EvaluationSummary } from './evaluation';
import { History } from './history';
import { TrainingSummary } from './training';

const INTRODUCTION =
  'Nothing to show yet. Each solve adds to the charts here. To learn sooner, practice on tasks ' +
  'made from this repository, then measure on others whether the lessons help. Both say what ' +
  'they will take before they spend a token.';

interface ProgressProps {
  state: SidebarState;
  report: LibraryReport;
}

export function ProgressView({ state, report: { trend, effect } }: ProgressProps): VNode {
  const { job, practice, trusted } = state;
  const { training, evaluation, unfinished } = practice;
  // The one under way shows as the job's progress.
  const audits = [job?.kind === 'audit' ? null : unfinished.audit, practice.audit].filter(
    (one) => one !== null,
  );
  const hasResults = [
    training,
    evaluation,
    unfinished.training,
    unfinished.evaluation,
    ...audits,
  ].some(Boolean);
  const hasHistory = trend.points.length > 0;

  const sections = [
    <Measurements key="evaluation" practice={practice} job={job} />,
    <Trainings key="training" practice={practice} job={job} />,
  ];
  const trainedAt = (unfinished.training ?? training)?.startedAt ?? '';
  const measuredAt = (unfinished.evaluation ?? evaluation)?.at ?? '';
  const isPracticeNewer = trainedAt > measuredAt;
  const isPracticeFirst = job?.kind === 'practice' || (isPracticeNewer && job?.kind !== 'measure');
  if (isPracticeFirst) sections.reverse();
  const audited = audits.map((one) => (
    <AuditSummary key={one.at} audit={one} busy={job !== null} />
  ));
  const isAuditFirst = !job && audits.some(({ at }) => at > trainedAt && at > measuredAt);

  return (
    <>
      {!hasResults && !hasHistory && !job && <EmptyState text={INTRODUCTION} />}
      {job && <JobProgress job={job} />}
      {trusted && !job && <Starters practice={practice} />}
      <JobStatus state={state} tab="progress" />
      {hasResults && !job && (
        <p class="line">
          <Icon name="graph" />
          <Link onClick={() => act('openReport')}>Open Report</Link>
          <span aria-hidden="true">·</span>
          <Link onClick={() => act('saveReport')}>Save Report…</Link>
        </p>
      )}
      {isAuditFirst ? [...audited, ...sections] : [...sections, ...audited]}
      {hasHistory && <History trend={trend} effect={effect} />}
    </>
  );
}

interface ResultsProps {
  practice: Practice;
  job: Job | null;
}

/** The one under way or unfinished stands above the last result, and never in its place. */
function Measurements({ practice: { evaluation, unfinished }, job }: ResultsProps): VNode {
  const later = job?.evaluation ?? unfinished.evaluation;
  const busy = job !== null;
  return (
    <>
      {later && later.at !== evaluation?.at && (
        <EvaluationSummary
          busy={busy}
          evaluation={later}
          stage={job?.evaluation ? 'live' : 'unfinished'}
        />
      )}
      {evaluation && <EvaluationSummary busy={busy} evaluation={evaluation} stage="finished" />}
    </>
  );
}

function Trainings({ practice: { training, unfinished }, job }: ResultsProps): VNode {
  const later = job?.training ?? unfinished.training;
  return (
    <>
      {later && later.startedAt !== training?.startedAt && (
        <TrainingSummary training={later} stage={job?.training ? 'live' : 'unfinished'} />
      )}
      {training && <TrainingSummary training={training} stage="finished" />}
    </>
  );
}

function Starters({ practice: { training, unfinished } }: { practice: Practice }): VNode {
  const resumesPractice = unfinished.training?.status === 'unfinished';
  const resumesMeasuring =
    unfinished.evaluation?.status === 'unfinished' && !unfinished.evaluation.lessonsChanged;
  const isMeasuringNext = training !== null && !resumesPractice;
  return (
    <div class="buttons">
      <Button secondary={isMeasuringNext} onClick={() => act('practice')}>
        {resumesPractice ? 'Resume Practice' : 'Practice'}
      </Button>
      <Button secondary={!isMeasuringNext} onClick={() => act('measure')}>
        {resumesMeasuring ? 'Resume Measuring' : 'Measure Lessons'}
      </Button>
      <Button secondary onClick={() => act('audit')}>
        Audit Rules
      </Button>
    </div>
  );
}
