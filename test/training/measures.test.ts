import fc from 'fast-check';
import assert from 'node:assert/strict';
import { seededRandom } from '../../src/base/random';
import { irrelevantFor } from '../../src/training/evaluate/irrelevant';
import { chanceWithin, changeOf, differenceOf, rateOf } from '../../src/training/measures';
import { batchesOf, shareOf } from '../../src/training/schedule';
import { doesHarm } from '../../src/training/steps';

const rounded = ({ value, interval }) => [value, ...interval].map((one) => Number(one.toFixed(3)));

describe('the statistics of practice', () => {
  it("gives Wilson's interval for a rate", () => {
    const eightOfTen = [1, 1, 1, 1, 1, 1, 1, 1, 0, 0];
    assert.deepEqual(rounded(rateOf(eightOfTen)), [0.8, 0.49, 0.943]);
  });

  it('gives the paired t interval for a difference', () => {
    // Mean 0.3, standard error 0.2134, and t is 2.262 at 9 degrees of freedom.
    assert.deepEqual(rounded(differenceOf([1, 1, 1, 1, 0, 0, 0, 0, 0, -1])), [0.3, -0.183, 0.783]);
  });

  it('claims no certainty from tasks that all went alike', () => {
    assert.deepEqual(rounded(differenceOf(Array(20).fill(0))), [0, -0.107, 0.107]);
    assert.ok(differenceOf([1, 1, 1]).interval[0] < 0);
    assert.deepEqual(differenceOf([1]).interval, [-1, 1]);
  });

  it('counts the chance of a pass within some of the attempts', () => {
    const chances = [1, 2, 3, 4].map((drawn) => chanceWithin(drawn, { passed: 1, made: 4 }));
    assert.deepEqual(chances, [0.25, 0.5, 0.75, 1]);
  });

  it('finds harm in three tasks that got worse, and not in two or in a mixed result', () => {
    const harms = [[-1, -0.5, -1, 0], [-1, -1, 0], [-1, -1, -1, 1], []].map((gains) =>
      doesHarm(gains, 0.15),
    );
    assert.deepEqual(harms, [true, false, false, false]);
  });
});

describe('the schedule of practice', () => {
  const ids = fc.uniqueArray(fc.string({ minLength: 1 }), { maxLength: 40 });

  it('gives each task to one shard, whatever else a machine has mined', () => {
    const property = fc.property(ids, fc.integer({ min: 1, max: 6 }), (all, of) => {
      const tasks = all.map((id) => ({ id }));
      const shares = (known) =>
        Array.from({ length: of }, (_, at) => shareOf(known, { shard: { index: at + 1, of } }));
      assert.deepEqual(
        shares(tasks)
          .flat()
          .map(({ id }) => id)
          .sort(),
        all.toSorted(),
      );
      assert.deepEqual(
        shares(tasks.slice(1)),
        shares(tasks).map((own) => own.filter((task) => task !== tasks[0])),
      );
    });
    fc.assert(property, { seed: 7 });
  });

  it('plays replay tasks oldest first, so that each can be given what the earlier taught', () => {
    const tasks = [3, 1, 4, 2].map((day) => ({ id: `${day}`, date: `2026-03-0${day}T00:00:00Z` }));
    const batches = batchesOf(tasks, { epochs: 1, batchSize: 2, seed: 1 });
    assert.deepEqual(
      batches.map(({ tasks }) => tasks.join()),
      ['1,2', '3,4'],
    );
  });

  it('meets each task once an epoch, in batches within the size', () => {
    const property = fc.property(ids, fc.integer({ min: 1, max: 9 }), (all, batchSize) => {
      const batches = batchesOf(
        all.map((id) => ({ id })),
        { epochs: 2, batchSize, seed: 1 },
      );
      assert.ok(batches.every(({ tasks }) => tasks.length >= 1 && tasks.length <= batchSize));
      const second = batches.filter(({ epoch }) => epoch === 2).flatMap(({ tasks }) => tasks);
      assert.deepEqual(second.sort(), all.toSorted());
    });
    fc.assert(property, { seed: 7 });
  });
});

describe('irrelevant lessons', () => {
  it('are as many as the real ones, and about as long', () => {
    const lengths = [60, 95, 150, 240, 600];
    const texts = irrelevantFor(lengths.map((length) => ({ text: 'x'.repeat(length) })));
    const gaps = texts.map(({ text }, index) => Math.abs(text.length - lengths[index]));
    assert.equal(gaps.length, lengths.length);
    assert.ok(Math.max(...gaps) <= 28, `${gaps}`);
  });
});

describe('the change in what an arm spends', () => {
  it('has an interval that holds the true change about 19 times in 20, though tasks differ in size', () => {
    const random = seededRandom(1);
    const noise = (width) => Math.exp(width * (random() + random() + random() - 1.5));
    const held = Array.from({ length: 1000 }, () => {
      const sizes = Array.from({ length: 20 }, () => noise(1.2));
      const [before, after] = [1, 0.75].map((share) =>
        sizes.map((size) => size * share * noise(0.8)),
      );
      const [low, high] = changeOf(before, after).interval;
      return low < -0.25 && high > -0.25;
    }).filter(Boolean).length;
    assert.ok(held >= 920 && held <= 980, `${held} of 1000`);
  });

  it('is unknown for one task, or an arm that reports nothing', () => {
    assert.deepEqual([changeOf([5], [4]), changeOf([0, 0], [1, 2])], [null, null]);
  });
});
