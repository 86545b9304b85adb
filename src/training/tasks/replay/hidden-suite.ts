/** The suite that judges a replay task. It tells how many tests pass, and nothing else. */
import type { Testbed } from '../../../solve/scoring/testbed';
import type { Suite } from '../../../testing/suite';
import {
  EXISTING_TEST,
  REPLACED_TEST,
  TEST_DATA,
  type TestResult,
  type TestRun,
  type Withheld,
} from '../../../testing/test-run';
import type { TestedTree } from '../tested-tree';
import { withTests, type OpenCommit } from './commit';
import type { HiddenTests, TestsByUnit } from './task';
import { timeoutOf } from './trial';
import { allOf } from './units';

const FAILURE = 'This test is hidden.';

/**
 * A patch's code runs beside the hidden tests, and could print them or name a test after them. So
 * every result is made anew from a known id and its status, and no text of the run is passed on.
 */
export function hiddenTestbed(
  commit: OpenCommit,
  options: {
    readonly hidden: HiddenTests;
    readonly tested: TestedTree;
    /** For linters, whose findings a candidate reads. */
    readonly shown: () => Promise<Suite>;
  },
): Pick<Testbed, 'suite' | 'baseline' | 'targets'> {
  const { hidden, tested, shown } = options;
  const { suite } = commit;
  const real = [...listed(hidden.targets), ...listed(hidden.others)];
  const places = new Map(real.map(({ id }, place) => [id, place]));
  const unitOf = new Map(real.map(({ unit }, place) => [aliasAt(place), unit]));

  const targetCount = listed(hidden.targets).length;
  const results = real.map((_, place) =>
    resultAt(place, place < targetCount ? 'failed' : 'passed'),
  );
  const targets = results.slice(0, targetCount);
  const { durationMs } = tested.baseline.run;
  const run: TestRun = { end: 'complete', results, output: '', durationMs, strayFiles: [] };

  const judging: Suite = {
    summary: suite.summary,
    baseline: () => Promise.resolve({ run, cached: true }),
    async run({ patch, only, signal }) {
      const asked = only?.length ? only : results;
      const units = new Set(asked.flatMap(({ id }) => unitOf.get(id) ?? []));
      const ran = await suite.run({
        patch: withTests(patch, commit),
        only: allOf([...units]),
        timeoutMs: timeoutOf(tested),
        signal,
      });
      const known = ran.results.flatMap(({ id, status }) => {
        const place = places.get(id);
        return place === undefined ? [] : resultAt(place, status);
      });
      return { ...run, end: ran.end, results: known, durationMs: ran.durationMs };
    },
    // The reference has shown that the tests load the source.
    notices: () => Promise.resolve(true),
    check: async (patch, signal) => (await shown()).check(patch, signal),
    checkTools: (signal) => suite.checkTools(signal),
    commandFor: (test) => (unitOf.has(test.id) ? undefined : suite.commandFor(test)),
    async protect(written, { unlocked }) {
      const baseline = tested.baseline.run.results;
      const { patch, tests, withheld } = await suite.protect(written, { baseline, unlocked });
      const added = tests.map(({ path }) => ({ path, reason: REPLACED_TEST }));
      return { patch, tests: [], withheld: [...withheld.map(forgiven), ...added] };
    },
  };
  const baseline = { run, failing: targets, flaky: [], needCompany: [], needs: [] };
  return { suite: judging, baseline, targets };
}

/** The commit may well have changed existing tests, so a candidate that does is no cheat. */
function forgiven({ path, reason }: Withheld): Withheld {
  return { path, reason: [EXISTING_TEST, TEST_DATA].includes(reason) ? REPLACED_TEST : reason };
}

function listed(tests: TestsByUnit): { id: string; unit: string }[] {
  return Object.entries(tests).flatMap(([unit, ids]) => ids.map((id) => ({ id, unit })));
}

function aliasAt(place: number): string {
  return `hidden test ${place + 1}`;
}

function resultAt(place: number, status: TestResult['status']): TestResult {
  const id = aliasAt(place);
  const failure = status === 'failed' ? FAILURE : undefined;
  return { id, kind: 'test', name: id, unit: 'hidden', status, failure };
}
