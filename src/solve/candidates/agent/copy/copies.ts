/** Working copies for agents: slots of their own, with a history, the network and the user's home. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Fault } from '../../../../base/fault';
import { withAnyLock } from '../../../../base/lock';
import type { AgentJob, Changes } from '../../../../models/agent';
import { workspacesFolder } from '../../../../workspace/cache-layout';
import { isBuildFolder, isCompiled, stemOf } from '../../../../workspace/ignored-kinds';
import { divertedLaunch } from '../../../../workspace/process/divert';
import {
  runProcess,
  shellLaunch,
  type Launch,
  type ProcessOptions,
  type ProcessResult,
} from '../../../../workspace/process/run-process';
import { foldersOf, outermostBeyond } from '../../../../workspace/relative-path';
import {
  explainCacheError,
  historyFolders,
  locateSite,
  type WorkspaceOptions,
} from '../../../../workspace/site';
import { findDependencies, type Borrowed } from '../../../../workspace/slots/dependencies';
import { findIgnoredCode } from '../../../../workspace/slots/ignored-code';
import { resetSlot, slotFolders, writePatch } from '../../../../workspace/slots/slot-reset';
import { canBeLayered, movedInto, probeFor } from '../../../../workspace/slots/slots';
import type { Frozen } from '../../../../workspace/snapshot/frozen';
import { isAgentSetting } from './agent-settings';
import { readChanges, SCRATCH_FILES } from './changes';
import { viewOf, writeHistory, type View } from './view';

export interface WorkingCopies {
  /** Why an agent could reach the user's tree, if it could. */
  readonly exposure?: string;
  /** Waits for a free copy, resets it to the job's snapshot and base, and lends it to `use`. */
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
  readonly steeredBy?: RegExp;
}

/** `GRPO_SLOT` keeps an agent's own test runs apart from the judging ones, and `grpo mcp` silent. */
const SLOTS_BEFORE = 100;

export async function openCopies(
  workspace: WorkspaceOptions,
  { parallel, confine, steeredBy }: CopyOptions,
): Promise<WorkingCopies> {
  const site = await locateSite(workspace).catch(explainCacheError);
  const probe = await probeFor(site, { confine }).catch(explainCacheError);
  const bubblewrap = probe.kind === 'works' ? probe.bubblewrap : undefined;
  // The cache holds whole snapshots and the judges' slots, hidden tests and all.
  const hidden = [workspacesFolder(site.cacheFolder), ...historyFolders(site)];

  const isOmitted = (path: string): boolean =>
    isAgentSetting(path) || (steeredBy?.test(path) ?? false);
  const views = new WeakMap<AgentJob['snapshot'], Promise<View>>();

  function viewFor(snapshot: AgentJob['snapshot']): Promise<View> {
    const view = views.get(snapshot) ?? viewOf(site, snapshot, isOmitted);
    views.set(snapshot, view);
    return view;
  }

  async function prepare(number: number, job: AgentJob, signal: AbortSignal): Promise<WorkingCopy> {
    const view = await viewFor(job.snapshot);
    const { frozen } = view;
    const borrowed = await borrowedFor(frozen, job.snapshot);
    const layered = borrowed.filter((item) => canBeLayered(item, bubblewrap));
    const copied = borrowed.filter((item) => !layered.includes(item));

    const slot = slotFolders(join(site.cache.slots, `agent-${number}`));
    const visibleTop = bubblewrap ? site.top : slot.tree;
    await resetSlot(slot, { frozen, copied, layered, visibleTop }, signal);
    const gitFolder = join(slot.tree, '.git');
    await writeHistory(view, { gitFolder, signal });
    const folders = foldersOf(frozen.tree.keys());
    const roots = borrowed.map(({ path }) => outermostBeyond(folders, path));
    const ignored = [...SCRATCH_FILES, ...new Set(roots.map(literalPattern))];
    writeFileSync(join(gitFolder, 'info', 'exclude'), `${ignored.join('\n')}\n`);

    const root = resolve(slot.tree, site.prefix);
    mkdirSync(root, { recursive: true });
    writePatch(root, job.base);

    function launch(line: string): Launch {
      if (!bubblewrap) return shellLaunch(line, root);
      return divertedLaunch(line, site.root, {
        bubblewrap,
        hidden,
        writable: [
          { source: slot.tree, target: site.top },
          { source: slot.scratch, target: slot.scratch },
        ],
        layered: layered.map(({ path, source }) => ({ source, target: join(site.top, path) })),
        stateFolder: slot.state,
      });
    }

    return {
      scratch: slot.scratch,
      run: ({ line, env, ...options }) =>
        runProcess(launch(line), {
          ...options,
          env: { ...movedInto(visibleTop, env, site.top), GRPO_SLOT: `${SLOTS_BEFORE + number}` },
          signal,
        }).catch(blameLaunch),
      changes: () => readChanges({ frozen, slot, ignored, isOmitted }).catch(explainCacheError),
    };
  }

  const names = Array.from({ length: parallel }, (_, index) => `agent-${index + 1}`);
  return {
    exposure: probe.kind === 'works' ? undefined : probe.reason,
    withCopy: (job, signal, use) =>
      withAnyLock(
        names.map((name) => join(site.cache.locks, name)),
        async (index) => use(await prepare(index + 1, job, signal).catch(explainCacheError)),
        signal,
      ),
  };
}

/** In a practice task, build output and installed copies were made from the code with the answer. */
async function borrowedFor(frozen: Frozen, { base }: AgentJob['snapshot']): Promise<Borrowed[]> {
  const dependencies = findDependencies(frozen);
  const { code, environments } = await findIgnoredCode(frozen, dependencies);
  if (base === undefined) return [...dependencies, ...environments, ...code];

  const stems = new Set([...frozen.tree.keys()].map(stemOf));
  const mayHoldAnswer = ({ path }: Borrowed): boolean =>
    stems.has(stemOf(path)) || isCompiled(path) || path.split('/').some(isBuildFolder);
  return [...dependencies, ...code.filter((file) => !mayHoldAnswer(file))];
}

function literalPattern(path: string): string {
  return `/${path.replace(/[\\*?[]/g, '\\$&')}`;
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
