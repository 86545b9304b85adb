import { describeFailures } from '../../core/failures';
import { Fault, messageOf } from '../../core/fault';
import type { Patch } from '../../core/patch';
import { scoreOf, UNVERIFIED, type Score } from '../../core/reward';
import type { SetAside } from '../../core/run';
import type { Withheld } from '../../core/test-run';
import { endOf } from '../../core/text';
import type { Host } from '../api';
import { withCall, type Call } from '../call';
import { damageIn, type Damage } from '../editing/damage';
import type { Kept, Ports, Snapshot } from '../ports';
import { takeBaseline } from '../solve/baseline';
import { chooseTargets } from '../solve/targets';
import { setAsideIn, type Bench } from '../solve/bench';
import { createJudge, type Judgement } from '../solve/judge';
import { checkRequest } from '../solve/request';
import { accountOf } from './account';
import type { Check, CheckRequest } from './api';
import { NO_OWN_TESTS, tryOwnTests, type OwnTests } from './own-tests';
import { rememberCheck } from './recovery';

/** All that the tests said of the working tree. */
export interface Examined {
  readonly bench: Bench;
  readonly whole: Patch;
  readonly kept: Kept;
  /** What was kept may have broken a test on both sides, where no comparison shows it. */
  readonly isInconclusive: boolean;
  /** The change less its protected parts. */
  readonly judged: Patch;
  readonly withheld: readonly Withheld[];
  readonly judgement: Judgement;
  readonly own: OwnTests;
  readonly damage: readonly Damage[];
  readonly targets: readonly string[];
  readonly setAside: readonly SetAside[];
  readonly score: Score;
}

const FAILURE_CHARACTERS = 5000;

/** snapshot → the base beneath it → baseline → judge → the agent's own tests → verdict. */
export async function verifyChange(
  ports: Ports,
  request: CheckRequest,
  host: Host,
): Promise<Check> {
  checkRequest(request);
  return withCall({ ports, host, budget: request.budget }, async (call) => {
    const revision = request.base ?? 'HEAD';
    const { base, whole, kept } = await changeSince(call, revision);
    const bench = await benchAt(call, base, request).catch(atBase(revision));
    const examined = await examine(call, { bench, whole, kept });
    const { score, targets, setAside, withheld, judgement, own } = examined;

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
      suite: bench.suite.summary,
      targets,
      setAside,
      failures: failuresOf(judgement, own),
      withheld,
      addedTests: own.added,
      droppedTests: own.dropped,
      recovered,
    };
  });
}

async function changeSince(
  { ports: { workspace }, host, signal, keep }: Call,
  revision: string,
): Promise<{ base: Snapshot; whole: Patch; kept: Kept }> {
  host.emit({ type: 'step', step: 'snapshot' });
  const working = keep(await workspace.snapshot({ signal, disposable: true }));
  const { snapshot, kept } = await workspace.rewind(working, { revision, signal });
  const base = keep(snapshot);

  const whole = (await working.changesSince(base.id)) ?? [];
  if (whole.length > 0) return { base, whole, kept };
  throw new Fault(
    'usage',
    `No file in the workspace differs from ${revision}, so there is no change to verify.`,
    'Save your change first. If it is committed, name the commit before it as the base.',
  );
}

async function benchAt(call: Call, snapshot: Snapshot, request: CheckRequest): Promise<Bench> {
  const { ports, config, host, signal } = call;
  const suite = await ports.workspace.suite(snapshot, config.tests);
  host.emit({ type: 'step', step: 'baseline' });
  const baseline = await takeBaseline(suite, signal);
  const targets = request.targets?.length === 0 ? [] : await chooseTargets(request, baseline, host);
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

async function examine(
  { ports, host, signal }: Call,
  { bench, whole, kept }: Pick<Examined, 'bench' | 'whole' | 'kept'>,
): Promise<Examined> {
  const { suite, baseline } = bench;
  const protection = { baseline: baseline.run.results, unlocked: [] };
  const { patch: judged, withheld } = await suite.protect(whole, protection);

  host.emit({ type: 'progress', progress: { what: "Testing the change with the base's tests" } });
  const judge = createJudge(bench);
  const judgement = judged.length > 0 ? await judge.judge(judged, signal) : untouched(bench);
  const { rubric } = judge;
  const { flaky } = rubric;

  let own = NO_OWN_TESTS;
  if (withheld.length > 0) {
    host.emit({ type: 'progress', progress: { what: 'Running the tests as you left them' } });
    own = await tryOwnTests({ bench, whole, judged, judgement, flaky, signal });
  }

  // Where the code has not changed, taking tests away is all that the change does.
  const lost = judged.length === 0 ? own.dropped : [];
  const damage = await damageIn(whole, ports.syntax);
  const damaged = damage.map(({ path }) => path);
  const broken = [...judgement.outcome.broken, ...own.failing, ...lost, ...damaged];
  const earned = scoreOf({ ...judgement.outcome, broken }, rubric);
  const isStillRed = judgement.run.results.some(({ status }) => status === 'failed');
  const isInconclusive =
    earned.verdict === 'solved' && (kept.testCommands || (kept.paths.length > 0 && isStillRed));
  const score = isInconclusive ? { ...earned, ...UNVERIFIED } : earned;
  const targets = rubric.targets.filter((id) => !flaky.has(id));
  const setAside = setAsideIn(bench, flaky);
  return {
    bench,
    whole,
    kept,
    isInconclusive,
    judged,
    withheld,
    judgement,
    own,
    damage,
    targets,
    setAside,
    score,
  };
}

function untouched({ baseline, targets }: Bench): Judgement {
  const outcome = { fixed: [], broken: [] };
  return { outcome, run: baseline.run, failures: targets, unseen: false };
}

function failuresOf({ failures, run }: Judgement, own: OwnTests): string {
  const all = [...failures, ...own.failures];
  if (all.length > 0 || run.end === 'complete') return describeFailures(all, FAILURE_CHARACTERS);
  return `The test run ended early:\n${endOf(run.output, 2000)}`;
}
