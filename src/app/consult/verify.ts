import { Fault, messageOf } from '../../base/fault';
import type { Patch } from '../../base/patch';
import { endOf } from '../../base/text/text';
import { DEFAULT_CONFIG } from '../../library/config';
import { CONFIG_FILE, CONFIG_FORMAT } from '../../library/config-file';
import type { Budget } from '../../models/meter';
import { withCall, type Call } from '../../solve/call';
import type { SolveHost } from '../../solve/host';
import { checkRequest } from '../../solve/request';
import { takeBaseline } from '../../solve/scoring/baseline';
import type { Judgement } from '../../solve/scoring/judge';
import type { Score } from '../../solve/scoring/reward';
import { chooseTargets, refuseNeeds } from '../../solve/scoring/targets';
import type { Testbed } from '../../solve/scoring/testbed';
import { runsSameTests } from '../../testing/config';
import { describeFailures } from '../../testing/failures';
import type { SuiteSummary, Withheld } from '../../testing/test-run';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { Ports } from '../ports';
import { accountOf } from './account';
import { examine, type Kept } from './examine';
import type { AddedTest, OwnTests } from './own-tests';
import { rememberCheck } from './recovery';

export interface CheckRequest {
  /** Only its time counts, since no model is called. */
  readonly budget?: Budget;
  readonly task: string;
  /** A git revision; `HEAD` by default. */
  readonly base?: string;
  /** Chosen as in a solve when absent. An empty list asks only whether anything broke. */
  readonly targets?: readonly string[];
}

export interface Check extends Score {
  readonly message: string;
  /** The base's commit. */
  readonly base: string;
  /** All that differ from it, protected ones too. */
  readonly files: readonly string[];
  readonly suite: SuiteSummary;
  readonly targets: readonly string[];
  /** What stands between the change and a better verdict, as a model reads it. */
  readonly failures: string;
  /** Changes to protected files, which the base's tests did not see. */
  readonly withheld: readonly Withheld[];
  readonly addedTests: readonly AddedTest[];
  /** Tests that pass in the base's version, and that the working tree has deleted or skips. */
  readonly droppedTests: readonly string[];
  /** It is green, and an earlier version of the change was red. */
  readonly recovered: boolean;
}

const FAILURE_CHARACTERS = 5000;

/** snapshot → the base beneath it → baseline → judge → the agent's own tests → verdict. */
export async function verifyChange(
  ports: Ports,
  request: CheckRequest,
  host: SolveHost,
): Promise<Check> {
  checkRequest(request);
  return withCall({ ports, host, budget: request.budget }, async (call) => {
    const revision = request.base ?? 'HEAD';
    const { base, whole, kept } = await changeSince(call, revision);
    const testbed = await testbedAt(call, base, request).catch(atBase(revision));
    const examined = await examine(call, { testbed, whole, kept });
    const { score, targets, withheld, judgement, own } = examined;

    const recovered = await rememberCheck(call, examined, request.task).catch((error: unknown) => {
      call.signal.throwIfAborted();
      const text = `This check could not be remembered; the verdict stands. ${messageOf(error)}`;
      host.emit({ type: 'notice', text });
      return false;
    });
    return {
      ...score,
      message: accountOf(examined, { targetsWereNamed: request.targets !== undefined }),
      base: base.commit ?? revision,
      files: whole.map(({ path }) => path),
      suite: testbed.suite.summary,
      targets,
      failures: failuresOf(judgement, own),
      withheld,
      addedTests: own.added,
      droppedTests: own.dropped,
      recovered,
    };
  });
}

async function changeSince(
  { ports: { workspace, history }, config, host, signal, keep }: Call<Ports>,
  revision: string,
): Promise<{ base: Snapshot; whole: Patch; kept: Kept }> {
  host.emit({ type: 'step', step: 'snapshot' });
  const working = keep(await workspace.snapshot({ signal, disposable: true }));
  const { snapshot, kept: paths } = await workspace.rewind(working, { revision, signal });
  const base = keep(snapshot);
  const committed = await history.fileAt(base.commit ?? revision, CONFIG_FILE);
  const { tests } = (committed && CONFIG_FORMAT.parse(committed).value) ?? DEFAULT_CONFIG;
  const kept = { paths, testCommands: !runsSameTests(tests, config.tests) };

  const whole = (await working.changesSince(base.id)) ?? [];
  if (whole.length > 0) return { base, whole, kept };
  throw new Fault(
    'usage',
    `No file in the workspace differs from ${revision}, so there is no change to verify.`,
    'Save your change first. If it is committed, name the commit before it as the base.',
  );
}

async function testbedAt(
  call: Call<Ports>,
  snapshot: Snapshot,
  request: CheckRequest,
): Promise<Testbed> {
  const { ports, config, host, signal } = call;
  const suite = await ports.openSuite(snapshot, config.tests);
  host.emit({ type: 'step', step: 'baseline' });
  const baseline = await takeBaseline(suite, signal, { host });
  if (request.targets?.length === 0) return { snapshot, suite, baseline, targets: [] };

  refuseNeeds(request, baseline);
  const targets = await chooseTargets(request, baseline, host);
  return { snapshot, suite, baseline, targets };
}

/** Without this, an agent would look for the cause in its own change. */
function atBase(revision: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof Fault)) throw error;
    throw new Fault(
      error.kind,
      `At ${revision}, without your change: ${error.reason}`,
      error.fix,
      error.remedies,
    );
  };
}

function failuresOf({ failures, run }: Judgement, own: OwnTests): string {
  const all = [...failures, ...own.failures];
  if (all.length > 0 || run.end === 'complete') return describeFailures(all, FAILURE_CHARACTERS);
  return `The test run ended early:\n${endOf(run.output, 2000)}`;
}
