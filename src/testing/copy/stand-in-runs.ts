/** A test that goes differently with a stand-in for something depends on it. */
import type { Withholding } from '../../workspace/slots/slot';
import { STAND_IN } from '../../workspace/slots/stand-ins';
import { failureKind } from '../failures';
import type { TestResult } from '../test-run';
import { accessTo, type Need } from './need';

/** Runs the tests with no patch, and with stand-ins for these. */
type Rerun = (standIns: Withholding) => Promise<readonly TestResult[]>;

interface Runs {
  readonly plain: readonly TestResult[];
  readonly changed: readonly TestResult[];
}

/** Past this many, they are not tried one by one. */
const MOST_TRIED_ALONE = 8;

/** `tests` failed or were skipped. */
export async function needsShownByStandIns(
  tests: readonly TestResult[],
  { missing, rerun }: { readonly missing: Withholding; readonly rerun: Rerun },
): Promise<Need[]> {
  const withAll = await rerun(missing);
  if (!tests.some((test) => differs(test, { plain: tests, changed: withAll }))) return [];

  // A test may also be flaky, or go differently when it runs alone.
  const plain = await rerun({ files: [], variables: [] });
  let open = tests.filter((test) => differs(test, { plain, changed: withAll }));

  const alone = [
    ...missing.files.map((file) => ({ files: [file], variables: [] })),
    ...missing.variables.map((name) => ({ files: [], variables: [name] })),
  ];
  const trials = alone.length > 1 ? [...alone.slice(0, MOST_TRIED_ALONE), missing] : alone;
  const needs: Need[] = [];
  for (const standIns of trials) {
    if (open.length === 0) break;
    const runs = { plain, changed: await rerun(standIns) };
    const found = open.flatMap((test) => needOf(test, runs, standIns) ?? []);
    needs.push(...found);
    open = open.filter((test) => !found.some(({ id }) => id === test.id));
  }
  return needs;
}

function needOf(test: TestResult, runs: Runs, standIns: Withholding): Need | undefined {
  if (!differs(test, runs)) return undefined;
  const need = { id: test.id, lacks: accessTo(standIns) };
  const hasRun = runs.changed.some(({ id }) => id === test.id);
  // A stand-in that keeps the file from loading shows only that something loads it.
  if (test.status === 'failed') {
    return { ...need, status: 'failed', isProven: hasRun || test.kind !== 'test' };
  }

  // A skipped file or group gives way to the tests in it.
  const before = new Set(runs.plain.map(({ id }) => id));
  const hasOpened = runs.changed.some(
    ({ id, kind, unit }) => kind === 'test' && unit === test.unit && !before.has(id),
  );
  return hasRun || hasOpened ? { ...need, status: 'skipped', isProven: true } : undefined;
}

function differs(first: TestResult, { plain, changed }: Runs): boolean {
  const [without, within] = [plain, changed].map((results) =>
    results.find(({ id }) => id === first.id),
  );
  if (without?.status !== first.status) return false;
  if (within?.status !== first.status || within.failure?.includes(STAND_IN)) return true;
  // The whole message tells most, unless it changes by itself, as with a temporary path.
  return wording(without) === wording(first)
    ? wording(within) !== wording(without)
    : failureKind(within.failure ?? '') !== failureKind(without.failure ?? '');
}

function wording({ failure = '' }: TestResult): string {
  return failure.replace(/[\d.]+/g, '0');
}
