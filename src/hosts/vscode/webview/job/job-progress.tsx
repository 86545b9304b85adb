import type { VNode } from 'preact';
import type { Job } from '../../protocol/sidebar';
import type { Progress } from '../../protocol/values';
import { headline } from '../../protocol/wording';
import { act } from '../bridge';
import { Button } from '../controls';
import { percent, roughDuration } from '../figures';

export function JobProgress({ job }: { job: Job }): VNode {
  const fraction = job.progress?.fraction;

  return (
    <div class="line centred">
      <h2 class="grow">{headline(job)}</h2>
      <Button secondary disabled={job.cancelling} onClick={() => act('cancel')}>
        Cancel
      </Button>
      {!job.question && (
        <vscode-progress-bar
          ariaLabel={headline(job)}
          indeterminate={fraction === undefined}
          value={(fraction ?? 0) * 100}
        />
      )}
    </div>
  );
}

export function ProgressLine({ progress }: { progress: Progress }): VNode {
  const { what, fraction, secondsLeft } = progress;
  const figures = [
    ...(fraction === undefined ? [] : [percent(fraction)]),
    ...(secondsLeft === undefined ? [] : [`${roughDuration(secondsLeft)} left`]),
  ];
  return <p class="muted">{figures.length > 0 ? `${what} (${figures.join(', ')})` : what}</p>;
}
