/**
 * Code that catches its connection error leaves no trace of it in the failure. The kernel still counts
 * it, so such a test is run alone, with no network as before. A test beside it may try a closed port on
 * purpose.
 */
import { groupBy } from '../../base/collections';
import { NO_ACCESS } from '../access/access';
import type { Project } from '../project';
import { localService, showsConnectionError } from '../run/network-need';
import type { TestResult, TestRun } from '../test-run';
import type { Need } from './need';
import { createReach } from './reach';

interface Options {
  readonly project: Project;
  readonly runAlone: (test: TestResult) => Promise<TestRun>;
  /** Remembers the answer to a question for as long as the baseline holds. */
  readonly once: (question: unknown, find: () => Promise<Need[]>) => Promise<Need[]>;
}

/** After so many, one test stands for the rest of its file. */
const MOST_FOR_THEMSELVES = 8;
const MOST_RUNS = 16;

const CATCHES =
  /\b(catch|except|rescue|suppress|allSettled|connect_ex|is_ok|is_err|unwrap_or\w*)\b|\berr [!=]= nil|\bErr\(|\.(on|once)\(["']error/;

export async function swallowedConnections(
  failures: readonly TestResult[],
  { project, runAlone, once }: Options,
): Promise<Need[]> {
  const reachOf = createReach(project);
  const suspects = new Map<TestResult, Need>();
  for (const test of failures) {
    if (test.findings || showsConnectionError(test.failure ?? '')) continue;
    const { own, used } = await reachOf(test);
    const code = [own, ...used].join('\n');
    const service = localService(code);
    if (!CATCHES.test(code) || service === 'absent') continue;
    const lacks = { ...NO_ACCESS, network: true };
    suspects.set(test, { id: test.id, status: 'failed', lacks, isProven: service === 'listening' });
  }
  if (suspects.size === 0) return [];

  const tests = [...suspects.keys()];
  const groups = [
    ...tests.slice(0, MOST_FOR_THEMSELVES).map((test) => [test]),
    ...groupBy(tests.slice(MOST_FOR_THEMSELVES), ({ unit }) => unit).values(),
  ];
  return once([...suspects.values()], async () => {
    const needs: Need[] = [];
    for (const group of groups.slice(0, MOST_RUNS)) {
      const run = group[0] && (await runAlone(group[0]));
      if (run?.failedConnections) needs.push(...group.flatMap((test) => suspects.get(test) ?? []));
    }
    return needs;
  });
}
