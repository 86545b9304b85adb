/** A past commit, taken apart into what a candidate has to write and the tests that judge it. */
import { layered, sameBytes, type Patch } from '../../../base/patch';
import { testsOnto } from '../../../solve/scoring/new-tests';
import type { Suite } from '../../../testing/suite';
import type { Snapshot } from '../../../workspace/snapshot/snapshot';
import type { TaskCall } from '../ports';
import type { TestedTree } from '../tested-tree';

export interface Change {
  readonly parent: Snapshot;
  /** All that a candidate would be allowed to change. */
  readonly reference: Patch;
  /** The rest: tests, their data and their settings. A file with inline tests is in both. */
  readonly tests: Patch;
}

export interface OpenCommit extends Change {
  /** Of the parent, with today's dependencies. Nothing that it prints may reach a candidate. */
  readonly suite: Suite;
}

/** These name the versions to take from a cache that holds only today's. */
const PINS = /(^|\/)(go\.(mod|sum)|Cargo\.lock|uv\.lock)$/;

export async function withCommit<Result>(
  call: TaskCall,
  { tested, commit }: { readonly tested: TestedTree; readonly commit: string },
  work: (opened: OpenCommit) => Promise<Result>,
): Promise<Result> {
  const { ports, signal } = call;
  const isVendored = tested.snapshot.files.some((path) => path.endsWith('vendor/modules.txt'));
  const keeping = isVendored ? undefined : PINS;

  async function at<Value>(
    revision: string,
    use: (snapshot: Snapshot) => Promise<Value>,
  ): Promise<Value> {
    const rewinding = { revision, mostFiles: Infinity, keeping, signal };
    const { snapshot } = await ports.workspace.rewind(tested.snapshot, rewinding);
    return use(snapshot).finally(() => snapshot.close());
  }

  return at(`${commit}^`, async (parent) => {
    const change = (await at(commit, (snapshot) => snapshot.changesSince(parent.id))) ?? [];
    const suite = await openPastSuite(call, { tested, parent, replay: 'hidden' });
    const baseline = tested.baseline.run.results;
    const { patch: reference } = await suite.protect(change, { baseline, unlocked: [] });
    const tests = change.filter(
      ({ path, after }) =>
        !reference.some((one) => one.path === path && sameBytes(one.after, after)),
    );
    return work({ parent, reference, tests, suite });
  });
}

/** With today's command, since the one of that time may need tools that are no longer installed. */
export function openPastSuite(
  { ports, config }: TaskCall,
  options: {
    readonly tested: TestedTree;
    readonly parent: Snapshot;
    readonly replay: 'hidden' | 'shown';
  },
): Promise<Suite> {
  const { tested, parent, replay } = options;
  const [first, ...others] = tested.suite.summary.commands;
  const isSingle = first?.folder === '.' && others.length === 0;
  const command = config.tests.command ?? (isSingle ? first.command : undefined);
  return ports.openSuite(parent, { ...config.tests, command, hidesAnswers: true, replay });
}

/** Inline tests that do not fit the patch's code are left out, and so do not pass. */
export function withTests(patch: Patch, { reference, tests }: Change): Patch {
  return testsOnto(patch, { patch: reference, tests }) ?? patch;
}

/** The tests alone, as a change to the files that hold the reference. */
export function testsAlone({ reference, tests }: Change): Patch {
  return layered(
    tests.map((change) => {
      const code = reference.find(({ path }) => path === change.path);
      return code ? { ...change, before: code.after } : change;
    }),
  );
}
