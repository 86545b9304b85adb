import type { VNode } from 'preact';
import type { JobQuestion } from '../../protocol/sidebar';
import type { Run } from '../../protocol/values';
import { act } from '../bridge';
import { Callout, Note } from '../callouts';
import { Button, Disclosure, Icon, Link } from '../controls';
import { useTaskForm } from './form-state';
import { Output } from './output';

const OFFER =
  'Your tests cannot tell whether this task is done. The model can draft tests for you to edit ' +
  'and approve. Without them, the verdict is unverified at best.';

const REVIEW =
  'Edit them in the editor until they say what you want. Once approved, they judge the ' +
  'candidates. They reach your folder only when you apply one.';

const MEND = 'Your text is still in the editor, and no candidate has been started.';

export function TestOffer(): VNode {
  return (
    <Callout tone="info" title="No failing test for this task" text={OFFER}>
      <div class="buttons">
        <Button onClick={() => act('answerOffer', true)}>Draft Tests</Button>
        <Button secondary onClick={() => act('answerOffer', false)}>
          Solve Without Tests
        </Button>
      </div>
    </Callout>
  );
}

export function DraftReview({ draft }: { draft: Extract<JobQuestion, { kind: 'draft' }> }): VNode {
  const { objection, failures } = draft;
  const callout =
    objection === null
      ? ({ tone: 'info', title: 'Drafted tests', text: REVIEW } as const)
      : ({
          tone: 'warning',
          title: 'The tests need mending',
          text: `${objection} ${MEND}`,
        } as const);

  return (
    <Callout {...callout}>
      {draft.paths.map((path) => (
        <p key={path} class="line">
          <Icon name="beaker" />
          <Link title="Open the draft" onClick={() => act('openDraft', path)}>
            {path}
          </Link>
        </p>
      ))}
      {failures && (
        <div>
          <h4>How the draft failed when it was last run</h4>
          <Output label="How the draft fails">{failures}</Output>
        </div>
      )}
      <div class="buttons">
        <Button onClick={() => act('approveDraft')}>Approve and Solve</Button>
        <Button secondary onClick={() => act('declineDraft')}>
          Decline
        </Button>
      </div>
    </Callout>
  );
}

/** What became of a run's drafted tests. */
export function DraftOutcome({
  run: { draftedTests, winner, verdict },
  folder,
  canRetry,
}: {
  run: Run;
  folder: string;
  canRetry: boolean;
}): VNode | null {
  const { take } = useTaskForm(folder);
  if (!draftedTests) return null;
  const { approved, diff } = draftedTests;
  const applied = `are applied with ${winner === null ? 'any candidate' : 'the winner'}`;
  const consequence = verdict === 'unverified' ? ', so the verdict is unverified' : '';

  return (
    <div class="stack tight">
      <Note tone={approved ? 'info' : 'warning'} icon="beaker">
        {approved
          ? `The tests that you approved ${applied}.`
          : `You declined the drafted tests${consequence}. They are not applied.`}
      </Note>
      {approved && canRetry && (
        <p class="indented">
          Try Again keeps them. You can also{' '}
          <Link onClick={() => act('solveAgain', { ...take(), tests: 'edit' })}>
            Edit the Tests
          </Link>{' '}
          first, or{' '}
          <Link onClick={() => act('solveAgain', { ...take(), tests: 'redraft' })}>
            Draft New Tests
          </Link>
          .
        </p>
      )}
      <Disclosure name="drafted tests" summary="Drafted tests">
        <Output label="Drafted tests">{diff}</Output>
      </Disclosure>
    </div>
  );
}
