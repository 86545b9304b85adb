import assert from 'node:assert/strict';
import { resultOf } from '../../src/solve/runs/candidate-result';

const CHANGED = { index: 2, fixed: ['a'], broken: [], size: { files: 1 }, specialCased: false };

describe("a candidate's own result", () => {
  const cases: [object, string[], string, RegExp][] = [
    [{ reward: 1 }, ['a'], 'solved', /^Candidate 3 fixes 1 of 1 target and breaks no test\.$/],
    [{ reward: 0.55 }, ['a', 'b'], 'partial', /fixes 1 of 2 targets and breaks no test/],
    [{ reward: 0.1, broken: ['c'] }, ['a'], 'unsolved', /and breaks 1 test: c/],
    [{ reward: 0, fixed: [] }, ['a'], 'unsolved', /fixes no target, and may break/],
    [{ reward: 0.2, specialCased: true }, ['a'], 'unverified', /special-casing/],
    [{ reward: 0.5, fixed: [] }, [], 'unverified', /no failing test of yours proves/],
    [{ reward: null, size: { files: 0 } }, ['a'], 'unsolved', /made no change/],
  ];
  for (const [figures, targets, verdict, message] of cases) {
    it(`is ${verdict} for ${JSON.stringify(figures)}`, () => {
      const result = resultOf({ ...CHANGED, ...figures } as never, { plan: { targets } } as never);
      assert.equal(result.verdict, verdict);
      assert.match(result.message, message);
    });
  }
});
