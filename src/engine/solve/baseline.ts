import { fixedIn } from '../../core/comparison';
import { failureKind } from '../../core/failures';
import { Fault } from '../../core/fault';
import type { SetAside } from '../../core/run';
import type { TestResult, TestRun } from '../../core/test-run';
import { listSome } from '../../core/text';
import type { Suite } from '../ports';
import { changingInWholeRuns, type Rerun } from './flakiness';

export interface Baseline {
  readonly run: TestRun;
  /** Failures seen twice. Only these can be targets. */
  readonly failing: readonly TestResult[];
  readonly setAside: readonly SetAside[];
  /** Failures that go differently when run alone, so that only the whole suite can judge them. */
  readonly needCompany: readonly TestResult[];
}

const NETWORK_ERROR =
  /ECONNREFUSED|ENETUNREACH|EAI_AGAIN|ENOTFOUND|fetch failed|connection refused|network is unreachable|name resolution|UnknownHost|no such host/i;

const ALLOW_NETWORK =
  'Allow it with --allow-network, the network setting, or "tests": { "network": true } in .grpo/config.json.';

interface BaselineOptions {
  /** Told of the failures before they are sorted. */
  readonly onFailures?: (failures: readonly TestResult[]) => void;
  /** The snapshot may hold tests that a model drafted, so no run of it gets the network. */
  readonly holdsDrafts?: boolean;
}

/** Runs the untouched snapshot, and sorts its failures into steady, flaky and cut off from the network. */
export async function takeBaseline(
  suite: Suite,
  signal: AbortSignal,
  { onFailures, holdsDrafts }: BaselineOptions = {},
): Promise<Baseline> {
  const { confinement } = suite.summary;
  const lendsNetwork = confinement.kind === 'confined' && !confinement.network && !holdsDrafts;

  const { run, cached } = await suite.baseline(signal).catch(async (error: unknown) => {
    if (lendsNetwork) await blameNetwork(error, suite, signal);
    throw error;
  });
  const baseline = await sorted(run, { suite, signal, lendsNetwork, onFailures });
  if (!cached || !baseline.setAside.some(({ reason }) => reason === 'flaky')) return baseline;

  // A service that was down then may be up now, and a patch that breaks its tests must not pass.
  const again = await suite.baseline(signal, { fresh: true });
  return sorted(again.run, { suite, signal, lendsNetwork });
}

async function sorted(
  run: TestRun,
  options: Pick<BaselineOptions, 'onFailures'> & {
    readonly suite: Suite;
    readonly signal: AbortSignal;
    readonly lendsNetwork: boolean;
  },
): Promise<Baseline> {
  const { suite, signal, lendsNetwork, onFailures } = options;
  refuseStrayFiles(run);

  const failures = run.results.filter((result) => result.status === 'failed');
  if (failures.length === 0) return { run, failing: [], setAside: [], needCompany: [] };
  onFailures?.(failures);

  // With the network, one run usually shows both that a failure is steady and that confinement is
  // not its cause.
  const second = await suite.run({ patch: [], only: failures, network: lendsNetwork, signal });
  const recovered = passingIn(second, failures);
  const rerun: Rerun = (only) => suite.run({ patch: [], only, signal });
  const flaky = await changingInWholeRuns(recovered, rerun);
  const steady = recovered.filter((test) => !flaky.includes(test));
  const passAlone =
    lendsNetwork && steady.length > 0 ? passingIn(await rerun(steady), steady) : steady;

  const setAside = failures.flatMap((test): SetAside[] => {
    if (flaky.includes(test)) return [{ id: test.id, reason: 'flaky' }];
    const needsNetwork = steady.includes(test)
      ? !passAlone.includes(test)
      : lendsNetwork && getsFurtherIn(second, test);
    return needsNetwork ? [{ id: test.id, reason: 'needs-network' }] : [];
  });
  const aside = new Set(setAside.map(({ id }) => id));
  const failing = failures.filter(({ id }) => !aside.has(id));
  const needCompany = failing.filter((test) => kindIn(second, test) !== kindIn(run, test));
  return { run, failing, setAside, needCompany };
}

function kindIn({ results }: TestRun, test: TestResult): string {
  return failureKind(results.find(({ id }) => id === test.id)?.failure ?? '');
}

export function networkFault(tests: readonly string[]): Fault {
  const reason = `These tests need the network or a local service: ${listSome(tests)}.`;
  return new Fault('needs-network', reason, ALLOW_NETWORK);
}

/** A candidate's edits would go unseen by tests that load the user's own copy of the code. */
export function refuseStrayFiles({ strayFiles }: TestRun): void {
  if (strayFiles.length === 0) return;
  throw new Fault(
    'tests',
    `The tests load code from your working tree and not from the private copy (${listSome(strayFiles)}), so they cannot judge a candidate.`,
    'Replace the absolute path or link that leads there with a relative one, or install bubblewrap on Linux.',
  );
}

function passingIn(run: TestRun, tests: readonly TestResult[]): TestResult[] {
  const passing = new Set(fixedIn(run, tests, []));
  return tests.filter((test) => passing.has(test.id));
}

/** The test still fails with the network, but no longer for lack of it. */
function getsFurtherIn(online: TestRun, test: TestResult): boolean {
  const again = online.results.find((result) => result.id === test.id);
  if (!again) return false;
  return NETWORK_ERROR.test(test.failure ?? '') && !NETWORK_ERROR.test(again.failure ?? '');
}

async function blameNetwork(error: unknown, suite: Suite, signal: AbortSignal): Promise<void> {
  if (!(error instanceof Fault) || !NETWORK_ERROR.test(error.reason)) return;
  const online = await suite.run({ patch: [], network: true, signal });
  if (online.end !== 'complete') return;
  const reason = 'The test suite cannot start without the network or a local service.';
  throw new Fault('needs-network', reason, ALLOW_NETWORK);
}
