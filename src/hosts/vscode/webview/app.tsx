import type { VNode } from 'preact';
import { NO_FOLDER, UNTRUSTED } from '../protocol/problem';
import type { SidebarState, Tab } from '../protocol/sidebar';
import { headline } from '../protocol/wording';
import { act, useTab } from './bridge';
import { Callout, EmptyState, ProblemCallout, Remedies } from './callouts';
import { Button, Icon, Link } from './controls';
import { InstructionsView } from './instructions/instructions-view';
import { JobStatus } from './job/job-status';
import { LessonsView } from './lessons/lessons-view';
import { ProgressView } from './progress/progress-view';
import { SolveView } from './solve/solve-view';
import { standingOf } from './solve/verdict';
import { Tabs } from './tabs';

export function App({ state }: { state: SidebarState }): VNode {
  const tab = useTab();
  if (!state.folder) return <NoFolder folderCount={state.folderCount} />;

  return (
    <>
      <Tabs selected={tab} job={state.job} />
      <Announcer state={state} />
      <div
        role="tabpanel"
        id="panel"
        aria-labelledby={`tab-${tab}`}
        class="panel stack"
        tabIndex={-1}
      >
        {state.folderCount > 1 && (
          <p class="line muted">
            <Icon name="root-folder" />
            <Link title="Choose another folder" onClick={() => act('chooseFolder')}>
              {state.folder.name}
            </Link>
          </p>
        )}
        {!state.trusted && (
          <Callout tone="warning" text={UNTRUSTED.message}>
            <Remedies problem={UNTRUSTED} />
          </Callout>
        )}
        <View key={state.folder.uri} tab={tab} state={state} folder={state.folder.uri} />
      </div>
    </>
  );
}

function View({ tab, state, folder }: { tab: Tab; state: SidebarState; folder: string }): VNode {
  const { library, trusted } = state;
  if (tab === 'solve') return <SolveView state={state} folder={folder} />;
  if (library.kind === 'loading') return <p class="muted">Reading .grpo/…</p>;
  if (library.kind === 'failed') return <ProblemCallout problem={library.problem} />;

  const { report } = library;
  switch (tab) {
    case 'lessons':
      return (
        <>
          <JobStatus state={state} tab="lessons" />
          <LessonsView report={report} folder={folder} editable={trusted} />
        </>
      );
    case 'instructions':
      return <InstructionsView state={state} report={report} folder={folder} />;
    case 'progress':
      return <ProgressView state={state} report={report} />;
  }
}

function NoFolder({ folderCount }: { folderCount: number }): VNode {
  return (
    <div class="panel">
      {folderCount === 0 ? (
        <EmptyState text={NO_FOLDER.message}>
          <Button onClick={() => act('openFolder')}>Open Folder</Button>
        </EmptyState>
      ) : (
        <EmptyState text="This workspace has several folders, each with lessons of its own.">
          <Button onClick={() => act('chooseFolder')}>Choose Folder</Button>
        </EmptyState>
      )}
    </div>
  );
}

/** Screen readers pass over a live region that arrives with its text, so this one always stays. */
function Announcer({ state }: { state: SidebarState }): VNode {
  const { job, run, task } = state;
  const isOurs = run && run.task === task;
  return (
    <div class="unseen" aria-live="polite">
      <p>{isOurs && `Verdict: ${standingOf(run).title}`}</p>
      <p>{job ? `GRPO: ${headline(job)}` : 'GRPO is idle.'}</p>
    </div>
  );
}
