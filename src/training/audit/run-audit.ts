/** Puts the rules of a rule file on trial. It learns nothing, and changes no file of the user's. */
import { Fault } from '../../base/fault';
import { shortHash } from '../../base/hash';
import { integerBelow } from '../../base/random';
import { redactSecrets } from '../../base/secrets/secrets';
import { count, estimateTokens, listSome } from '../../base/text/text';
import type { Model } from '../../models/model';
import { NO_USAGE } from '../../models/usage';
import { isRuleFile } from '../../workspace/export-paths';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import { withSnapshot } from '../../workspace/workspace';
import { confirmWorkload } from '../estimate';
import { failureLimitOf } from '../failure-limit';
import type { Host, TrainingCall, TrainingPorts } from '../ports';
import type { AuditRecord, AuditRollout } from '../records';
import { unstartedAudit } from '../results';
import {
  journalOf,
  paceOf,
  quietly,
  unlessCapped,
  untilSpent,
  withPractice,
  type Journal,
  type PracticeRequest,
  type ShardFile,
} from '../resumable';
import { shareOf } from '../schedule';
import { withStage } from '../tasks/stage';
import type { PracticeTask } from '../tasks/task';
import type { Audit } from './audit';
import { checkRollouts, DEFAULT_ROLLOUTS } from './design';
import { auditOf, progressOf } from './findings';
import { namesHeld } from './names';
import { playTask } from './play-task';
import { withProposal } from './proposal';
import { staleRules } from './stale-rules';
import { findSubject, type Subject } from './subject';
import { tasksToAudit } from './tasks';

export interface AuditRequest extends Omit<PracticeRequest, 'repairs'> {
  /** From the workspace's root. By default AGENTS.md, or the like. */
  readonly file?: string;
}

interface Trial {
  readonly subject: Subject;
  readonly names: ReadonlySet<string>;
  readonly model: Model;
  readonly tasks: readonly PracticeTask[];
}

/** The rest is for the task, the code and the work. */
const SHARE_OF_WINDOW = 0.25;

export async function audit(
  ports: TrainingPorts,
  request: AuditRequest,
  host: Host,
): Promise<Audit & ShardFile> {
  const { candidates = DEFAULT_ROLLOUTS } = request;
  checkRollouts(candidates);
  const subject = await findSubject(ports.ruleFiles, request.file);

  return withPractice({ ports, request, host }, (outer) => {
    // A repair has seen the failures, which blurs what a rule did.
    const call = { ...outer, config: { ...outer.config, candidates, repairs: 0 } };
    return unlessCapped(call, putOnTrial(call, request, subject), (facts) =>
      unstartedAudit(facts, { ruleFile: subject.path, candidates }),
    );
  });
}

async function putOnTrial(
  call: TrainingCall,
  request: AuditRequest,
  subject: Subject,
): Promise<Audit & ShardFile> {
  const { ports, config } = call;
  const { shard } = request;
  const { solver: model } = await call.connect();
  checkLength(subject, model);

  const chosen = await tasksToAudit(call, request);
  const tasks = shareOf(chosen.tasks, { shard, most: request.tasks });
  call.host.emit({ type: 'progress', progress: { what: 'Looking for stale rules…' } });
  const { names, stale, remarks } = await withSnapshot(ports.workspace, async (snapshot) => ({
    names: await namesHeld(subject.passages, snapshot),
    stale: await staleRules(subject.passages, { snapshot, ruleFiles: ports.ruleFiles }),
    remarks: [...chosen.remarks, ...remarksOn(subject, snapshot)],
  }));

  const { candidates, temperature, contextTokens, steps } = config;
  const compared = [subject.path, subject.passages.map(({ id }) => id), model.name];
  const begun = await resumed(call, request, {
    kind: 'audit',
    startedAt: ports.now().toISOString(),
    seed: request.seed ?? integerBelow(2 ** 31, call.random),
    model: model.name,
    candidates,
    repairs: config.repairs,
    shard,
    usage: NO_USAGE,
    ruleFile: subject.path,
    subject: shortHash(JSON.stringify([compared, candidates, temperature, contextTokens, steps])),
    rules: subject.passages.map(({ id, line, lastLine, text, source }) => ({
      id,
      line,
      lastLine,
      text: redactSecrets(text),
      promptTokens: estimateTokens(source),
      stale: stale.get(id),
    })),
    tasks: tasks.map(({ id }) => id),
    rollouts: {},
    remarks,
    missingShards: [],
  });

  const left = tasks.filter((task) => rolloutsLeft(begun, task) > 0);
  await confirmWorkload(quietly(call), {
    tasks: left,
    model,
    rollouts: left.reduce((total, task) => total + rolloutsLeft(begun, task), 0),
    reflections: 0,
    extraTokens: estimateTokens(subject.text) / 2,
    measured: await measuredBefore(call, begun),
  });

  const journal = journalOf(call, begun, () => undefined);
  await untilSpent(journal, () => playAll(call, { subject, names, model, tasks }, journal));
  return {
    ...(await withProposal(ports, auditOf(journal.read()))),
    ...(shard && { file: ports.practice.fileOf('audit', shard) }),
  };
}

