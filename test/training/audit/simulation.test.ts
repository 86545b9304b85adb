import assert from 'node:assert/strict';
import fc from 'fast-check';
import { seededRandom } from '../../../src/base/random';
import { mean } from '../../../src/base/statistics';
import { drawRules } from '../../../src/training/audit/design';
import {
  isCalled,
  PLANTED,
  simulateAudit,
  truthOf,
  type AuditWorld,
} from '../../support/audit-simulation';

const auditsOf = (world: AuditWorld, seeds = 20) =>
  Array.from({ length: seeds }, (_, seed) => simulateAudit(seed, world));
const share = (outcomes: boolean[]) => mean(outcomes.map(Number));

describe('an audit of 30 simulated rules', () => {
  it('gives each rule to half of the rollouts of a task, and the whole file to as many as get none', () => {
    const rules = Array.from({ length: 30 }, (_, at) => `${at}`);
    fc.assert(
      fc.property(fc.nat(), fc.integer({ min: 2, max: 8 }), (seed, pairs) => {
        const draws = drawRules(rules, { rollouts: 2 * pairs, random: seededRandom(seed) });
        const sized = (arm: string) => draws.filter((draw) => draw.arm === arm).length;
        assert.ok(sized('whole') === sized('none') && sized('whole') > 0 && sized('half') > 0);
        for (const rule of rules) {
          assert.equal(draws.filter((draw) => draw.rules.includes(rule)).length, pairs);
        }
      }),
    );
  });

  it('finds the planted ones, on passing and on effort, and calls few of the rest either', () => {
    const audits = auditsOf({ tasks: 60 });
    for (const [id, worth] of Object.entries(PLANTED)) {
      const outcome = 'passing' in worth ? 'passing' : 'tokens';
      const found = audits.map(
        ({ rule }) => rule(id).verdict === truthOf(id) && rule(id).decidedBy === outcome,
      );
      assert.ok(share(found) >= 0.8, `${id}: ${share(found)}`);
    }
    assert.ok(share(audits.flatMap(({ useless }) => useless.map(isCalled))) <= 0.1);
  });

  it('calls at most a tenth of the useless ones either, however few or easy the tasks', () => {
    const bases = fc.constantFrom<[number, number]>([0, 0.2], [0.2, 0.7], [0.9, 1]);
    fc.assert(
      fc.property(fc.integer({ min: 2, max: 25 }), bases, (tasks, bases) => {
        const audits = auditsOf({ tasks, bases, planted: {} });
        return share(audits.flatMap(({ useless }) => useless.map(isCalled))) <= 0.1;
      }),
      { numRuns: 8, seed: 1 },
    );
  });

  it('does not hold its length against a rule, or call one useless that no task exercised', () => {
    const planted = { long: { promptTokens: 3000 }, releases: { isExercised: false } };
    const audits = auditsOf({ tasks: 30, planted });
    assert.ok(share(audits.map(({ rule }) => isCalled(rule('long')))) <= 0.1);
    assert.ok(audits.every(({ rule }) => rule('releases').verdict === 'untested'));
  });

  it('still catches great harm from a rule that no task seemed to exercise', () => {
    const planted = { dawdles: { tokens: 2, isExercised: false } };
    assert.equal(simulateAudit(0, { tasks: 30, planted }).rule('dawdles').verdict, 'hurts');
  });

  it('sums up the whole file in one sentence', () => {
    const { audit } = simulateAudit(0, { tasks: 60, planted: { saves: { tokens: 0.5 } } });
    assert.match(
      audit.message,
      /^AGENTS\.md saves tokens: on 60 tasks, candidates passed \d+% with it and \d+% without \(.* points, 95% interval -\d+ to \+\d+\), took [\d,]+ tokens against [\d,]+ \(-\d+%, from -\d+% to -\d+%\) and cost \$0\.\d\d against \$0\.\d\d \(-\d+%/,
    );
  });
});
