import { Fault } from '../base/fault';
import { redactedDiff, unifiedDiff, type Patch } from '../base/patch';
import { clip } from '../base/text/text';
import { importedRulesIn } from '../library/rule-files/withheld';
import type { Connection, Model } from '../models/model';
import type { TestResult } from '../testing/test-run';
import type { Snapshot, SnapshotOptions } from '../workspace/snapshot/snapshot';
import type { Call } from './call';
import { equip, type PreparedTask } from './candidates/prepared-task';
import { draftTests } from './drafting/draft';
import { earlierDraft, reviewEarlierDraft, reviewNewDraft } from './drafting/review';
import { followUpTargets, resume, type FollowUp } from './follow-up';
import type { SolveRequest } from './request';
import { asPatch, newFailures, type KeptDraft, type TestFile } from './runs/drafted-tests';
import type { Run } from './runs/run';
import { takeBaseline } from './scoring/baseline';
import { chooseTargets, refuseNeeds, wantedAmong } from './scoring/targets';
import type { Testbed } from './scoring/testbed';
import { createStatementWriter, writeStatement } from './statement';

/** The suite needs this thread until it has started. */
const HEAD_START_MS = 1000;

interface Settled {
  readonly testbed: Testbed;
  /** Drafted tests that the user approved. They are in the snapshot, and are applied with a patch. */
  readonly approvedTests: readonly TestFile[];
  readonly draft: Run['draftedTests'];
}

export async function freeze(
  { ports: { workspace, openSuite }, config, host, signal, keep }: Call,
  options: Omit<SnapshotOptions, 'signal'>,
): Promise<Pick<Testbed, 'snapshot' | 'suite'>> {
  host.emit({ type: 'step', step: 'snapshot' });
  const snapshot = keep(await workspace.snapshot({ ...options, signal }));
  return { snapshot, suite: await openSuite(snapshot, config.tests) };
}

/** The user's tree, and what a solve of it starts from: that tree, unless it is a follow-up. */
export async function freezeStart(
  call: Call,
  { request, ownRun }: { readonly request: SolveRequest; readonly ownRun: string },
): Promise<Pick<Testbed, 'snapshot' | 'suite'> & { tree: Snapshot; followUp?: FollowUp }> {
  const { ports, config, host, signal, keep } = call;
  const { continues, unsaved } = request;
  host.emit({ type: 'step', step: 'snapshot' });
  const tree = keep(await ports.workspace.snapshot({ unsaved, signal }));
  const followUp =
    continues && (await resume(call, { request: { ...request, continues }, tree, ownRun }));
  const snapshot = followUp?.snapshot ?? tree;
  return { tree, followUp, snapshot, suite: await ports.openSuite(snapshot, config.tests) };
}

export async function prepareFollowUp(
  { ports, host, signal, ...call }: Call,
  options: Pick<Testbed, 'suite'> & { readonly followUp: FollowUp; readonly model: Model },
): ReturnType<typeof prepare> {
  const { suite, followUp, model } = options;
  const { request, snapshot, shown, patch, fixed, approvedTests } = followUp;
  const config = { ...call.config, repairs: request.repairs ?? call.config.repairs };

  host.emit({ type: 'step', step: 'baseline' });
  const baseline = await takeBaseline(suite, signal, { host });
  refuseNeeds(request, baseline);
  const testbed = { snapshot, suite, baseline, targets: followUpTargets(followUp, baseline) };

  host.emit({ type: 'step', step: 'context' });
  const open = testbed.targets.filter(({ id }) => !fixed.includes(id));
  const written = await writeStatement({
    request,
    testbed: { ...testbed, snapshot: shown, targets: open },
    syntax: ports.syntax,
    profile: model.profile,
    config,
    importedRules: importedRulesIn(await ports.store.library(), config),
  });
  const earlierDiff = clip(redactedDiff(patch), model.profile.window / 3);
  const statement = { ...written, earlierDiff };
  const earlier = { earlierPatch: patch, fixedEarlier: fixed };
  const prepared = await equip(ports, { statement, testbed, model, config, ...earlier });
  return { prepared, approvedTests, draft: null };
}

/** Baseline and context. The context is gathered while tests run, for the targets that seem likely. */
export async function prepare(
  call: Call,
  options: Pick<Testbed, 'snapshot' | 'suite'> & {
    readonly request: SolveRequest;
    readonly models: Pick<Connection, 'solver' | 'reflector'>;
  },
): Promise<Omit<Settled, 'testbed'> & { readonly prepared: PreparedTask }> {
  const { syntax, store } = call.ports;
  const { request, models, ...frozen } = options;
  const model = models.solver;
  const config = { ...call.config, repairs: request.repairs ?? call.config.repairs };

  const importedRules = importedRulesIn(await store.library(), config);
  const writer = createStatementWriter({
    request,
    syntax,
    profile: model.profile,
    config,
    importedRules,
  });
  const { testbed, ...drafted } = await prepareTestbed(call, {
    ...frozen,
    request,
    drafter: models.reflector,
    onLikelyTargets: (targets) => writer.anticipate({ ...frozen, targets }),
  }).finally(writer.settle);

  call.host.emit({ type: 'step', step: 'context' });
  const statement = await writer.write(testbed);
  return { prepared: await equip(call.ports, { statement, testbed, model, config }), ...drafted };
}

