/** Drafted tests belong to their task: they are kept, checked after each edit, and taken up again. */
import { randomBytes } from 'node:crypto';
import { messageOf } from '../../base/fault';
import { shortHash } from '../../base/hash';
import { patchKey } from '../../base/patch';
import { isTestPath } from '../../base/source-kinds';
import { listSome } from '../../base/text/text';
import { describeFailures } from '../../testing/failures';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { Call } from '../call';
import type { DraftToReview, TestDraft } from '../host';
import type { SolveRequest } from '../request';
import type { DraftStore } from '../runs/draft-store';
import {
  asPatch,
  lackingIn,
  newFailures,
  unfitDraft,
  wrongReason,
  type KeptDraft,
  type TestFile,
} from '../runs/drafted-tests';
import type { Testbed } from '../scoring/testbed';

type Check = Pick<DraftToReview, 'failures' | 'objection'>;

interface Subject {
  readonly request: SolveRequest;
  /** Without the draft. */
  readonly testbed: Testbed;
}

/** Done before anything can fail, since the next try knows only this one's wording. */
export async function carryDraftOver(
  drafts: DraftStore,
  { task, earlierWording = task }: SolveRequest,
): Promise<void> {
  const draft = earlierWording === task ? undefined : await drafts.draftFor(earlierWording);
  if (draft) await drafts.keepDraft(task, draft);
}

/** The task's draft from an earlier solve, unless this one is meant to go without it. */
export async function earlierDraft(
  { ports, host }: Call,
  { request, snapshot }: { readonly request: SolveRequest; readonly snapshot: Snapshot },
): Promise<KeptDraft | undefined> {
  const { task, writeTests, redraft, targets = [] } = request;
  if (redraft || writeTests === false || targets.length > 0) return undefined;

  const draft = await ports.drafts.draftFor(task);
  if (!draft || !(draft.approved || writeTests || host.reviewTests)) return undefined;
  const { files, conflicts } = await lackingIn(snapshot, draft.files);
  if (conflicts.length > 0) {
    const text = `The tests that were drafted for this task are not used, since they conflict with your edits to ${listSome(conflicts)}.`;
    host.emit({ type: 'notice', text });
  }
  if (conflicts.length > 0 || files.length === 0) return undefined;

  // A host keeps its copy of a draft by the id, and that copy would undo the user's edits.
  const hasMoved = files.some(({ before }) => !draft.files.some((old) => old.before === before));
  const id = hasMoved ? shortHash(JSON.stringify([draft.id, files]), 8) : draft.id;
  return { ...draft, id, files };
}

export async function reviewNewDraft(
  call: Call,
  { files, failures }: TestDraft,
  subject: Subject,
): Promise<KeptDraft> {
  const draft = { id: randomBytes(4).toString('hex'), files, approved: false };
  await keep(call, subject.request, draft);
  return review(call, { draft, check: { failures, objection: null } }, subject);
}

/**
 * Approved tests are used unasked if they still fail as they should, and no review is wanted.
 * `undefined` for a draft that nobody approved and that no longer fits.
 */
export async function reviewEarlierDraft(
  call: Call,
  draft: KeptDraft,
  subject: Subject,
): Promise<KeptDraft | undefined> {
  const { host } = call;
  const check = await checkDraft(call, draft.files, subject);
  if (check.objection !== null && !draft.approved) return undefined;
  if (check.objection !== null && !host.reviewTests) throw unfitDraft(check.objection);

  const paths = listSome(draft.files.map(({ path }) => path));
  const text = `Using the tests that were ${draft.approved ? 'approved' : 'drafted'} for this task: ${paths}.`;
  host.emit({ type: 'notice', text });
  const wantsReview = subject.request.writeTests && host.reviewTests;
  if (draft.approved && check.objection === null) {
    if (!wantsReview) return draft;
    // If this review is cut short, the next solve must come back to it and to the edits made in it.
    await keep(call, subject.request, { ...draft, approved: false });
  }
  return review(call, { draft, check }, subject);
}

/** Ends with files that are approved and fit, or with a draft that is not approved. */
async function review(
  call: Call,
  { draft, check }: { readonly draft: KeptDraft; readonly check: Check },
  subject: Subject,
): Promise<KeptDraft> {
  const { host, signal } = call;
  if (!host.reviewTests) return draft;

  const edited = await host.reviewTests({ id: draft.id, files: draft.files, ...check });
  const files =
    edited &&
    draft.files.map((file) => ({
      ...file,
      text: edited.find(({ path }) => path === file.path)?.text ?? file.text,
    }));
  const approved = files && { ...draft, files, approved: true };
  // An edit is kept even if the solve is over, but the end of a solve declines nothing.
  if (approved || !signal.aborted) await keep(call, subject.request, approved ?? null);
  signal.throwIfAborted();
  if (!approved) return { ...draft, approved: false };

  const isAsChecked = patchKey(asPatch(files)) === patchKey(asPatch(draft.files));
  if (isAsChecked && check.objection === null) return approved;
  const again = await checkDraft(call, files, subject);
  if (again.objection === null) return approved;
  return review(call, { draft: approved, check: again }, subject);
}

async function checkDraft(
  { ports, host, signal }: Call,
  files: readonly TestFile[],
  { request, testbed }: Subject,
): Promise<Check> {
  host.emit({ type: 'step', step: 'baseline' });
  const baseline = testbed.baseline.run.results;
  const draft = asPatch(files);

  // The user may reword an old test, but a kept draft can come with a clone, and must hold no code.
  const { patch, withheld } = await testbed.suite.protect(draft, { baseline, unlocked: [] });
  const [stray] = [...patch, ...withheld.filter(({ path }) => !isTestPath(path))];
  if (stray) return { failures: '', objection: `It changes more than tests in ${stray.path}.` };

  const run = await testbed.suite.run({ patch: draft, signal });
  const failed = newFailures(run, baseline);
  const failures = describeFailures(failed, 3000);

  // Each compiler words a syntax error its own way. Our parser may lag a language, so it is not asked alone.
  for (const { path, text } of failed.some(({ kind }) => kind === 'load') ? files : []) {
    if (await ports.syntax.parses(path, text)) continue;
    return { failures, objection: `${path} has a syntax error.` };
  }
  return { failures, objection: wrongReason(run, { draft, baseline, task: request.task }) ?? null };
}

async function keep(
  { ports, host }: Call,
  { task }: SolveRequest,
  draft: KeptDraft | null,
): Promise<void> {
  await ports.drafts.keepDraft(task, draft).catch((error: unknown) => {
    const text = `The drafted tests could not be kept for another try. ${messageOf(error)}`;
    host.emit({ type: 'notice', text });
  });
}
