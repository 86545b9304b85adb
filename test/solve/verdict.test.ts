import fc from 'fast-check';
import assert from 'node:assert/strict';
import { scoreOf } from '../../src/solve/scoring/reward';
import { namedTargets, proposeTargets } from '../../src/solve/scoring/target-matching';
import { brokenIn, fixedIn, UNFINISHED } from '../../src/testing/comparison';

/** `a.js > one` is a test, and a bare `a.js` a file that did not load. */
function result(id, status) {
  const [unit, ...names] = id.split(' > ');
  return { id, unit, name: names.join(' > '), kind: names.length > 0 ? 'test' : 'load', status };
}
const results = (statuses) => Object.entries(statuses).map(([id, status]) => result(id, status));
const run = (statuses, end = 'complete') => ({ end, results: results(statuses) });
const adding = (line) => [{ path: 'x.js', before: null, after: Buffer.from(line) }];

describe('a check that is red already', () => {
  const test = result('cart.test.js > formats the total', 'failed');
  const checks = ['ruff check .', 'npx tsc --noEmit', 'prettier --check src'].map((id) => ({
    ...result(id, 'failed'),
    kind: 'command',
    name: id,
    findings: [],
  }));

  for (const [task, wanted] of [
    ['Do it.', [test]],
    ['Make all tests pass.', [test]],
    ['Check the type and the format of the total.', [test]],
    ['Fix the lint errors.', [checks[0]]],
    ['Satisfy Ruff, and fix the total.', [test, checks[0]]],
    ['Fix the type errors.', [checks[1]]],
    ['Make CI green.', checks],
  ]) {
    it(`is a target only if asked for: ${task}`, () => {
      assert.deepEqual(proposeTargets(task, [test, ...checks]), wanted);
    });
  }
});

describe('subtests against the baseline', () => {
  const baseline = results({ 'a > t': 'failed', 'a > t > 1': 'passed', 'a > t > 2': 'failed' });
  const targets = baseline.slice(2);

  it('may change their labels while their test passes with as many', () => {
    const after = run({ 'a > t': 'passed', 'a > t > 3': 'passed', 'a > t > 4': 'passed' });
    assert.deepEqual([brokenIn(after, baseline), fixedIn(after, targets, [])], [[], ['a > t > 2']]);
  });

  it('may not become fewer', () => {
    const after = run({ 'a > t': 'passed', 'a > t > 3': 'passed' });
    assert.deepEqual(brokenIn(after, baseline), ['a > t > 1']);
    assert.deepEqual(fixedIn(run({ 'a > t': 'passed' }), targets, []), []);
  });

  it('bring their test along as a target, unless it fails through others too', () => {
    const ids = ['a > Fields', 'a > Fields/Object', 'a > Levels', 'a > Levels/Object'];
    const failing = [...ids, 'a > Levels/Debug'].map((id) => result(id, 'failed'));
    assert.deepEqual(
      proposeTargets('Let an object be nil.', failing).map(({ id }) => id),
      ['a > Fields', 'a > Fields/Object', 'a > Levels/Object'],
    );
  });

  it('may fail where their failing test did not get to them before', () => {
    const after = run({ 'a > t': 'failed', 'a > t > 1': 'passed', 'a > t > 3': 'failed' });
    assert.deepEqual(brokenIn(after, baseline), []);
  });
});