/** Takes the baseline and settles the targets, drafting tests for a task that has none. */
async function prepareTestbed(
  call: Call,
  options: Pick<Testbed, 'snapshot' | 'suite'> & {
    readonly request: SolveRequest;
    readonly drafter: Model;
    /** Told of the targets that there will be, unless a test proves flaky or the user picks others. */
    readonly onLikelyTargets: (targets: readonly TestResult[]) => void;
  },
): Promise<Settled> {
  const { host, signal } = call;
  const { snapshot, suite, request, drafter, onLikelyTargets } = options;
  const { byExitCodeOnly } = suite.summary;
  if (request.writeTests && byExitCodeOnly) throw NEEDS_REPORT;
  const earlier = byExitCodeOnly ? undefined : await earlierDraft(call, { request, snapshot });

  host.emit({ type: 'step', step: 'baseline' });
  const onFailures = (failures: readonly TestResult[]): void => {
    if (!request.writeTests && !earlier) onLikelyTargets(wantedAmong(failures, request));
  };
  // Most suites are green. For the others, this loads the grammars.
  const guess = setTimeout(() => onFailures([]), HEAD_START_MS);
  const baseline = await takeBaseline(suite, signal, { host, onFailures }).finally(() =>
    clearTimeout(guess),
  );
  refuseNeeds(request, baseline);
  const subject = { request, testbed: { snapshot, suite, baseline, targets: [] } };
  const reviewed = earlier && (await reviewEarlierDraft(call, earlier, subject));

  const needsTargets = !request.writeTests && !reviewed?.approved;
  const targets = needsTargets ? await chooseTargets(request, baseline, host) : [];
  const plain = { testbed: { ...subject.testbed, targets }, approvedTests: [], draft: null };

  const draft =
    reviewed ?? (await newDraft(call, { request, testbed: plain.testbed, model: drafter }));
  if (!draft) return plain;
  const diff = unifiedDiff(asPatch(draft.files));
  if (!draft.approved) return { ...plain, draft: { approved: false, diff } };

  // In a snapshot of their own they are existing tests, and as protected as any other.
  const frozen = await freeze(call, { unsaved: [...(request.unsaved ?? []), ...draft.files] });
  host.emit({ type: 'step', step: 'baseline' });
  const withTests = await takeBaseline(frozen.suite, signal, { host });
  const added = newFailures(withTests.run, baseline.run.results);
  const testbed = {
    ...frozen,
    baseline: withTests,
    targets: withTests.failing.filter((test) => added.includes(test)),
  };
  return { testbed, approvedTests: draft.files, draft: { approved: true, diff } };
}

/** `undefined` when none is wanted, or the model wrote none that is fit. */
async function newDraft(
  call: Call,
  options: { readonly request: SolveRequest; readonly testbed: Testbed; readonly model: Model },
): Promise<KeptDraft | undefined> {
  const { host } = call;
  const { request, testbed, model } = options;
  const isOffered =
    testbed.targets.length === 0 && !testbed.suite.summary.byExitCodeOnly && !model.agent;
  if (!(request.writeTests ?? (isOffered && (await host.offerTests?.())))) return undefined;

  host.emit({ type: 'step', step: 'drafting' });
  const draft = await draftTests(call, options);
  if (!('objection' in draft)) return reviewNewDraft(call, draft, options);
  host.emit({ type: 'notice', text: `No drafted test was fit to keep. ${draft.objection}` });
  return undefined;
}

const NEEDS_REPORT = new Fault(
  'usage',
  'Drafting tests needs per-test results, and this test command gives only an exit code.',
  'Have it write JUnit XML or TAP, or write the test yourself.',
);

/** What applying a candidate writes: its patch, and the approved tests that it was judged by. */
export function withApprovedTests(patch: Patch, tests: readonly TestFile[]): Patch {
  const changes = new Map(patch.map((change) => [change.path, change]));
  for (const test of asPatch(tests)) {
    // The candidate may have edited the file too, starting from a version that the user's tree lacks.
    changes.set(test.path, { ...(changes.get(test.path) ?? test), before: test.before });
  }
  const real = [...changes.values()].filter(({ before, after }) => before ?? after);
  return real.sort((a, b) => (a.path < b.path ? -1 : 1));
}
