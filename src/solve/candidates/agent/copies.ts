/** Where an agent works: a copy of its own, with the network and the user's home. */
import { join } from 'node:path';
import { Fault } from '../../../base/fault';
import { withAnyLock } from '../../../base/lock';
import type { AgentJob, Changes, Shown } from '../../../models/agent';
import { workspacesFolder } from '../../../workspace/cache-layout';
import { divertedLaunch } from '../../../workspace/process/divert';
import {
  runProcess,
  shellLaunch,
  type Launch,
  type ProcessOptions,
  type ProcessResult,
} from '../../../workspace/process/run-process';
import {
  explainCacheError,
  historyFolders,
  locateSite,
  type WorkspaceOptions,
} from '../../../workspace/site';
import { movedInto, probeFor } from '../../../workspace/slots/slots';
import { answersOutside, makeCopy, type Copy } from '../copy/copy';
import { viewOf, type View } from '../copy/view';
import { isAgentSetting } from './agent-settings';

export interface WorkingCopies {
  /** Why an agent could reach the user's tree, if it could. */
  readonly exposure?: string;
  /** Waits for its turn, makes a copy of the job's snapshot and base, and lends it to `use`. */
  withCopy<T>(
    job: AgentJob,
    signal: AbortSignal,
    use: (copy: WorkingCopy) => Promise<T>,
  ): Promise<T>;
}

export interface WorkingCopy {
  /** An empty folder outside the copy, at the same path for the agent and for us. */
  readonly scratch: string;
  /** Runs a shell line at the workspace's root, and ends all that it started. */
  run(command: Omit<ProcessOptions, 'signal'> & { readonly line: string }): Promise<ProcessResult>;
  changes(): Promise<Changes>;
}

interface CopyOptions {
  readonly parallel: number;
  readonly confine: boolean;
  /** Further files to leave out. */
  readonly steeredBy?: readonly RegExp[];
}

/** `GRPO_SLOT` keeps an agent's own test runs apart from the judging ones, and `grpo mcp` silent. */
const SLOTS_BEFORE = 100;

/** One sandbox of macOS cannot start inside another, and agents bring their own. */
const NO_MOUNTS = 'Only bubblewrap, on Linux, can hide your tree from an agent.';

export async function openCopies(
  workspace: WorkspaceOptions,
  { parallel, confine, steeredBy = [] }: CopyOptions,
): Promise<WorkingCopies> {
  const site = await locateSite(workspace).catch(explainCacheError);
  const probe = await probeFor(site, { confine }).catch(explainCacheError);
  const bubblewrap = probe.kind === 'works' ? probe.bubblewrap : undefined;
  // The cache holds whole snapshots and the judges' slots, hidden tests and all.
  const hidden = [workspacesFolder(site.cacheFolder), ...historyFolders(site)];

  const isOmitted = (path: string): boolean =>
    isAgentSetting(path) || steeredBy.some((pattern) => pattern.test(path));
  const views = new WeakMap<Shown, Promise<View>>();

  async function copyOf(shown: Shown, signal: AbortSignal): Promise<Copy> {
    const view = views.get(shown) ?? viewOf(site, shown, isOmitted);
    views.set(shown, view);
    const outside = await answersOutside(await view, []);
    const copy = await makeCopy(await view, { kind: 'agent', bubblewrap, signal });
    return { ...copy, mounts: { ...copy.mounts, covered: [...copy.mounts.covered, ...outside] } };
  }

  function lent(copy: Copy, signal: AbortSignal): WorkingCopy {
    const launch = (line: string): Launch =>
      bubblewrap
        ? divertedLaunch(line, site.root, { ...copy.mounts, bubblewrap, hidden })
        : shellLaunch(line, copy.root);
    const slot = `${SLOTS_BEFORE + copy.number}`;
    return {
      scratch: copy.folders.scratch,
      run: ({ line, env, ...options }) =>
        runProcess(launch(line), {
          ...options,
          env: { ...movedInto(copy.visibleTop, env, site.top), GRPO_SLOT: slot },
          signal,
        }).catch(blameLaunch),
      changes: () => copy.changes(signal).catch(explainCacheError),
    };
  }

  const turns = Array.from({ length: parallel }, (_, index) =>
    join(site.cache.locks, `agent-${index + 1}`),
  );
  const reason = probe.kind === 'works' ? NO_MOUNTS : probe.reason;
  return {
    exposure: bubblewrap ? undefined : reason,
    withCopy: (job, signal, use) =>
      withAnyLock(
        turns,
        async () => {
          const copy = await copyOf(job.shown, signal).catch(explainCacheError);
          try {
            await copy.hold(job.base, signal).catch(explainCacheError);
            return await use(lent(copy, signal));
          } finally {
            copy.close();
          }
        },
        signal,
      ),
  };
}

function blameLaunch(error: unknown): never {
  if (!(error instanceof Fault && error.kind === 'tests')) throw error;
  throw new Fault(
    'agent',
    error.reason.replace('The test command', 'The agent'),
    error.fix,
    error.remedies,
  );
}
