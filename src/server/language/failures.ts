/** Which tests are known to fail, from what has already been run. Nothing runs to find out. */
import type { Plan } from '../../core/run';
import type { TestRun } from '../../core/test-run';
import type { Folder } from './folder';

/** A baseline as the server saw it. One that Check Setup takes is in no run. */
export interface Sighting {
  readonly at: string;
  readonly failing: readonly string[];
  /** The run whose patch was in the tree by then. */
  readonly applied: string | undefined;
}

export async function sightingOf({ engine }: Folder, { results }: TestRun): Promise<Sighting> {
  return {
    at: new Date().toISOString(),
    failing: results.filter(({ status }) => status === 'failed').map(({ id }) => id),
    applied: (await engine.lastApplied())?.run,
  };
}

/** The ids of a file's tests that failed in the latest baseline, less those that Apply has fixed. */
export async function knownFailures(folder: Folder, path: string): Promise<string[]> {
  const run = await folder.latestRun();
  const sighting = folder.sighting;
  const seen = sighting && sighting.at >= (run?.startedAt ?? '') ? sighting : undefined;

  const unsteady = setAside(run?.plan, ['flaky', 'needs-network']);
  const planned = [...(run?.plan?.targets ?? []), ...setAside(run?.plan, ['already-failing'])];
  const failing = (seen?.failing ?? planned).filter(
    (id) => id.startsWith(`${path} `) && !unsteady.includes(id),
  );
  if (failing.length === 0 || !run) return failing;

  const applied = await folder.engine.lastApplied();
  if (applied?.run !== run.run || seen?.applied === run.run) return failing;
  const fixed = run.candidates[applied.candidate ?? run.winner ?? -1]?.fixed;
  return failing.filter((id) => !fixed?.includes(id));
}

function setAside(plan: Plan | null | undefined, reasons: readonly string[]): string[] {
  return plan?.setAside.filter(({ reason }) => reasons.includes(reason)).map(({ id }) => id) ?? [];
}
