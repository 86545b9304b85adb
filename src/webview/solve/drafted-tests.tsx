import type { VNode } from 'preact';
import type { JobQuestion } from '../../protocol/sidebar';
import type { Run } from '../../protocol/values';
import { act } from '../bridge';
import { Callout, Note } from '../callouts';
import { Button, Disclosure, Icon, Link } from '../controls';
import { Output } from './output';

const OFFER =
  'Your tests cannot tell whether this task is done. The model can draft tests for you to edit ' +
  'and approve. Without them, the verdict is unverified at best.';

const REVIEW =
  'Edit them in the editor until they say what you want. Once approved, they judge the ' +
  'candidates. They reach your folder only when you apply one.';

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
  return (
    <Callout tone="info" title="Drafted tests" text={REVIEW}>
      {draft.paths.map((path) => (
        <p key={path} class="line">
          <Icon name="beaker" />
          <Link title="Open the draft" onClick={() => act('openDraft', path)}>
            {path}
          </Link>
        </p>
      ))}
      <div>
        <h4>How the draft fails, before your edits</h4>
        <Output label="How the draft fails">{draft.failures}</Output>
      </div>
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
}: {
  run: Run;
}): VNode | null {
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
      <Disclosure name="drafted tests" summary="Drafted tests">
        <Output label="Drafted tests">{diff}</Output>
      </Disclosure>
    </div>
  );
}
