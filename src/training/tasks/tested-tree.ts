import { Fault } from '../../base/fault';
import { shortHash } from '../../base/hash';
import { takeBaseline, type Baseline } from '../../solve/scoring/baseline';
import type { Suite } from '../../testing/suite';
import type { TestResult } from '../../testing/test-run';
import type { TaskCall } from './ports';
import { treeOf, type Tree } from './tree';

/** The sound tree under test. All the tasks of one call are set on it, whatever the user edits meanwhile. */
export interface TestedTree extends Tree {
  readonly suite: Suite;
  readonly baseline: Baseline;
  /** The real tests that pass. */
  readonly passing: readonly TestResult[];
  /** Stands for which tests those are. */
  readonly testsKey: string;
  /** Stands for that and every file. A trial holds for as long as this does. */
  readonly treeKey: string;
  /** Tests that have been seen to pass in a narrowed run too, which is how a judge starts. */
  readonly passAlone: Set<string>;
}

export const treeFor = oncePerCall(async ({ ports, host, signal, keep }): Promise<Tree> => {
  host.emit({ type: 'step', step: 'snapshot' });
  return treeOf(keep(await ports.workspace.snapshot({ signal })), ports.syntax);
});

export const testedTreeFor = oncePerCall(async (call): Promise<TestedTree> => {
  const tree = await treeFor(call);
  const suite = await call.ports.openSuite(tree.snapshot, {
    ...call.config.tests,
    hidesAnswers: true,
  });
  const { commands } = suite.summary;
  if (commands.every(({ runner }) => runner === 'exit code')) throw NEEDS_REPORT;

  call.host.emit({ type: 'step', step: 'baseline' });
  const baseline = await takeBaseline(suite, call.signal);
  const passing = baseline.run.results.filter(
    ({ kind, status }) => kind === 'test' && status === 'passed',
  );
  const testsKey = shortHash(JSON.stringify([commands, passing.map(({ id }) => id).sort()]));
  const treeKey = shortHash(tree.snapshot.id + testsKey);
  return { ...tree, suite, baseline, passing, testsKey, treeKey, passAlone: new Set() };
});

const NEEDS_REPORT = new Fault(
  'tests',
  'Practice tasks need per-test results, and this test command gives only an exit code.',
  'Have it write JUnit XML or TAP, or set another test command.',
  [{ kind: 'set-test-command' }],
);

/** It goes by `keep`, which the copies of a call share, and which closes what is opened here. */
function oncePerCall<Value>(
  open: (call: TaskCall) => Promise<Value>,
): (call: TaskCall) => Promise<Value> {
  const opened = new WeakMap<TaskCall['keep'], Promise<Value>>();
  return (call) => {
    const opening = opened.get(call.keep) ?? open(call);
    opened.set(call.keep, opening);
    return opening;
  };
}
