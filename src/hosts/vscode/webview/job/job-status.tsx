import type { VNode } from 'preact';
import {
  JOB_TABS,
  type JobQuestion,
  type JobResult,
  type SidebarState,
  type Tab,
} from '../../protocol/sidebar';
import type { Estimate } from '../../protocol/values';
import { act } from '../bridge';
import { Callout, Notices } from '../callouts';
import { Button } from '../controls';
import { spending } from '../figures';
import { ConfirmationQuestion } from './confirmation';
import { DraftReview, TestOffer } from './drafted-tests';
import { ProgressLine } from './job-progress';
import { OutcomeCallout } from './outcome';
import { TargetPicker } from './target-picker';

/** How far the job of this tab is, what it asks, and what it came to. */
export function JobStatus({ state, tab }: { state: SidebarState; tab: Tab }): VNode {
  const job = state.job && JOB_TABS[state.job.kind] === tab ? state.job : null;
  const { outcome } = state;
  return (
    <>
      {job?.progress && <ProgressLine progress={job.progress} />}
      {job?.question && <Question question={job.question} />}
      {/* The other jobs show their spending beside their results, and a solve its notices too. */}
      {job?.kind === 'evolve' && job.usage && <p class="muted">{spending(job.usage)} so far</p>}
      {job && job.kind !== 'solve' && <Notices notices={job.notices} remedies={job.remedies} />}
      {outcome && tabOf(outcome) === tab && (
        <OutcomeCallout outcome={outcome} folder={state.folder?.uri ?? ''} />
      )}
    </>
  );
}

function tabOf(outcome: JobResult): Tab {
  if ('job' in outcome) return JOB_TABS[outcome.job];
  return outcome.kind === 'evolution' ? 'instructions' : 'solve';
}

function Question({ question }: { question: JobQuestion }): VNode {
  switch (question.kind) {
    case 'confirm':
      return <ConfirmationQuestion {...question.confirmation} />;
    case 'targets':
      return <TargetPicker choice={question.choice} />;
    case 'offer':
      return <TestOffer />;
    case 'draft':
      return <DraftReview draft={question} />;
    case 'estimate':
      return <EstimateQuestion estimate={question.estimate} />;
  }
}

function EstimateQuestion({ estimate }: { estimate: Estimate }): VNode {
  return (
    <Callout
      tone={estimate.exceedsCap ? 'warning' : 'info'}
      title="What it will take"
      text={estimate.message}
    >
      <p class="muted">You can cancel at any time. Finished work is kept.</p>
      <div class="buttons">
        <Button onClick={() => act('acceptEstimate')}>Start</Button>
        <Button secondary onClick={() => act('cancel')}>
          Not Now
        </Button>
      </div>
    </Callout>
  );
}
