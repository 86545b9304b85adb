import { asPatch, newFailures, type KeptDraft, type TestFile } from '../../core/drafted-tests';
import { Fault } from '../../core/fault';
import { unifiedDiff, type Patch } from '../../core/patch';
import type { Run } from '../../core/run';
import type { TestResult } from '../../core/test-run';
import type { SolveRequest } from '../api';
import type { Call } from '../call';
import type { Model, SnapshotOptions } from '../ports';
import { takeBaseline } from './baseline';
import type { Bench } from './bench';
import { earlierDraft, reviewEarlierDraft, reviewNewDraft } from './draft-review';
import { chooseTargets, wantedAmong } from './targets';
import { draftTests } from './test-drafting';

export interface Prepared {
  readonly bench: Bench;
  /** Drafted tests that the user approved. They are in the snapshot, and are applied with a patch. */
  readonly approvedTests: readonly TestFile[];
  readonly draft: Run['draftedTests'];
}

export async function freeze(
  { ports: { workspace }, config, host, signal, keep }: Call,
  options: Omit<SnapshotOptions, 'signal'>,
): Promise<Pick<Bench, 'snapshot' | 'suite'>> {
  host.emit({ type: 'step', step: 'snapshot' });
  const snapshot = keep(await workspace.snapshot({ ...options, signal }));
  return { snapshot, suite: await workspace.suite(snapshot, config.tests) };
}

/** Takes the baseline and settles the targets, drafting tests for a task that has none. */
export async function prepareBench(
  call: Call,
  options: Pick<Bench, 'snapshot' | 'suite'> & {
    readonly request: SolveRequest;
    readonly drafter: Model;
    /** Told of the targets that there will be, unless a test proves flaky or the user picks others. */
    readonly onLikelyTargets: (targets: readonly TestResult[]) => void;
  },
): Promise<Prepared> {
  const { host, signal } = call;
  const { snapshot, suite, request, drafter, onLikelyTargets } = options;
  const { byExitCodeOnly } = suite.summary;
  if (request.writeTests && byExitCodeOnly) throw NEEDS_REPORT;
  const earlier = byExitCodeOnly ? undefined : await earlierDraft(call, { request, snapshot });

  host.emit({ type: 'step', step: 'baseline' });
  const baseline = await takeBaseline(suite, signal, {
    onFailures(failures) {
      if (!request.writeTests && !earlier) onLikelyTargets(wantedAmong(failures, request));
    },
  });
  const subject = { request, bench: { snapshot, suite, baseline, targets: [] } };
  const reviewed = earlier && (await reviewEarlierDraft(call, earlier, subject));

  const needsTargets = !request.writeTests && !reviewed?.approved;
  const targets = needsTargets ? await chooseTargets(request, baseline, host) : [];
  const plain = { bench: { ...subject.bench, targets }, approvedTests: [], draft: null };

  const draft = reviewed ?? (await newDraft(call, { request, bench: plain.bench, model: drafter }));
  if (!draft) return plain;
  const diff = unifiedDiff(asPatch(draft.files));
  if (!draft.approved) return { ...plain, draft: { approved: false, diff } };

  // In a snapshot of their own they are existing tests, and as protected as any other.
  const frozen = await freeze(call, { unsaved: [...(request.unsaved ?? []), ...draft.files] });
  host.emit({ type: 'step', step: 'baseline' });
  const withTests = await takeBaseline(frozen.suite, signal);
  const added = newFailures(withTests.run, baseline.run.results);
  const bench = {
    ...frozen,
    baseline: withTests,
    targets: withTests.failing.filter((test) => added.includes(test)),
  };
  return { bench, approvedTests: draft.files, draft: { approved: true, diff } };
}

/** `undefined` when none is wanted, or the model wrote none that is fit. */
async function newDraft(
  call: Call,
  options: { readonly request: SolveRequest; readonly bench: Bench; readonly model: Model },
): Promise<KeptDraft | undefined> {
  const { host } = call;
  const { request, bench, model } = options;
  const isOffered =
    bench.targets.length === 0 && !bench.suite.summary.byExitCodeOnly && !model.agent;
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
    // An unlocked test may have been edited by the candidate, but is still new to the user's tree.
    changes.set(test.path, { ...(changes.get(test.path) ?? test), before: null });
  }
  const real = [...changes.values()].filter(({ before, after }) => before ?? after);
  return real.sort((a, b) => (a.path < b.path ? -1 : 1));
}
