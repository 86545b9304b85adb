/** snapshot → baseline → context → candidates → selection → verdict → learning. */
import type { Secret } from '../library/answers';
import type { Connection } from '../models/model';
import { canReflect, NO_LESSONS, requireReflector } from '../models/reflector';
import type { Applied } from '../workspace/apply/journal';
import type { Snapshot } from '../workspace/snapshot/snapshot';
import type { Call } from './call';
import { playGroup, type Group } from './candidates/group';
import type { PreparedTask } from './candidates/prepared-task';
import { createExaminer } from './examine-group';
import { fixedEarlier } from './follow-up';
import { guide, type GroupGuidance } from './guidance';
import type { SolveHost } from './host';
import type { SolvePorts } from './ports';
import { freezeStart, prepare, prepareFollowUp, withApprovedTests } from './preparation';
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
  /** The apply before this solve, and the user's files as the solve found them. */
  readonly lastApplied?: Applied & { readonly tree: Snapshot };
  /** Set in training. */
  readonly practice?: Secret & { readonly task: string; readonly batch: string };
}

const NOT_ASKED_TO_LEARN = { whyNoLesson: 'This solve was not to learn.' };

type Learn<Ports> = (call: Call<Ports>, played: Played) => Promise<Learning>;

/** Resolves once learning is over too. A `Fault` on the way becomes the verdict `error`. */
export function solve<Ports extends SolvePorts>(
  ports: Ports,
  request: SolveRequest,
  { host, learn }: { readonly host: SolveHost; readonly learn: Learn<Ports> },
): Promise<Run> {
  return recordRun({ ports, request, host }, async (call, recorder) => {
    const played = await play(call, request, recorder);
    const learning = learnsFrom(request) ? await learn(call, played) : NOT_ASKED_TO_LEARN;
    const run = { ...played.run, ...learning, usage: call.meter.usage() };
    await recorder.update({ run });
    return run;
  });
}

async function play(call: Call, request: SolveRequest, recorder: Recorder): Promise<Played> {
  const { ports, host, signal, random, meter } = call;

  const ownRun = recorder.record().run.run;
  const { tree, followUp, ...frozen } = await freezeStart(call, { request, ownRun });
  const applied = learnsFrom(request) ? await ports.workspace.lastApplied() : undefined;

  // A wrong key should not have to wait for a slow suite.
  const models = await call.connect();
  await recorder.begin();
  if (request.writeTests) requireReflector(models);
  if (learnsFrom(request) && !canReflect(models)) host.emit(NO_LESSONS);

  const { prepared, approvedTests, draft } = await (followUp
    ? prepareFollowUp(call, { ...frozen, followUp, model: models.solver })
    : prepare(call, { ...frozen, request, models }));
  const guidance = await guide(call, { prepared, request, embedder: models.embedder });

  const { testbed, statement } = prepared;
  const { snapshot, targets } = testbed;
  const plan = {
    ...planOf(testbed, statement, prepared.model.name),
    ...fixedEarlier(followUp, targets),
  };
  const { conversation = [], earlierPatches } = followUp ?? {};
  const { run: blank } = recorder.record();
  const named = { ...blank.named, unlocked: statement.unlocked };
  const begun = { ...blank, conversation, named, plan, draftedTests: draft };
  await recorder.update({
    run: begun,
    snapshot: snapshot.id,
    statement,
    targets,
    approvedTests,
    earlierPatches,
  });
  host.emit({ type: 'plan', plan });

  function keep(group: Group, run = verdictSoFar(begun, { group, prepared })): Promise<void> {
    const work = group.trackers
      .map((tracker) => tracker.work())
      .map((one) => ({ ...one, patch: withApprovedTests(one.patch, approvedTests) }));
    return recorder.update({ run: { ...run, usage: meter.usage() }, work });
  }

  const examiner = createExaminer(call, { prepared, reviewer: models.reflector });
  host.emit({ type: 'step', step: 'candidates' });
  const group = await playGroup(prepared, {
    waves: guidance.waves,
    advise: guidance.advise,
    crossTest: examiner.crossTest,
    mayDefer: true,
    stopAtFirst: request.first ?? false,
    random,
    signal,
    now: ports.now,
    onChange: (candidate) => host.emit({ type: 'candidate', candidate }),
    onScored: (scored) => void keep(scored),
  });
  if (!signal.aborted && !request.first) await examiner.review(group.trackers);
  if (host.signal.aborted) {
    await keep(group);
    throw host.signal.reason;
  }

  const crossTests = examiner.crossTests();
  const run = conclude({ ...begun, usage: meter.usage() }, { group, prepared, crossTests, host });
  await keep(group, run);
  host.emit({ type: 'verdict', run });
  return { run, prepared, group, guidance, models, lastApplied: applied && { ...applied, tree } };
}
