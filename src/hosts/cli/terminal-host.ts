import type { Progress } from '../../base/progress';
import { duration } from '../../base/text/text';
import type { Step } from '../../solve/host';
import type { Candidate } from '../../solve/runs/run';
import { isBusy } from '../../solve/runs/run-status';
import type { EngineEvent, Host } from '../../training/ports';
import { withCommands } from '../terminal-remedies';
import { describeStep } from './describe/practice';
import { describeActivity, describeCall, describeCandidate, describePlan } from './describe/runs';
import { plain } from './output';

export const cancellation = new AbortController();

const STEPS: Partial<Record<Step, string>> = {
  snapshot: 'Taking a snapshot…',
  baseline: 'Running the tests…',
  drafting: 'Drafting tests…',
  review: 'Reviewing the patches…',
  learning: 'Learning…',
};

/** Replaces the terminal's line for what is happening. An empty text takes it away. */
export function status(text: string): void {
  const { stderr } = process;
  if (stderr.isTTY) stderr.write(`\r\x1b[K${plain(text).slice(0, (stderr.columns || 80) - 1)}`);
}

/** Reports to standard error: a line for each thing that has happened, and one for what is happening. */
export function terminalHost(): Host {
  const { stderr } = process;
  const candidates = new Map<number, Candidate>();
  const told = new Map<number | string, string>();

  function say(text: string): void {
    status('');
    stderr.write(`${plain(text)}\n`);
  }

  function sayOnce(subject: number | string, news: string, text: string): void {
    if (told.get(subject) !== news) say(text);
    told.set(subject, news);
  }

  function showProgress({ what, fraction, secondsLeft }: Progress): void {
    const text = [
      what,
      fraction === undefined ? '' : ` ${Math.floor(fraction * 100)}%`,
      secondsLeft === undefined ? '' : ` (about ${duration(secondsLeft)} left)`,
    ].join('');
    if (stderr.isTTY) status(text);
    else sayOnce(what, `${Math.floor((fraction ?? 0) * 5)}`, text);
  }

  function showCandidate(candidate: Candidate): void {
    const before = candidates.get(candidate.index)?.actions ?? [];
    // An agent's calls may end in any order.
    for (const [place, action] of candidate.actions.entries()) {
      const hasJustEnded = action.result !== undefined && before[place]?.result === undefined;
      if (hasJustEnded) say(describeCall(candidate.index, action));
    }
    candidates.set(candidate.index, candidate);
    if (!isBusy(candidate) || (candidate.state === 'waiting' && candidate.attempt > 1)) {
      const text = describeCandidate(candidate);
      sayOnce(
        candidate.index,
        `${candidate.attempt} ${isBusy(candidate)} ${candidate.deferred}`,
        text,
      );
    }
    if (!stderr.isTTY && candidate.state === 'testing' && candidate.delay) {
      const name = `Candidate ${candidate.index + 1}`;
      sayOnce(name, candidate.delay, `${name}: ${candidate.delay}`);
    }
    const busy = [...candidates.values()].filter(isBusy);
    status(busy.map(describeActivity).join('  '));
  }

  function emit(event: EngineEvent): void {
    switch (event.type) {
      case 'step': {
        const text = STEPS[event.step];
        return text ? say(text) : undefined;
      }
      case 'progress':
        return showProgress(event.progress);
      case 'notice':
        return say(withCommands(event.text, event.remedies));
      case 'plan':
        return say(describePlan(event.plan));
      case 'candidate':
        return showCandidate(event.candidate);
      case 'training':
        return event.training.steps
          .slice(-1)
          .forEach((step) => sayOnce('step', `${step.step}`, describeStep(step)));
      case 'usage':
      case 'evaluation':
        return;
      case 'verdict':
      case 'stopped':
        candidates.clear();
        told.clear();
        return status('');
    }
  }

  return {
    signal: cancellation.signal,
    emit,
    // Choosing the built-in model on the command line is the consent.
    confirmDownload({ what, bytes, folder }) {
      say(
        `Downloading ${what} (${(bytes / 1e9).toFixed(2)} GB) into ${folder}. This happens once.`,
      );
      return Promise.resolve(true);
    },
  };
}
