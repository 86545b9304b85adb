/** What a solve does about tests that fail or skip for lack of something that the user has. */
import type { Fault } from '../../base/fault';
import { isKeyVariable } from '../../models/keys';
import { beyond, combined, isEmpty, NO_ACCESS } from '../../testing/access/access';
import { lackFault, type Need } from '../../testing/copy/need';
import type { Baseline } from './baseline';

/** Less those of tests that the user named, and so sees fail, unless a run has shown otherwise. */
export function standingNeeds(baseline: Baseline, named: readonly string[]): Need[] {
  return baseline.needs.filter(
    (need) => !named.includes(need.id) || (need.isProven && !isDeclined(need, baseline)),
  );
}

/** Why not to go on. Naming the tests to fix, or refusing a request, is a choice to do without. */
export function faultForNeeds(baseline: Baseline, named: readonly string[]): Fault | undefined {
  const open = standingNeeds(baseline, named).filter(
    (need) =>
      (named.length === 0 || named.includes(need.id)) &&
      isWorthStopping(need) &&
      !isDeclined(need, baseline),
  );
  if (open.length === 0) return undefined;
  return lackFault(open.map(({ lacks }) => lacks).reduce(combined), open);
}

function isWorthStopping({ status, lacks, isProven }: Need): boolean {
  if (lacks.network) return false;
  // A model's key can never be granted.
  const wantsKey = lacks.environment.some((name) => isKeyVariable(name, {}));
  return status === 'failed' || (isProven && !wantsKey);
}

function isDeclined({ lacks }: Need, { notGranted = NO_ACCESS }: Baseline): boolean {
  return isEmpty(beyond(lacks, notGranted));
}
