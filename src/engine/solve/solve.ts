import { Fault, messageOf } from '../../core/fault';
import type { Run, RunRecord } from '../../core/run';
import { canReflect, NO_LESSONS, requireReflector } from '../agent/reflector';
import type { Host, SolveRequest } from '../api';
import { withCall, type Call } from '../call';
import { importedRulesIn } from '../exports/imported';
import { learnFromGroup } from '../learning/from-group';
import type { Meter } from '../meter';
import type { Ports } from '../ports';
import { freeze, prepareBench, withApprovedTests } from './preparation';
import { createBriefer, planOf } from './brief';
import { playGroup } from './group';
import { guide } from './guidance';
import { createJudge } from './judge';
import { checkRequest } from './request';
import { blankRun, conclude, emptyRecord, failedRun } from './result';

export async function solve(ports: Ports, request: SolveRequest, listener: Host): Promise<Run> {
  const notices: string[] = [];
  const blank = { ...blankRun(request.task, ports.now()), notices };
  const host: Host = {
    ...listener,
    emit(event) {
      if (event.type === 'notice' && notices.includes(event.text)) return;
      if (event.type === 'notice') notices.push(event.text);
      listener.emit(event);
    },
  };

  let meter: Meter | undefined;
  try {
    checkRequest(request);
    return await withCall({ ports, host, budget: request.budget, seed: request.seed }, (call) => {
      meter = call.meter;
      return solveIn(call, request, blank);
    });
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    const run = failedRun({ ...blank, usage: meter?.usage() ?? blank.usage }, error);
    // Otherwise "the latest run" would be an earlier one, whose patch `apply` would write.
    if ((await ports.store.runIds()).length > 0) await save(ports, host, emptyRecord(run));
    host.emit({ type: 'verdict', run });
    return run;
  }
}

/** A disk that refuses must not cost the user a verdict and a diff that they have paid for. */
async function save({ store }: Ports, host: Host, record: RunRecord): Promise<void> {
  await store.saveRun(record).catch((error: unknown) => {
    const text = `This run could not be saved, so it cannot be applied. ${messageOf(error)}`;
    host.emit({ type: 'notice', text });
  });
}

/** snapshot → baseline → context → candidates → verdict → learning. */
async function solveIn(call: Call, request: SolveRequest, blank: Run): Promise<Run> {
  const { ports, host, signal, random, meter } = call;
  const { syntax, now } = ports;
  const config = { ...call.config, repairs: request.repairs ?? call.config.repairs };

  const frozen = await freeze(call, { unsaved: request.unsaved });
  // A wrong key should not have to wait for a slow suite.
  const models = await call.connect();
  const model = models.solver;
  const learns = request.learn !== false && !request.first;
  if (request.writeTests) requireReflector(models);
  if (learns && !canReflect(models)) host.emit({ type: 'notice', text: NO_LESSONS });

  const importedRules = importedRulesIn(await ports.store.library(), config);
  const briefer = createBriefer({ request, syntax, profile: model.profile, config, importedRules });
  const { bench, tests, draft } = await prepareBench(call, {
    ...frozen,
    request,
    drafter: models.reflector,
    onLikelyTargets: (targets) => briefer.anticipate({ ...frozen, targets }),
  }).finally(briefer.settle);

  host.emit({ type: 'step', step: 'context' });
  const brief = await briefer.write(bench);
  const arena = { brief, bench, judge: createJudge(bench, request.task), model, syntax, config };
  const guidance = await guide(call, { arena, request, embedder: models.embedder });
  const plan = planOf(bench, brief, model.name);
  host.emit({ type: 'plan', plan });

  host.emit({ type: 'step', step: 'candidates' });
  const group = await playGroup(arena, {
    waves: guidance.waves,
    advise: guidance.advise,
    stopAtFirst: request.first ?? false,
    random,
    signal,
    now,
    onChange: (candidate) => host.emit({ type: 'candidate', candidate }),
  });

  const run = conclude(
    { ...blank, plan, draftedTests: draft, usage: meter.usage() },
    { group, arena, host },
  );
  const work = group.trackers
    .map((tracker) => tracker.work())
    .map((one) => ({ ...one, patch: withApprovedTests(one.patch, tests) }));
  const record = { run, snapshot: bench.snapshot.id, brief, targets: bench.targets, work };
  // Even a cancelled run keeps the candidates that had finished.
  await save(ports, host, record);
  host.signal.throwIfAborted();
  host.emit({ type: 'verdict', run });
  if (!learns) return run;

  const learning = await learnFromGroup(call, { run, arena, group, guidance, models });
  const finished = { ...run, ...learning, usage: meter.usage() };
  await save(ports, host, { ...record, run: finished });
  return finished;
}
