/** snapshot → baseline → context → candidates → verdict → learning. */
import type { Secret } from '../library/answers';
import type { Connection } from '../models/model';
import { canReflect, NO_LESSONS, requireReflector } from '../models/reflector';
import type { Call } from './call';
import { playGroup, type Group } from './candidates/group';
import type { PreparedTask } from './candidates/prepared-task';
import { guide, type GroupGuidance } from './guidance';
import type { SolveHost } from './host';
import type { SolvePorts } from './ports';
import { freeze, prepare, withApprovedTests } from './preparation';
import { recordRun } from './record-run';
import { learnsFrom, type SolveRequest } from './request';
import { conclude, verdictSoFar } from './result';
import type { Recorder } from './runs/recorder';
import type { Learning, Run } from './runs/run';
import { planOf } from './statement';

/** A group that has its verdict, with all that it takes to learn from it. */
export interface Played {
  readonly run: Run;
  readonly prepared: PreparedTask;
  readonly group: Group;
  readonly guidance: GroupGuidance;
  readonly models: Omit<Connection, 'close'>;
  /** Set in training. */
  readonly practice?: Secret & { readonly task: string; readonly batch: string };
}

type Learn<Ports> = (call: Call<Ports>, played: Played) => Promise<Learning>;

/** Resolves once learning is over too. A `Fault` on the way becomes the verdict `error`. */
export function solve<Ports extends SolvePorts>(
  ports: Ports,
  request: SolveRequest,
  { host, learn }: { readonly host: SolveHost; readonly learn: Learn<Ports> },
): Promise<Run> {
  return recordRun({ ports, request, host }, async (call, recorder) => {
    const played = await play(call, request, recorder);
    if (!learnsFrom(request)) return played.run;

    const learning = await learn(call, played);
    const run = { ...played.run, ...learning, usage: call.meter.usage() };
    await recorder.update({ run });
    return run;
  });
}

async function play(call: Call, request: SolveRequest, recorder: Recorder): Promise<Played> {
  const { ports, host, signal, random, meter } = call;

  const frozen = await freeze(call, { unsaved: request.unsaved });

  // A wrong key should not have to wait for a slow suite.
  const models = await call.connect();
  await recorder.begin();
  if (request.writeTests) requireReflector(models);
  if (learnsFrom(request) && !canReflect(models)) host.emit(NO_LESSONS);

  const { prepared, approvedTests, draft } = await prepare(call, { ...frozen, request, models });
  const guidance = await guide(call, { prepared, request, embedder: models.embedder });

  const { testbed, statement } = prepared;
  const plan = planOf(testbed, statement, prepared.model.name);
  const begun = { ...recorder.record().run, plan, draftedTests: draft };
  const { snapshot, targets } = testbed;
  await recorder.update({ run: begun, snapshot: snapshot.id, statement, targets, approvedTests });
  host.emit({ type: 'plan', plan });

  function keep(group: Group, run = verdictSoFar(begun, { group, prepared })): Promise<void> {
    const work = group.trackers
      .map((tracker) => tracker.work())
      .map((one) => ({ ...one, patch: withApprovedTests(one.patch, approvedTests) }));
    return recorder.update({ run: { ...run, usage: meter.usage() }, work });
  }

  host.emit({ type: 'step', step: 'candidates' });
  const group = await playGroup(prepared, {
    waves: guidance.waves,
    advise: guidance.advise,
    stopAtFirst: request.first ?? false,
    random,
    signal,
    now: ports.now,
    onChange: (candidate) => host.emit({ type: 'candidate', candidate }),
    onScored: (scored) => void keep(scored),
  });
  if (host.signal.aborted) {
    await keep(group);
    throw host.signal.reason;
  }

  const run = conclude({ ...begun, usage: meter.usage() }, { group, prepared, host });
  await keep(group, run);
  host.emit({ type: 'verdict', run });
  return { run, prepared, group, guidance, models };
}
