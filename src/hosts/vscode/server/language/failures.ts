/** Which tests are known to fail, from what has already been run. Nothing runs to find out. */
import type { Plan } from '../../../../solve/runs/run';
import type { TestRun } from '../../../../testing/test-run';
import type { Folder, SeenBaseline } from './folder';

export async function seenBaselineOf(
  { engine }: Folder,
  { results }: TestRun,
): Promise<SeenBaseline> {
  return {
    at: new Date().toISOString(),
    failing: results.filter(({ status }) => status === 'failed').map(({ id }) => id),
    applied: (await engine.lastApplied())?.run,
  };
}

/** The ids of a file's tests that failed in the latest baseline, less those that Apply has fixed. */
export async function knownFailures(folder: Folder, path: string): Promise<string[]> {
  const run = await folder.latestRun();
  const seenBaseline = folder.seenBaseline;
  const seen = seenBaseline && seenBaseline.at >= (run?.startedAt ?? '') ? seenBaseline : undefined;

  const unsteady = setAside(run?.plan, ['flaky', 'needs-network', 'needs-access']);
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
