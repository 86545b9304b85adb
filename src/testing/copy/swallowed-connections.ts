/**
 * Code that catches its connection error leaves no trace of it in the failure. The kernel still counts
 * it, so such a test is run alone, with no network as before.
 */
import { NO_ACCESS } from '../access/access';
import type { Project } from '../project';
import { localService, showsConnectionError } from '../run/network-need';
import type { TestResult, TestRun } from '../test-run';
import type { Need } from './need';
import { createReach } from './reach';

interface Options {
  readonly project: Project;
  readonly run: (only: readonly TestResult[]) => Promise<TestRun>;
  /** Remembers the answer to a question for as long as the baseline holds. */
  readonly once: (question: unknown, find: () => Promise<Need[]>) => Promise<Need[]>;
}

/** The rest are run together. */
const MOST_RUN_ALONE = 8;

const CATCHES =
  /\b(catch|except|rescue|suppress|allSettled|connect_ex|is_ok|is_err|unwrap_or\w*)\b|\berr [!=]= nil|\bErr\(|\.(on|once)\(["']error/;

export async function swallowedConnections(
  failures: readonly TestResult[],
  { project, run, once }: Options,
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
    ...tests.slice(0, MOST_RUN_ALONE).map((test) => [test]),
    tests.slice(MOST_RUN_ALONE),
  ];
  return once([...suspects.values()], async () => {
    const needs: Need[] = [];
    for (const group of groups.filter(({ length }) => length > 0)) {
      const { failedConnections } = await run(group);
      if (failedConnections) needs.push(...group.flatMap((test) => suspects.get(test) ?? []));
    }
    return needs;
  });
}
