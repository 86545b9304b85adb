/** The parent's own tests, which a candidate may run. Nothing here depends on the task's commit. */
import { testsNamed } from '../../../solve/scoring/target-matching';
import type { Replay, Testbed } from '../../../solve/scoring/testbed';
import type { Suite } from '../../../testing/suite';
import type { TestRun } from '../../../testing/test-run';
import type { Snapshot } from '../../../workspace/snapshot/snapshot';
import type { TestedTree } from '../tested-tree';
import { allOf, outermostTests, unitOf, writtenIn } from './units';

interface Showing {
  readonly snapshot: Snapshot;
  readonly tested: TestedTree;
  readonly shown: () => Promise<Suite>;
  /** The call's. The candidates share a baseline, so none of them may cancel it. */
  readonly signal: AbortSignal;
}

/** No test runs until a candidate asks, and then a slow suite runs only as far as was asked. */
export async function visibleTestsOf(
  showing: Showing,
): Promise<Pick<Replay, 'examples' | 'visibleTests'>> {
  const { snapshot, tested, shown, signal } = showing;
  // The label of a generated case is data, which may be of a later commit.
  const plain = outermostTests(tested.passing).filter(({ name }) => !/[[(]/.test(name));
  const examples = await writtenIn(snapshot, plain);
  const testbeds = new Map<string, Promise<Testbed>>();

  function unitsNamed(name: string): string[] {
    const files = snapshot.files.filter((path) => path === name.split(/::| > /)[0]);
    const units = files.flatMap((path) => unitOf(path, examples) ?? []);
    return units.length > 0 ? units : testsNamed(name, examples).map(({ unit }) => unit);
  }

  async function open(units: readonly string[]): Promise<Testbed> {
    const suite = await shown();
    const only = units.length > 0 ? allOf(units) : undefined;
    return testbedOf(await suite.run({ patch: [], only, signal }), { snapshot, suite });
  }

  return {
    examples,
    visibleTests(names) {
      const named = names.map(unitsNamed);
      const isNarrow = named.every((units) => units.length > 0) && !testbeds.has('');
      const units = isNarrow ? [...new Set(named.flat())].sort() : [];
      const testbed = testbeds.get(units.join('\n')) ?? open(units);
      testbeds.set(units.join('\n'), testbed);
      return testbed;
    },
  };
}

function testbedOf(run: TestRun, parts: Pick<Testbed, 'snapshot' | 'suite'>): Testbed {
  const failing = run.results.filter(({ status }) => status === 'failed');
  const baseline = { run, failing, flaky: [], needCompany: [], needs: [] };
  return { ...parts, baseline, targets: [] };
}
