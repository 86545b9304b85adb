import type { VNode } from 'preact';
import type { Job, JobResult, PlainAction } from '../../protocol/sidebar';
import type { Finding, Learning, Remedy, Run } from '../../protocol/values';
import { act } from '../bridge';
import { Callout, Note, Notices, Offers, ProblemCallout } from '../callouts';
import { Button, type Tone } from '../controls';
import { Prose } from '../prose';
import { ChangeCaps } from './change-caps';
import { TryAgain } from './try-again';

/** The other jobs' own buttons stand right above their outcome. */
const RETRIES: Partial<Record<Job['kind'], { action: PlainAction; title: string }>> = {
  // A run's own Try Again, which starts a solve, may be in sight beside these two.
  learn: { action: 'learnFromFix', title: 'Learn Again' },
  doctor: { action: 'checkSetup', title: 'Check Again' },
  mine: { action: 'mineMore', title: 'Try Again' },
};

const JOB_NAMES: Record<Job['kind'], string> = {
  solve: 'The solve',
  learn: 'Learn from My Fix',
  doctor: 'Check Setup',
  evolve: 'Evolving',
  practice: 'Practice',
  measure: 'Measuring',
  audit: 'The audit',
  mine: 'Mining',
  seed: 'Finding lessons',
};

const SUBJECTS: Record<Finding['subject'], string> = {
  workspace: 'Workspace',
  store: 'Lessons',
  tests: 'Tests',
  lint: 'Lint',
  confinement: 'Confinement',
  model: 'Model',
  agent: 'Agent',
};

const USUAL_REMEDIES: Partial<Record<Finding['subject'], Remedy[]>> = {
  tests: [{ kind: 'set-test-command' }],
  model: [{ kind: 'choose-model' }],
};

const TONES: Record<Finding['status'], Tone> = { ok: 'good', warning: 'warning', failed: 'bad' };

const dismiss = (): unknown => act('dismiss');

export function OutcomeCallout({ outcome, folder }: { outcome: JobResult; folder: string }): VNode {
  switch (outcome.kind) {
    case 'cancelled':
    case 'interrupted':
      return (
        <Callout
          {...UNFINISHED[outcome.kind]}
          text={`${JOB_NAMES[outcome.job]} was ${outcome.kind}.`}
          onDismiss={dismiss}
        >
          <div class="buttons">
            <Retry job={outcome.job} folder={folder} />
          </div>
        </Callout>
      );
    case 'problem':
      return (
        <ProblemCallout problem={outcome.problem} onDismiss={dismiss}>
          <Retry job={outcome.job} folder={folder} />
        </ProblemCallout>
      );
    case 'capped':
      return (
        <Callout tone="warning" title="Stopped by a cap" text={outcome.reason} onDismiss={dismiss}>
          <ChangeCaps />
        </Callout>
      );
    case 'notices':
      return (
        <Callout tone="info" title="Along the way" onDismiss={dismiss}>
          <Notices notices={outcome.notices} remedies={outcome.remedies} />
        </Callout>
      );
    case 'mined':
      return (
        <Callout tone="info" text={outcome.message} onDismiss={dismiss}>
          <Offers remedies={outcome.remedies} />
        </Callout>
      );
    case 'learning':
      return <FromFix learning={outcome.learning} />;
    case 'evolution':
      return (
        <Callout
          tone="info"
          title="Evolution"
          text={outcome.evolution.message}
          onDismiss={dismiss}
        />
      );
    case 'findings':
      return <Findings findings={outcome.findings} />;
  }
}

function Retry({ job, folder }: { job: Job['kind']; folder: string }): VNode | null {
  if (job === 'solve') return <TryAgain folder={folder} />;
  const retry = RETRIES[job];
  if (!retry) return null;
  return (
    <Button secondary onClick={() => act(retry.action)}>
      {retry.title}
    </Button>
  );
}

function FromFix({ learning }: { learning: Learning }): VNode {
  const text = `Your fix gave ${learning.learned.length === 0 ? 'no new lesson' : 'what follows'}.`;
  return <Callout tone="info" text={text} onDismiss={dismiss} />;
}

function Findings({ findings }: { findings: readonly Finding[] }): VNode {
  const failed = findings.some(({ status }) => status === 'failed');
  return (
    <Callout
      tone={failed ? 'bad' : 'good'}
      title={failed ? 'Not ready to solve' : 'Ready to solve'}
      onDismiss={dismiss}
    >
      {findings.map(({ subject, status, message, remedies = [] }) => (
        <Note key={subject + message} tone={TONES[status]}>
          <strong>{SUBJECTS[subject]}</strong>
          <span class="unseen"> ({status})</span>: <Prose text={message} />
          <Offers
            remedies={
              status === 'failed' ? [...remedies, ...(USUAL_REMEDIES[subject] ?? [])] : remedies
            }
          />
        </Note>
      ))}
    </Callout>
  );
}

export interface Standing {
  readonly title: string;
  readonly tone: Tone;
}

export const UNFINISHED: Record<Exclude<Run['status'], 'finished'>, Standing> = {
  running: { title: 'Running elsewhere', tone: 'info' },
  cancelled: { title: 'Cancelled', tone: 'muted' },
  interrupted: { title: 'Interrupted', tone: 'muted' },
};
