import type { VNode } from 'preact';
import { JOB_TABS, type Job, type Tab } from '../protocol/sidebar';
import { headline } from '../protocol/wording';
import { showTab } from './bridge';

const LABELS: Record<Tab, string> = {
  solve: 'Solve',
  lessons: 'Lessons',
  instructions: 'Instructions',
  progress: 'Progress',
};
const TABS = Object.keys(LABELS) as Tab[];

/** Our own, because `vscode-tabs` nests one tab list in another, which misleads screen readers. */
export function Tabs({ selected, job }: { selected: Tab; job: Job | null }): VNode {
  const busy = job && JOB_TABS[job.kind];

  function onKeyDown(event: KeyboardEvent): void {
    const at = TABS.indexOf(selected);
    const moves: Record<string, number> = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      Home: 0,
      End: -1,
    };
    const move = moves[event.key];
    const next = move === undefined ? undefined : TABS.at(move % TABS.length);
    if (!next) return;

    event.preventDefault();
    showTab(next);
    document.getElementById(`tab-${next}`)?.focus();
  }

  return (
    <div role="tablist" aria-label="GRPO Lessons" class="tabs" onKeyDown={onKeyDown}>
      {TABS.map((tab) => (
        <button
          key={tab}
          id={`tab-${tab}`}
          role="tab"
          class={tab === busy ? 'busy' : undefined}
          title={job && tab === busy ? headline(job) : undefined}
          aria-selected={tab === selected}
          aria-controls="panel"
          tabIndex={tab === selected ? 0 : -1}
          onClick={() => showTab(tab)}
        >
          {LABELS[tab]}
        </button>
      ))}
    </div>
  );
}
