import { Fault } from '../../core/fault';
import type { Remedy } from '../../core/remedy';
import type { Run } from '../../core/run';
import { Interruption, stoppedEarly } from '../../core/run-status';
import { canReflect, NO_LESSONS, requireReflector } from '../agent/reflector';
import type { Host, SolveRequest } from '../api';
import { withCall, type Call } from '../call';
import { importedRulesIn } from '../exports/imported';
import { learnFromGroup } from '../learning/from-group';
import type { Meter } from '../meter';
import type { Ports } from '../ports';
import { freeze, prepareBench, withApprovedTests } from './preparation';
import { createBriefer, planOf } from './brief';
import { carryDraftOver } from './draft-review';
import { playGroup, type Group } from './group';
import { guide } from './guidance';
import { createJudge } from './judge';
import { createRecorder, type Recorder } from './recorder';
import { checkRequest } from './request';
import { blankRun, conclude, emptyRecord, failedRun, verdictSoFar } from './result';

export async function solve(ports: Ports, request: SolveRequest, listener: Host): Promise<Run> {
  const { store } = ports;
  const { task, targets = [], unlocked = [], budget, seed } = request;
  const notices: string[] = [];
  const remedies: Remedy[] = [];
  const host: Host = {
    ...listener,
    emit(event) {
      if (event.type === 'notice') {
        if (notices.includes(event.text)) return;
        notices.push(event.text);
        remedies.push(...(event.remedies ?? []));
      }
      listener.emit(event);
    },
  };
  const recorder = createRecorder({
    store,
    record: emptyRecord({
      ...blankRun(task, ports.now()),
      named: { targets, unlocked },
      notices,
      remedies,
    }),
    onNotice: (text) => host.emit({ type: 'notice', text }),
  });

  let meter: Meter | undefined;
  try {
    // A folder's first run begins a little later, so that a solve in the wrong folder leaves no `.grpo/`.
    if ((await store.runIds()).length > 0) await recorder.begin();
    await carryDraftOver(store, request);
    checkRequest(request);
    return await withCall({ ports, host, budget, seed }, (call) => {
      meter = call.meter;
      return solveIn(call, request, recorder);
    });
  } catch (error) {
    const soFar = recorder.record().run;
    const run = endedBy(error, { ...soFar, usage: meter?.usage() ?? soFar.usage }, host.signal);
    await recorder.update({ run });
    if (run.status !== 'finished') host.emit({ type: 'stopped', run });
    if (run.status !== 'finished' || !(error instanceof Fault)) throw error;
    host.emit({ type: 'verdict', run });
    return run;
  } finally {
    await recorder.close();
  }
}

function endedBy(error: unknown, run: Run, signal: AbortSignal): Run {
  if (run.status !== 'running') return run;
  if (signal.aborted) {
    return stoppedEarly(run, signal.reason instanceof Interruption ? 'interrupted' : 'cancelled');
  }
  // A bug of ours must not cost the candidates that had been scored.
  return run.candidates.length > 0 ? stoppedEarly(run, 'interrupted') : failedRun(run, error);
}

/** snapshot → baseline → context → candidates → verdict → learning. */
async function solveIn(call: Call, request: SolveRequest, recorder: Recorder): Promise<Run> {
  const { ports, host, signal, random, meter } = call;
  const { syntax, now } = ports;
  const config = { ...call.config, repairs: request.repairs ?? call.config.repairs };

  const frozen = await freeze(call, { unsaved: request.unsaved });
  // A wrong key should not have to wait for a slow suite.
  const models = await call.connect();
  await recorder.begin();
  const model = models.solver;
  const learns = request.learn !== false && !request.first;
  if (request.writeTests) requireReflector(models);
  if (learns && !canReflect(models)) host.emit(NO_LESSONS);

  const importedRules = importedRulesIn(await ports.store.library(), config);
  const briefer = createBriefer({ request, syntax, profile: model.profile, config, importedRules });
  const { bench, approvedTests, draft } = await prepareBench(call, {
    ...frozen,
    request,
    drafter: models.reflector,
    onLikelyTargets: (targets) => briefer.anticipate({ ...frozen, targets }),
  }).finally(briefer.settle);

  host.emit({ type: 'step', step: 'context' });
  const brief = await briefer.write(bench);
  const arena = { brief, bench, judge: createJudge(bench), model, syntax, config };
  const guidance = await guide(call, { arena, request, embedder: models.embedder });
  const plan = planOf(bench, brief, model.name);
  const begun = { ...recorder.record().run, plan, draftedTests: draft };
  const { snapshot, targets } = bench;
  await recorder.update({ run: begun, snapshot: snapshot.id, brief, targets, approvedTests });
  host.emit({ type: 'plan', plan });

  function record(group: Group, run: Run): Promise<void> {
    const work = group.trackers
      .map((tracker) => tracker.work())
      .map((one) => ({ ...one, patch: withApprovedTests(one.patch, approvedTests) }));
    return recorder.update({ run: { ...run, usage: meter.usage() }, work });
  }

  host.emit({ type: 'step', step: 'candidates' });
  const group = await playGroup(arena, {
    waves: guidance.waves,
    advise: guidance.advise,
    stopAtFirst: request.first ?? false,
    random,
    signal,
    now,
    onChange: (candidate) => host.emit({ type: 'candidate', candidate }),
    onScored: (group) => void record(group, verdictSoFar(begun, { group, arena })),
  });

  if (host.signal.aborted) {
    await record(group, verdictSoFar(begun, { group, arena }));
    throw host.signal.reason;
  }

  const run = conclude({ ...begun, usage: meter.usage() }, { group, arena, host });
  await record(group, run);
  host.emit({ type: 'verdict', run });
  if (!learns) return run;

  const learning = await learnFromGroup(call, { run, arena, group, guidance, models });
  const finished = { ...run, ...learning, usage: meter.usage() };
  await recorder.update({ run: finished });
  return finished;
}
