/** A red check, and then a green one of the same change, is a repair against its first attempt. */
import { shortHash } from '../../base/hash';
import { diffSize, patchKey, type Patch } from '../../base/patch';
import { isSecretPath, redactSecrets } from '../../base/secrets/secrets';
import { sum } from '../../base/statistics';
import { similarity } from '../../base/text/similarity';
import { withAdvantages } from '../../learning/reflection/contrast';
import { reflect } from '../../learning/reflection/reflect';
import type { Budget } from '../../models/meter';
import { withCall, type Call } from '../../solve/call';
import { gatherContext } from '../../solve/context/gather';
import type { SolveHost } from '../../solve/host';
import { blankRun } from '../../solve/result';
import type { Learning } from '../../solve/runs/run';
import { taskKey } from '../../solve/scoring/target-matching';
import { describeFailures } from '../../testing/failures';
import type { Ports } from '../ports';
import type { Recovery, RedCheck } from './check-store';
import type { Examined } from './examine';

/** After a working day, a change to the same files is probably another task. */
const MEMORY_MS = 8 * 60 * 60 * 1000;
/** An agent rewords its task from one call to the next. */
const SAME_TASK = 0.25;
const MOST_REDS = 8;
const REDS_SHOWN = 3;
/** Beyond this, a lesson drawn from the change would be a guess. */
const LARGEST = { files: 20, lines: 1000, bytes: 2 ** 20 };
const CONTEXT_TOKENS = 4000;
const FAILURE_CHARACTERS = 1500;

/** Keeps a red check. For a green one, tells whether it ends a run of red ones. */
export async function rememberCheck(
  call: Call<Ports>,
  examined: Examined,
  task: string,
): Promise<boolean> {
  const { checks, now } = call.ports;
  const { judgement, own, score } = examined;
  const patch = examined.judged.filter(({ path }) => !isSecretPath(path));
  if (!call.config.lessons.enabled || !canTeach(examined, patch)) return false;

  const { byBaseTests, byOwnTests } = questionsOf(examined);
  if (score.verdict === 'unsolved' || score.verdict === 'partial') {
    const red: RedCheck = {
      at: now().toISOString(),
      task: redactSecrets(task),
      question: judgement.failures.length > 0 ? byBaseTests : byOwnTests,
      patch,
      reward: score.reward,
      failures: [...judgement.failures, ...own.failures].slice(0, 10),
    };
    const isOther = (one: RedCheck): boolean =>
      one.question !== red.question || patchKey(one.patch) !== patchKey(patch);
    await checks.update(({ reds, recovery }) => ({
      reds: [...reds.filter(isOther), red].slice(-MOST_REDS),
      recovery,
    }));
    return false;
  }

  const isAnswered = ({ question }: RedCheck): boolean =>
    question === byBaseTests || question === byOwnTests;
  const answered = (await checks.read()).reds.filter(isAnswered);
  if (answered.length === 0 || own.dropped.length > 0) return false;

  // With no target, only its wording tells one task from the next.
  const isSameTask = (red: RedCheck): boolean =>
    examined.targets.length > 0 || red.task === task || similarity(red.task, task) >= SAME_TASK;
  const reds = answered.filter(
    (red) => isRecent(red, now()) && isSameTask(red) && isEarlierVersion(red.patch, patch),
  );
  const found = reds.length > 0 && (await recoveryOf(call, { examined, task, patch, reds }));
  await checks.update(({ reds: all, recovery }) => ({
    reds: all.filter((red) => !isAnswered(red)),
    recovery: found || recovery,
  }));
  return found !== false;
}

function canTeach({ judgement: { unseen, outcome } }: Examined, patch: Patch): boolean {
  if (unseen || outcome.specialCase !== undefined) return false;
  const bytes = sum(patch.map(({ before, after }) => (before?.length ?? 0) + (after?.length ?? 0)));
  if (patch.length === 0 || patch.length > LARGEST.files || bytes > LARGEST.bytes) return false;
  const { added, removed } = diffSize(patch);
  return added + removed <= LARGEST.lines;
}

/** What the agent's own tests refused counts only while those tests stay as they were. */
function questionsOf({
  testbed,
  whole,
  withheld,
}: Examined): Record<'byBaseTests' | 'byOwnTests', string> {
  const asked = [testbed.snapshot.id, ...testbed.targets.map(({ id }) => id)];
  const tests = whole.filter(({ path }) => withheld.some((one) => one.path === path));
  return {
    byBaseTests: shortHash(JSON.stringify(asked)),
    byOwnTests: shortHash(JSON.stringify([...asked, patchKey(tests)])),
  };
}

/** The same patch both red and green is a flaky test, and one in other files is another task. */
function isEarlierVersion(red: Patch, green: Patch): boolean {
  const overlaps = red.some(({ path }) => green.some((change) => change.path === path));
  return overlaps && patchKey(red) !== patchKey(green);
}

function isRecent({ at }: { readonly at: string }, now: Date): boolean {
  return now.getTime() - Date.parse(at) < MEMORY_MS;
}

async function recoveryOf(
  { ports: { syntax, now } }: Call<Ports>,
  options: { examined: Examined; task: string; patch: Patch; reds: readonly RedCheck[] },
): Promise<Recovery> {
  const { examined, task, patch } = options;
  const { snapshot, targets } = examined.testbed;
  const reds = options.reds.slice(-REDS_SHOWN).sort((a, b) => b.reward - a.reward);

  const context = await gatherContext({
    snapshot,
    syntax,
    task: [task, ...patch.map(({ path }) => path)].join('\n'),
    targets: targets.length > 0 ? targets : (reds[0]?.failures ?? []),
    files: [],
    budgetTokens: CONTEXT_TOKENS,
  });
  const versions = [{ patch, reward: examined.score.reward, failures: [] }, ...reds].map((one) => ({
    ...one,
    failures: describeFailures(one.failures, FAILURE_CHARACTERS),
    lessons: [],
  }));
  const failures = describeFailures(targets, FAILURE_CHARACTERS);
  return {
    id: blankRun(task, now()).run,
    at: now().toISOString(),
    taskKey: taskKey(task, targets),
    statement: { task: redactSecrets(task), context, failures, unlocked: [] },
    contrast: { kind: 'repair', versions: withAdvantages(versions) },
  };
}

export async function recentRecovery({ checks, now }: Ports): Promise<Recovery | undefined> {
  const { recovery } = await checks.read();
  return recovery && isRecent(recovery, now()) ? recovery : undefined;
}

/** Reflects on the latest check that `recovered`. */
export function learnFromRecovery(
  ports: Ports,
  host: SolveHost,
  budget?: Budget,
): Promise<Learning> {
  return withCall({ ports, host, budget }, async ({ config, signal, random, connect, keep }) => {
    const recovery = await recentRecovery(ports);
    if (!recovery) return { learned: [], diagnosis: null };

    const { reflector } = await connect();
    host.emit({ type: 'step', step: 'learning' });
    const snapshot = keep(await ports.workspace.snapshot({ signal, disposable: true }));
    const request = { ...recovery, run: recovery.id, config: config.lessons };
    return reflect(ports, { ...request, snapshot, reflector, random, signal });
  });
}
