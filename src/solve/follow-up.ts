/**
 * A solve that goes on from an earlier one. Its candidates start from the earlier patch, and are
 * judged on the whole change, against the tree without it, whose baseline is known already.
 */
import { Fault } from '../base/fault';
import {
  carriedTo,
  changesAnything,
  layered,
  rebasedOn,
  reversed,
  type FileChange,
  type Patch,
} from '../base/patch';
import { clip, listSome } from '../base/text/text';
import { paragraphs } from '../code/fence';
import type { TestResult } from '../testing/test-run';
import type { Snapshot } from '../workspace/snapshot/snapshot';
import { findRun, type Choice } from './apply';
import type { Call } from './call';
import type { SolveRequest } from './request';
import { asFiles, asPatch, type TestFile } from './runs/drafted-tests';
import { nearestPatch } from './runs/nearest-patch';
import type { Exchange, Plan, Run, RunRecord } from './runs/run';
import type { RunStore } from './runs/run-store';
import type { Baseline } from './scoring/baseline';
import { namedTargets } from './scoring/target-matching';

export interface FollowUp {
  /** With the whole conversation for its task, and what the earlier one unlocked. */
  readonly request: SolveRequest;
  readonly earlier: Run;
  readonly conversation: readonly Exchange[];
  /** What the candidates are judged against. */
  readonly snapshot: Snapshot;
  /** What they start from, and the files as they are with it. */
  readonly patch: Patch;
  readonly shown: Snapshot;
  /** The targets that it fixes. */
  readonly fixed: readonly string[];
  readonly approvedTests: readonly TestFile[];
  readonly earlierPatches: readonly Patch[];
}

const LONGEST_TURN = 4000;

export async function resume(
  { ports, signal, keep }: Call,
  options: {
    readonly request: SolveRequest & { readonly continues: Choice };
    /** The user's files as they are. */
    readonly tree: Snapshot;
    readonly ownRun: string;
  },
): Promise<FollowUp> {
  const { request, tree, ownRun } = options;
  const record = await earlierRecord(ports.runs, request.continues.run, ownRun);
  const { run: earlier, earlierPatches: older = [] } = record;
  const lastApplied = await ports.workspace.lastApplied();
  const applied = lastApplied?.run === earlier.run ? lastApplied.candidate : undefined;
  const index = request.continues.candidate ?? applied ?? earlier.winner;
  const candidate = index === null ? undefined : earlier.candidates[index];
  if (index !== null && !candidate) {
    const reason = `Run ${earlier.run} has no candidate ${index + 1}.`;
    throw new Fault('usage', reason, `Choose one from 1 to ${earlier.candidates.length}.`);
  }

  // One that only asked, or gave up, leaves the change as it was before.
  const author = candidate?.size.files ? candidate : undefined;
  const latest = (author ? record.work[author.index]?.patch : older[0]) ?? [];
  const rival = applied === undefined || applied === index ? undefined : record.work[applied];
  const others = rival ? [rival.patch, ...older] : older;
  // A patch whose every line the user has reworded is as near to their tree as no patch.
  const isApplied = lastApplied?.run === earlier.run;
  const versions = [latest, ...others];
  const held = await nearestPatch(isApplied ? [...versions, []] : [[], ...versions], tree);
  // Once the user has edited what was applied, it is their work, which no candidate's patch may carry.
  const isTheirs = held.patch.length > 0 && !held.isExact;
  const undone = isTheirs ? [] : reversed(held.patch);
  const whole = await fitted(isTheirs ? rebasedOn(held.patch, latest) : latest, { tree, undone });

  const approvedTests = isTheirs
    ? []
    : asFiles(await fitted(asPatch(record.approvedTests), { tree, undone }));
  const unsaved = [...(request.unsaved ?? []), ...approvedTests];
  const isApproved = ({ path }: FileChange): boolean =>
    approvedTests.some((test) => test.path === path);
  const toBase = undone.filter((change) => !isApproved(change));
  const freeze = async (patch: Patch, { disposable = false } = {}): Promise<Snapshot> =>
    keep(await ports.workspace.snapshot({ unsaved, patch, disposable, signal }));

  const snapshot = toBase.length + approvedTests.length > 0 ? await freeze(toBase) : tree;
  const patch = await fromFilesOf(snapshot, whole);
  const shown =
    patch.length > 0 ? await freeze(layered(toBase, patch), { disposable: true }) : snapshot;

  const fixed = author?.fixed ?? (earlier.plan?.fixedEarlier ? earlier.plan.targets : []);
  const reply = paragraphs(
    candidate?.summary ?? undefined,
    !candidate?.question && earlier.question !== null && `QUESTION: ${earlier.question}`,
  );
  const conversation = [
    ...earlier.conversation,
    { run: earlier.run, candidate: index, task: earlier.task, reply },
  ];
  return {
    request: {
      ...request,
      task: conversationText(conversation, request.task),
      unlocked: [...new Set([...earlier.named.unlocked, ...(request.unlocked ?? [])])],
      files: [...(request.files ?? []), ...patch.flatMap(({ path, after }) => (after ? path : []))],
    },
    earlier,
    conversation,
    snapshot,
    patch,
    shown,
    // With no patch to start from, whatever fails is still to be fixed.
    fixed: patch.length > 0 ? fixed : [],
    approvedTests,
    earlierPatches: [whole, ...(isTheirs ? [] : others)],
  };
}

