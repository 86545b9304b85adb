import { Fault } from '../base/fault';
import { diffSize, type Patch } from '../base/patch';
import { isSecretPath } from '../base/secrets/secrets';
import { isTestPath } from '../base/source-kinds';
import { listSome } from '../base/text/text';
import type { Budget } from '../models/meter';
import { requireReflector } from '../models/reflector';
import { findRun } from '../solve/apply';
import { withCall, type Call } from '../solve/call';
import type { SolveHost } from '../solve/host';
import { lackingIn } from '../solve/runs/drafted-tests';
import type { Learning, RunRecord } from '../solve/runs/run';
import { taskKey } from '../solve/scoring/target-matching';
import { fixedIn } from '../testing/comparison';
import type { Suite } from '../testing/suite';
import type { Snapshot } from '../workspace/snapshot/snapshot';
import type { UnsavedFile } from '../workspace/snapshot/unsaved';
import { findCorrection, learnFromCorrection } from './from-correction';
import type { LearningCall, LearningPorts } from './ports';
import { contrastWithFix, type Contrast } from './reflection/contrast';
import { reflect } from './reflection/reflect';
import { prune } from './upkeep';

/** Beyond this, the change holds more than the fix, and a lesson drawn from it would be a guess. */
const LARGEST_FIX = { files: 20, lines: 1000 };

/** Contrasts the candidates of a run with what the user did afterwards. */
export function learnFromFix(
  ports: LearningPorts,
  request: LearnRequest,
  host: SolveHost,
): Promise<Learning> {
  return withCall({ ports, host, budget: request.budget }, async (call) => {
    const { config, signal, random } = call;
    if (!config.lessons.enabled) {
      const fix = 'Set "lessons": { "enabled": true } there to learn from your fix.';
      throw new Fault('usage', 'Lessons are switched off in .grpo/config.json.', fix);
    }
    const record = await findRun(ports.runs, request.run);
    const corrected = await fromCorrection(call, { record, unsaved: request.unsaved });
    if (corrected) return corrected;
    checkFailed(record);

    host.emit({ type: 'step', step: 'snapshot' });
    const snapshot = await freezeWithTests(call, { record, unsaved: request.unsaved ?? [] });
    const fix = await fixSince(record, snapshot);
    const models = await call.connect();
    requireReflector(models);

    host.emit({ type: 'step', step: 'baseline' });
    await checkFixed(record, await ports.openSuite(snapshot, config.tests), signal);

    host.emit({ type: 'step', step: 'learning' });
    const { run, statement, targets } = record;
    const learning = await reflect(ports, {
      run: run.run,
      taskKey: taskKey(run.task, targets),
      statement,
      contrast: contrastWith(fix, record),
      snapshot,
      reflector: models.reflector,
      config: config.lessons,
      random,
      signal,
    });
    const learned = [...learning.learned, ...(await prune(call, snapshot))];
    await ports.runs.saveRun({
      ...record,
      run: { ...run, learned: [...run.learned, ...learned] },
    });
    return { ...learning, learned };
  });
}

/** Of a run whose winner passed, there is nothing to learn from but what the user made of it. */
async function fromCorrection(
  call: LearningCall,
  { record, unsaved }: { readonly record: RunRecord } & Pick<LearnRequest, 'unsaved'>,
): Promise<Learning | undefined> {
  const { ports, host, signal, keep } = call;
  const applied = await ports.workspace.lastApplied();
  if (applied?.run !== record.run.run || record.run.verdict === 'partial') return undefined;

  const tree = keep(await ports.workspace.snapshot({ unsaved, signal, disposable: true }));
  const correction = await findCorrection(call, { ...applied, tree });
  if (!correction) return undefined;

  const models = await call.connect();
  requireReflector(models);
  host.emit({ type: 'step', step: 'learning' });
  return learnFromCorrection(call, correction, models.reflector);
}

/** The user's tree, and the approved tests that judged the run where the tree lacks them. */
async function freezeWithTests(
  { ports, signal, keep }: Call,
  options: { readonly record: RunRecord; readonly unsaved: readonly UnsavedFile[] },
): Promise<Snapshot> {
  const freeze = async (unsaved: readonly UnsavedFile[]): Promise<Snapshot> =>
    keep(await ports.workspace.snapshot({ unsaved, signal, disposable: true }));

  const own = await freeze(options.unsaved);
  const { files: lacking } = await lackingIn(own, options.record.approvedTests);
  return lacking.length === 0 ? own : freeze([...options.unsaved, ...lacking]);
}

function checkFailed({ run, targets }: RunRecord): void {
  const wasTried = run.candidates.some(({ reward }) => reward !== null);
  const reason =
    (run.status === 'running' && 'is still running') ||
    (run.status !== 'finished' &&
      !wasTried &&
      `was ${run.status} before any candidate was scored`) ||
    (run.verdict === 'solved' && 'was solved') ||
    (run.verdict === 'error' && 'ended in an error') ||
    (targets.length === 0 && 'had no failing test');
  if (!reason) return;
  throw new Fault(
    'usage',
    `Run ${run.run} ${reason}, so there is nothing to compare your fix with.`,
    'Use this once you have fixed what a run left failing, or edited the lines that it applied.',
  );
}

async function fixSince({ run, snapshot: id }: RunRecord, snapshot: Snapshot): Promise<Patch> {
  const changes = await snapshot.changesSince(id);
  if (!changes) {
    const reason = `The snapshot of run ${run.run} is no longer in the cache.`;
    throw new Fault('workspace', reason, 'Add the lesson yourself instead.');
  }
  const fix = changes.filter(({ path }) => !isTestPath(path) && !isSecretPath(path));
  if (fix.length === 0) {
    const reason = `No source file has changed since run ${run.run}.`;
    throw new Fault('usage', reason, 'Make your fix first, then learn from it.');
  }
  const lines = (): number => diffSize(fix).added + diffSize(fix).removed;
  if (fix.length > LARGEST_FIX.files || lines() > LARGEST_FIX.lines) {
    throw new Fault(
      'usage',
      `Too much has changed since run ${run.run}: the limit is ${LARGEST_FIX.files} files and ${LARGEST_FIX.lines} lines.`,
      'Learn right after the fix, or add the lesson yourself.',
    );
  }
  return fix;
}

async function checkFixed(record: RunRecord, suite: Suite, signal: AbortSignal): Promise<void> {
  const { run } = await suite.baseline(signal);
  const fixed = fixedIn(run, record.targets, []);
  const excused = new Set(record.run.plan?.setAside.map(({ id }) => id));
  const failing = new Set([
    ...record.targets.map(({ id }) => id).filter((id) => !fixed.includes(id)),
    ...run.results
      .filter(({ id, status }) => status === 'failed' && !excused.has(id))
      .map(({ id }) => id),
  ]);
  if (failing.size === 0) return;
  throw new Fault(
    'usage',
    `With your change, these still do not pass: ${listSome([...failing])}.`,
    'Lessons come only from fixes that the tests confirm; finish it first.',
  );
}

function contrastWith(fix: Patch, { run, work }: RunRecord): Contrast {
  const tried = run.candidates.flatMap(({ index, reward, lessons }) => {
    const { patch = [], failures = '' } = work[index] ?? {};
    return reward === null ? [] : [{ patch, reward, failures, lessons }];
  });
  return contrastWithFix(fix, tried);
}

export interface LearnRequest {
  readonly run?: string;
  readonly unsaved?: readonly UnsavedFile[];
  readonly budget?: Budget;
}
