/**
 * Plants helpful and harmful rules among 30, and counts how often an audit's statistics find them.
 *
 *   audit [SEEDS]
 */
import { mean } from '../../src/base/statistics';
import {
  isCalled,
  PLANTED,
  simulateAudit,
  truthOf,
  type AuditWorld,
} from '../support/audit-simulation';
import { median } from './support/timing';

const seeds = Number(process.argv[2] ?? 400);

const auditsOf = (world: AuditWorld) =>
  Array.from({ length: seeds }, (_, seed) => simulateAudit(seed, world));
const rate = (outcomes: boolean[]) => `${(100 * mean(outcomes.map(Number))).toFixed(1)}%`;
const falseAlarms = (audits) => rate(audits.flatMap(({ useless }) => useless.map(isCalled)));

function figuresAt(tasks: number) {
  const audits = auditsOf({ tasks });
  const found = Object.keys(PLANTED).map((id) => [
    `Found: ${id}`,
    rate(audits.map(({ rule }) => rule(id).verdict === truthOf(id))),
  ]);
  const detectable = (outcome: 'passing' | 'tokens') =>
    median(
      audits.flatMap(({ useless }) => useless.flatMap((rule) => rule[outcome]?.detectable ?? [])),
    );

  // The audit's own claim is put to the test: rules of just the size that it says would have shown.
  const [points, saving] = [detectable('passing'), detectable('tokens')];
  const planted = {
    ...PLANTED,
    'helps passing': { passing: points },
    'saves tokens': { tokens: 1 - saving },
  };
  const borderline = auditsOf({ tasks, planted });
  const shown = (id: string) => rate(borderline.map(({ rule }) => rule(id).verdict === 'helps'));

  const idle = auditsOf({ tasks, planted: {} });
  const isMisjudged = ({ audit }) => {
    const [least, most] = audit.whole.passRate.change.interval;
    return least > 0 || most < 0;
  };
  return {
    ...Object.fromEntries(found),
    'Useless rules called either': falseAlarms(audits),
    '  when no rule does anything': falseAlarms(idle),
    '  when 95% of rollouts pass': falseAlarms(auditsOf({ tasks, planted: {}, bases: [0.9, 1] })),
    'A useless file helps or hurts': rate(idle.map(isMisjudged)),
    'Said to be detectable': `${Math.round(100 * points)} points, ${Math.round(100 * saving)}%`,
    '  and found at that size': `${shown('helps passing')}, ${shown('saves tokens')}`,
  };
}

console.log(`Audits of 30 rules, ${seeds} seeds.`);
const columns = [10, 20, 40, 80].map((tasks) => [`${tasks} tasks`, figuresAt(tasks)] as const);
const rowOf = (what: string) => Object.fromEntries(columns.map(([name, all]) => [name, all[what]]));
console.table(Object.fromEntries(Object.keys(columns[0][1]).map((what) => [what, rowOf(what)])));