/** A run that ended in an error said nothing that could be answered. */
async function earlierRecord(
  runs: RunStore,
  id: string | undefined,
  ownRun: string,
): Promise<RunRecord> {
  const ids = id === undefined ? (await runs.runIds()).filter((one) => one !== ownRun) : [id];
  for (const one of ids) {
    const record = await findRun(runs, one);
    if (record.run.status === 'running') {
      throw new Fault('usage', `Run ${record.run.run} is still running.`, 'Wait for its verdict.');
    }
    if (record.run.candidates.some(({ reward }) => reward !== null)) return record;
  }
  const reason =
    id === undefined ? 'There is no run to go on from.' : `Run ${id} scored no candidate.`;
  throw new Fault('usage', reason, 'Solve the whole task first.');
}

/** The patch, moved onto what the user has changed in the same files since. */
async function fitted(
  patch: Patch,
  { tree, undone }: { readonly tree: Snapshot; readonly undone: Patch },
): Promise<Patch> {
  const changes: FileChange[] = [];
  const conflicts: string[] = [];
  for (const change of patch) {
    const restored = undone.find(({ path }) => path === change.path);
    const before = restored ? restored.after : ((await tree.read(change.path)) ?? null);
    const after = carriedTo(before, change);
    if (after === undefined) conflicts.push(change.path);
    else changes.push({ ...change, before, after });
  }
  if (conflicts.length === 0) return changes.filter(changesAnything);
  throw new Fault(
    'conflict',
    `Your edits to ${listSome(conflicts)} conflict with the earlier patch, so there is no going on from it.`,
    'Solve the whole task again from the files as they are now.',
  );
}

async function fromFilesOf(snapshot: Snapshot, patch: Patch): Promise<Patch> {
  const changes = patch.map(async (change) => ({
    ...change,
    before: (await snapshot.read(change.path)) ?? null,
  }));
  return (await Promise.all(changes)).filter(changesAnything);
}

function conversationText(earlier: readonly Exchange[], task: string): string {
  return paragraphs(
    ...earlier.flatMap(({ task: asked, reply }) => [
      `The developer said:\n${asked}`,
      reply && `You replied:\n${clip(reply, LONGEST_TURN)}`,
    ]),
    `The developer now says:\n${task}`,
  );
}

/** The earlier targets, those that the user names, and the tests that have begun to fail since. */
export function followUpTargets(
  { earlier, request }: FollowUp,
  { failing }: Baseline,
): TestResult[] {
  const setAside = new Set(earlier.plan?.setAside.map(({ id }) => id));
  const named = request.targets?.length ? namedTargets(request.targets, failing) : [];
  return failing.filter((test) => !setAside.has(test.id) || named.includes(test));
}

export function fixedEarlier(
  followUp: FollowUp | undefined,
  targets: readonly TestResult[],
): Pick<Plan, 'fixedEarlier'> {
  const isFixed = ({ id }: TestResult): boolean => followUp?.fixed.includes(id) ?? false;
  return targets.length > 0 && targets.every(isFixed) ? { fixedEarlier: true } : {};
}