describe('a run against the baseline', () => {
  const baseline = results({
    'a > ok': 'passed',
    'a > red': 'failed',
    'a > off': 'skipped',
    b: 'failed',
  });

  for (const [name, after, broken] of [
    [
      'an old failure is no breakage',
      run({ 'a > ok': 'passed', 'a > red': 'failed', b: 'failed' }),
      [],
    ],
    ['a vanished test is', run({ 'a > red': 'passed' }), ['a > ok']],
    ['a newly skipped test is', run({ 'a > ok': 'skipped' }), ['a > ok']],
    [
      'a failure in a file that could not load before is not',
      run({ 'a > ok': 'passed', 'b > x': 'failed' }),
      [],
    ],
    [
      'a new failure in a package beneath that one is',
      run({ 'a > ok': 'passed', 'b > x': 'passed', 'b/c': 'failed' }),
      ['b/c'],
    ],
    ['a run that ended early is', run({ 'a > ok': 'passed' }, 'incomplete'), [UNFINISHED]],
  ]) {
    it(name, () => assert.deepEqual(brokenIn(after, baseline), broken));
  }

  const mixed = { 'b > x': 'passed', 'b > y': 'skipped' };
  for (const [name, statuses, line, fixed] of [
    ['all its tests pass', { 'b > x': 'passed' }, 'x', true],
    ['it has skips of its own', mixed, 'x', true],
    ['the patch may have caused a skip', mixed, 'raise SkipTest', false],
    ['one of its tests fails', { 'b > x': 'passed', 'b > y': 'failed' }, 'x', false],
    ['only a package beneath it fails', { 'b > x': 'passed', 'b/c > y': 'failed' }, 'x', true],
    ['it runs no test', { 'a > ok': 'passed' }, 'x', false],
  ]) {
    it(`a file that could not load is ${fixed ? '' : 'not '}fixed when ${name}`, () => {
      assert.deepEqual(
        fixedIn(run(statuses), [result('b', 'failed')], adding(line)),
        fixed ? ['b'] : [],
      );
    });
  }
});

describe('reward', () => {
  it('ranks honest progress over special-casing over breakage, and is 1 only when solved', () => {
    const sizes = fc.tuple(fc.integer({ min: 1, max: 200 }), fc.nat(), fc.nat());
    fc.assert(
      fc.property(sizes, ([size, few, many]) => {
        const targets = Array.from({ length: size }, (_, index) => `t${index}`);
        const score = (amount, more) =>
          scoreOf(
            { fixed: targets.slice(0, 1 + (amount % size)), broken: [], ...more },
            { targets, flaky: new Set() },
          );

        const honest = score(few);
        assert.ok(honest.reward > score(many, { specialCase: 'if' }).reward);
        assert.ok(score(few, { specialCase: 'if' }).reward > score(many, { broken: ['b'] }).reward);
        assert.equal(honest.reward === 1, honest.fixed.length === size);
        assert.equal(honest.reward === 1, honest.verdict === 'solved');
      }),
      { seed: 1 },
    );
  });

  it('gives no credit for a target that turned out flaky', () => {
    const score = scoreOf({ fixed: ['t'], broken: [] }, { targets: ['t'], flaky: new Set(['t']) });
    assert.equal(score.verdict, 'unverified');
  });

  it('does not then say of a patch that met only the targets that it breaks nothing', () => {
    const outcome = { fixed: [], broken: [], narrowed: true };
    assert.equal(scoreOf(outcome, { targets: ['t'], flaky: new Set(['t']) }).verdict, 'unsolved');
  });
});

describe('targets', () => {
  const failing = [
    'test/cart.js > adds tax to the total',
    'test/cart.js > rounds halves up',
    'test/mail.js > sends a receipt',
  ].map((id) => result(id, 'failed'));
  const places = (tests) => tests.map((test) => failing.indexOf(test));

  for (const [task, expected] of [
    ['Make "rounds halves up" pass', [1]],
    ['The cart is broken', [0, 1]],
    ['Receipts are not sent by mail', [2]],
    ['Fix addsTaxToTotal and mail', [0, 2]],
    ['Make all the tests pass, starting with rounds halves up', [0, 1, 2]],
    ['Something is off', [0, 1, 2]],
    ['Fix all the failing tests, starting with the cart', [0, 1, 2]],
  ]) {
    it(`for the task: ${task}`, () =>
      assert.deepEqual(places(proposeTargets(task, failing)), expected));
  }

  it("include those beside a target that share only some of the task's words", () => {
    const tests = ['mac.py > paths joined', 'mac.py > dirs', 'unix.py > dirs duplicate'].map((id) =>
      result(id, 'failed'),
    );
    assert.deepEqual(proposeTargets('Stop duplicate dirs and joined paths', tests), tests);
  });

  it('are named by a part of their id', () => {
    assert.deepEqual(places(namedTargets(['test/cart.js::ROUNDS', 'mail'], failing)), [1, 2]);
  });
});
