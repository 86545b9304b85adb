import type { VNode } from 'preact';
import type { SidebarState } from '../protocol/sidebar';
import { headline } from '../protocol/wording';
import { standingOf } from './solve/verdict';

/** Screen readers pass over a live region that arrives with its text, so this one always stays. */
export function Announcer({ state }: { state: SidebarState }): VNode {
  const { job, run, task } = state;
  const isOurs = run && run.task === task;
  return (
    <div class="unseen" aria-live="polite">
      <p>{isOurs && `Verdict: ${standingOf(run).title}`}</p>
      <p>{job ? `GRPO: ${headline(job)}` : 'GRPO is idle.'}</p>
    </div>
  );
}
