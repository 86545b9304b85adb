import type { VNode } from 'preact';
import type { Run, Verdict } from '../../protocol/values';
import { act } from '../bridge';
import { Callout, Remedies } from '../callouts';
import { Button, type Tone } from '../controls';
import { splitPaths } from '../fields';
import { DraftOutcome } from './drafted-tests';
import { useUnlocked } from './task-form';

export const VERDICTS: Record<Verdict, { title: string; tone: Tone }> = {
  solved: { title: 'Solved', tone: 'good' },
  partial: { title: 'Partly solved', tone: 'warning' },
  unverified: { title: 'Unverified', tone: 'warning' },
  unsolved: { title: 'Not solved', tone: 'bad' },
  error: { title: 'Could not run', tone: 'bad' },
};

interface VerdictProps {
  run: Run;
  folder: string;
  applied: boolean;
  /** No job is under way, so another may start. */
  idle: boolean;
}

export function VerdictCallout({ run, folder, applied, idle }: VerdictProps): VNode {
  const { verdict, winner, fault, plan, message } = run;
  const { title, tone } = VERDICTS[verdict];
  const qualifier = plan?.suite.byExitCodeOnly && verdict !== 'error' ? ', by exit code only' : '';
  const choice = { run: run.run };
  const tryAgain = idle && <TryAgain folder={folder} />;

  return (
    <Callout tone={tone} title={title + qualifier} text={message}>
      {verdict === 'error' && (
        <Remedies problem={{ kind: fault ?? 'bug', message }}>{tryAgain}</Remedies>
      )}
      <DraftOutcome run={run} />
      {winner !== null && (
        <div class="buttons">
          {!applied && <Button onClick={() => act('apply', choice)}>Apply</Button>}
          <Button secondary onClick={() => act('openDiff', choice)}>
            Open Diff
          </Button>
        </div>
      )}
      {idle && (verdict === 'unsolved' || verdict === 'partial') && (
        <>
          <p class="muted">If you fix it yourself, a lesson can be drawn from what you did.</p>
          <div class="buttons">
            <Button secondary onClick={() => act('learnFromFix')}>
              Learn from My Fix
            </Button>
            {tryAgain}
          </div>
        </>
      )}
    </Callout>
  );
}

/** It is the next task, so it takes what has been unlocked for that. */
function TryAgain({ folder }: { folder: string }): VNode {
  const [unlocked, setUnlocked] = useUnlocked(folder);
  function submit(): void {
    setUnlocked('');
    void act('solveAgain', splitPaths(unlocked));
  }
  return (
    <Button secondary onClick={submit}>
      Try Again
    </Button>
  );
}