async function playAll(
  outer: TrainingCall,
  { tasks, ...trial }: Trial,
  journal: Journal<AuditRecord>,
): Promise<void> {
  const call = quietly(outer);
  const [pace, failureLimit] = [paceOf(outer), failureLimitOf(call)];
  const playedOn = (task: string): AuditRollout[] => journal.read().rollouts[task] ?? [];

  let saving = Promise.resolve();
  /** Rollouts end side by side, and an earlier write must not land after a later one. */
  function save(task: string, rollouts: AuditRollout[] | null): Promise<void> {
    journal.amend({ rollouts: { ...journal.read().rollouts, [task]: rollouts } });
    return (saving = saving.then(() => journal.save()));
  }

  const unplayed: string[] = [];
  const giveUp = async (): Promise<void> => {
    for (const task of unplayed.splice(0)) await save(task, null);
  };
  const left = tasks.filter((task) => rolloutsLeft(journal.read(), task) > 0);
  for (const [place, task] of left.entries()) {
    const done = tasks.length - left.length + place;
    pace(`Task ${done + 1} of ${tasks.length}`, done / tasks.length);

    await failureLimit(`Task ${task.id}`, () =>
      withStage(call, task, (stage) =>
        playTask(call, {
          ...trial,
          stage,
          request: task.request,
          seed: `${journal.read().seed} ${task.id}`,
          known: playedOn(task.id),
          onRollout: (rollout) => save(task.id, [...playedOn(task.id), rollout]),
        }),
      ),
    );
    // A fault may be the endpoint's, so a task is given up only once a later one gets through.
    if (rolloutsLeft(journal.read(), task) > 0) unplayed.push(task.id);
    else await giveUp();
  }
  await giveUp();
}

function rolloutsLeft({ rollouts, candidates }: AuditRecord, { id }: PracticeTask): number {
  return rollouts[id] === null ? 0 : candidates - (rollouts[id]?.length ?? 0);
}

/** From this audit so far, or else from the last one with the same model. */
async function measuredBefore(
  { ports }: TrainingCall,
  begun: AuditRecord,
): Promise<AuditRollout[] | undefined> {
  return [begun, await ports.practice.readResult('audit')]
    .map((record) => (record?.model === begun.model ? Object.values(record.rollouts) : []))
    .map((tasks) => tasks.flatMap((rollouts) => rollouts ?? []).filter(({ tokens }) => tokens > 0))
    .find((rollouts) => rollouts.length >= begun.candidates);
}

function checkLength({ path, text }: Subject, { name, profile, agent }: Model): void {
  const tokens = estimateTokens(text);
  if (agent || tokens <= profile.window * SHARE_OF_WINDOW) return;
  throw new Fault(
    'usage',
    `${path} has about ${count(tokens, 'token')}, which leaves too little of the window of ${name}.`,
    'Use a model with a larger window.',
  );
}

function remarksOn({ path, places, hasExport }: Subject, { files }: Snapshot): string[] {
  const others = files.filter((file) => isRuleFile(file) && ![path, ...places].includes(file));
  return [
    others.length > 0 && `No candidate saw your other rule files: ${listSome(others)}.`,
    hasExport && 'The exported lessons in the file were left out. They have evidence of their own.',
  ].filter((remark) => typeof remark === 'string');
}

/** The unfinished audit of the very same rules, if there is one, with any tasks mined since. */
async function resumed(
  { ports, host }: TrainingCall,
  request: AuditRequest,
  fresh: AuditRecord,
): Promise<AuditRecord> {
  const last = request.restart ? undefined : await ports.practice.read('audit', request.shard);
  if (!last || progressOf(last).isFinished) return fresh;
  const isSame =
    last.subject === fresh.subject &&
    last.tasks.every((task) => fresh.tasks.includes(task)) &&
    last.seed === (request.seed ?? last.seed);
  if (isSame) return { ...last, tasks: fresh.tasks, rules: fresh.rules };
  const text =
    'The earlier, unfinished audit had other rules, tasks or options, so this one starts over and replaces it.';
  host.emit({ type: 'notice', text });
  return fresh;
}
