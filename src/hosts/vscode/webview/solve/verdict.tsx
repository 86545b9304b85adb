import type { VNode } from 'preact';
import type { RunSummary } from '../../protocol/sidebar';
import type { AppliedCandidate, Run, Verdict } from '../../protocol/values';
import { candidateName } from '../../protocol/wording';
import { act } from '../bridge';
import { Callout, Remedies } from '../callouts';
import { Button } from '../controls';
import { DraftOutcome } from '../job/drafted-tests';
import { UNFINISHED, type Standing } from '../job/outcome';
import { TryAgain } from '../job/try-again';
import { Winner } from './winner';

export const VERDICTS: Record<Verdict, Standing> = {
  solved: { title: 'Solved', tone: 'good' },
  partial: { title: 'Partly solved', tone: 'warning' },
  unverified: { title: 'Unverified', tone: 'warning' },
  unsolved: { title: 'Not solved', tone: 'bad' },
  error: { title: 'Could not run', tone: 'bad' },
};

export function standingOf({ status, verdict, winner }: RunSummary): Standing {
  if (status === 'finished') return VERDICTS[verdict];
  if (winner === null) return UNFINISHED[status];
  return { ...VERDICTS[verdict], title: `${VERDICTS[verdict].title}, then ${status}` };
}

interface VerdictProps {
  run: Run;
  folder: string;
  /** Which of its candidates is in the user's files. */
  applied: AppliedCandidate | null;
  /** No job is under way, so another may start. */
  idle: boolean;
}

export function VerdictCallout({ run, folder, applied, idle }: VerdictProps): VNode {
  const { status, verdict, winner, fault, message, candidates } = run;
  const { title, tone } = headingOf(run, applied);
  const choice = { run: run.run };
  const canRetry = idle && status !== 'running' && verdict !== 'solved';
  const canLearn =
    (verdict === 'unsolved' || verdict === 'partial') &&
    run.question === null &&
    candidates.some(({ reward }) => reward !== null);

  return (
    <Callout tone={tone} title={title} text={message}>
      {verdict === 'error' && (
        <Remedies problem={{ kind: fault ?? 'bug', message, remedies: run.remedies }}>
          {canRetry && <TryAgain folder={folder} />}
        </Remedies>
      )}
      <DraftOutcome run={run} folder={folder} canRetry={canRetry} />
      {winner !== null && (
        <>
          <div class="buttons">
            {!applied && <Button onClick={() => act('apply', choice)}>Apply</Button>}
            <Button secondary onClick={() => act('openDiff', choice)}>
              Open Diff
            </Button>
          </div>
          <Winner run={run} />
        </>
      )}
      {canRetry && verdict !== 'error' && (
        <>
          {canLearn && (
            <p class="muted">If you fix it yourself, a lesson can be drawn from what you did.</p>
          )}
          <div class="buttons">
            {canLearn && (
              <Button secondary onClick={() => act('learnFromFix')}>
                Learn from My Fix
              </Button>
            )}
            <TryAgain folder={folder} />
          </div>
        </>
      )}
    </Callout>
  );
}

function headingOf(run: Run, applied: AppliedCandidate | null): Standing {
  const { winner, verdict, status, plan } = run;
  // A green "Solved" would be read as the state of the files, which hold another candidate.
  if (winner !== null && (applied?.candidate ?? winner) !== winner) {
    return { title: `${candidateName(winner)} won, and is not applied`, tone: 'muted' };
  }
  const { title, tone } = standingOf(run);
  const isJudged = winner !== null || (status === 'finished' && verdict !== 'error');
  const qualifier = isJudged && plan?.suite.byExitCodeOnly ? ', by exit code only' : '';
  return { title: title + qualifier, tone };
}
