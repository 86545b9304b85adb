import type { Patch } from '../../base/patch';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { TestResult, TestRun } from '../test-run';

const CANARY = 'grpo_canary_5f3a';
const SYNTAX_ERROR = /syntax|pars(e|ing)|unexpected|expected ['"]?(package|class)|TS1\d{3}/i;

/** Replaces each file by a line that no language accepts, and that most quote in their error. */
export async function canaryPatch(snapshot: Snapshot, paths: readonly string[]): Promise<Patch> {
  const after = Buffer.from(`${CANARY} ) ] } ${CANARY}\n`);
  return Promise.all(
    paths.map(async (path) => ({ path, before: (await snapshot.read(path)) ?? null, after })),
  );
}

/** Whether a run with the canary went differently from the baseline. */
export function sawCanary(
  run: TestRun,
  {
    baseline,
    only,
  }: { readonly baseline: readonly TestResult[]; readonly only?: readonly TestResult[] },
): boolean {
  const before = new Map(baseline.map((result) => [result.id, result]));

  const noticed = ({ id, status, failure = '', findings }: TestResult): boolean => {
    // A linter reads files that no test loads.
    const isBystander = findings && !only?.some((target) => target.id === id);
    if (status !== 'failed' || isBystander) return false;
    const earlier = before.get(id);
    if (earlier?.status !== 'failed' || failure.includes(CANARY)) return true;

    // What was failing already has noticed if it now complains of syntax.
    return SYNTAX_ERROR.test(failure) && !SYNTAX_ERROR.test(earlier.failure ?? '');
  };
  return run.results.some(noticed) || (run.end !== 'complete' && run.output.includes(CANARY));
}
