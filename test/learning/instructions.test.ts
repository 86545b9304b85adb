import assert from 'node:assert/strict';
import { seededRandom } from '../../src/base/random';
import { signFlipPValue } from '../../src/base/statistics';
import { parseInstructions } from '../../src/learning/evolution/prompt';
import { drawFailures } from '../../src/learning/evolution/replay-buffer';
import { shortfallOf } from '../../src/learning/evolution/shortfall';
import { meritsOf } from '../../src/library/instructions/merit';
import { DEFAULT_CONFIG } from '../../src/library/config';
import { BUILT_IN, ORIGINAL } from '../../src/library/instructions/built-in';
import { ruleOn } from '../../src/library/instructions/gate';
import { populationOf } from '../../src/library/instructions/population';
import { evolutionAllowance, upkeepOf } from '../../src/library/instructions/upkeep';
import { weightOf } from '../../src/library/instructions/weights';

const config = DEFAULT_CONFIG.instructions;
const [A, B, C, D] = BUILT_IN.map(({ id }) => id);

let groups = 0;
const steps = (amount, rewards) =>
  Array.from({ length: amount }, () => ({
    id: `group-${groups++}`,
    task: `task-${groups}`,
    type: 'group',
    at: '2',
    tokens: 1000,
    candidates: Object.entries(rewards).map(([instruction, firstReward]) => ({
      instruction,
      firstReward,
    })),
  }));
const changed = (instruction, change) => ({ type: 'instruction', at: '1', instruction, change });
const populationAfter = (evidence) => populationOf({ instructions: [], evidence }, config);
const upkeepAfter = (evidence) =>
  upkeepOf(populationAfter(evidence), config).map(({ instruction, change }) => [
    instruction,
    change,
  ]);

describe('the population', () => {
  it('keeps the ids of the built-in instructions, which committed evidence refers to', () => {
    assert.deepEqual(
      [A, B, C, D],
      [
        'find-root-cause-failure-4516b1e9',
        'trace-failing-test-through-7af7a5eb',
        'follow-code-nearby-reuse-b4287fa0',
        'work-out-general-rule-d0c219db',
      ],
    );
  });

  it('samples by a softmax of each lead over the group', () => {
    const [first, second] = populationAfter(steps(5, { [A]: 0.4, [B]: 0.6 })).variants;
    assert.ok(Math.abs(second.share / first.share - Math.E) < 1e-9);
  });

  it('widens the window when weights swing', () => {
    const early = Array(5).fill(0.5);
    assert.equal(weightOf([...early, 0, 0, 0, 0, 0], config), 0);
    assert.equal(weightOf([...early, 0.5, -0.5, 0.5, -0.5, 0], config), 0.25);
  });

  it('takes the groups of one batch of training for one step', () => {
    const batch = [...steps(1, { [A]: 1, [B]: 0 }), ...steps(3, { [A]: 0, [B]: 0 })];
    const { variants } = populationAfter(batch.map((group) => ({ ...group, batch: 'first' })));
    assert.deepEqual(variants[0].leads, [0.125]);
  });

  it('drops the weaker half every five steps, but never the original or a pinned variant', () => {
    const rewards = { [A]: 0, [B]: 0, [C]: 1, [D]: 1 };
    assert.deepEqual(upkeepAfter(steps(10, rewards)), [[B, 'dropped']]);
    assert.deepEqual(upkeepAfter(steps(11, rewards)), []);
    assert.deepEqual(upkeepAfter(steps(5, rewards)), []);
    assert.deepEqual(upkeepAfter([changed(B, 'pinned'), ...steps(10, rewards)]), []);
  });

  it('recovers from collapse with a variant that the engine dropped, not one that a person retired', () => {
    const evidence = [
      changed(B, 'retired'),
      changed(C, 'dropped'),
      changed(D, 'retired'),
      ...steps(5, { [ORIGINAL.id]: 1 }),
    ];
    assert.equal(populationAfter(evidence).collapsed, true);
    assert.deepEqual(upkeepAfter(evidence), [[C, 'restored']]);
  });

  it('evolves every fifteen steps, within its share of the tokens', () => {
    const allowanceAfter = (evidence) =>
      evolutionAllowance(populationAfter(evidence), evidence, config);
    const spent = (tokens) => ({ type: 'evolution', at: '1', tokens });
    assert.equal(allowanceAfter(steps(14, { [A]: 1 })), undefined);
    assert.equal(allowanceAfter([spent(250), ...steps(15, { [A]: 1 })]), 2000);
    assert.equal(allowanceAfter([spent(9000), ...steps(15, { [A]: 1 })]), undefined);
  });
});

describe('the gate', () => {
  const pairs = (amount, child, parent) => Array(amount).fill({ child, parent });
  const ruling = (...parts) => {
    const { result, pairs: seen } = ruleOn(parts.flat(), { stage: 10, total: 30 }, config) ?? {};
    return [result, seen];
  };

  it('stops a child that is behind at 10, or not ahead at 20', () => {
    assert.deepEqual(ruling(pairs(9, 0, 1)), [undefined, undefined]);
    assert.deepEqual(ruling(pairs(1, 0, 1), pairs(9, 1, 1)), ['rejected', 10]);
    assert.deepEqual(ruling(pairs(20, 1, 1)), ['rejected', 20]);
  });

  it('promotes only a gain that is both large and significant', () => {
    assert.deepEqual(ruling(pairs(4, 1, 0), pairs(26, 0.5, 0.5)), ['promoted', 30]);
    assert.deepEqual(ruling(pairs(3, 1, 0), pairs(27, 0.5, 0.5)), ['inconclusive', 30]);
    assert.deepEqual(ruling(pairs(30, 0.52, 0.5)), ['inconclusive', 30]);
  });

  it('uses the exact chance of the signs', () => {
    assert.equal(signFlipPValue([1, 1, 1, 0]), 1 / 8);
    assert.equal(signFlipPValue([1, 0.5, -0.5]), 3 / 8);
  });
});

describe('evolution', () => {
  it('draws low rewards three times as often, and different kinds first', () => {
    const failure = (key, reward, failures) => ({ task: { key }, reward, failures });
    const random = seededRandom(1);
    const two = [failure('a', 0, 'TypeError'), failure('b', 0.5, 'RangeError')];
    const lowFirst = Array.from(
      { length: 2000 },
      () => drawFailures(two, config, random)[0].reward === 0,
    );
    assert.ok(Math.abs(lowFirst.filter(Boolean).length / 2000 - 0.75) < 0.03);

    const alike = Array.from({ length: 50 }, (_, index) => failure(`${index}`, 0, `got ${index}`));
    const drawn = drawFailures([...alike, ...two], config, random);
    assert.deepEqual([drawn.length, two.every((one) => drawn.includes(one))], [3, true]);
  });

  it('reads instructions, but not one that was cut off', () => {
    const text = 'Why.\n<instruction>\nOne.\n</instruction> <instruction>Two';
    assert.deepEqual(parseInstructions({ text, cutOff: false }), ['One.', 'Two']);
    assert.deepEqual(parseInstructions({ text, cutOff: true }), ['One.']);
  });
});

describe("a candidate's merit", () => {
  const passer = (steps, more = {}) => ({ firstReward: 1, reward: 1, steps, tokens: 0, ...more });

  it('falls with objections and effort, but stays above that of a quick failure', () => {
    const failure = { firstReward: 0, reward: 0, steps: 1, tokens: 0 };
    const merits = meritsOf([passer(5), passer(50), passer(50, { objections: 2 }), failure]);
    assert.deepEqual(
      merits,
      [...new Set(merits)].sort((a, b) => b - a),
    );
    assert.equal(merits.at(-1), 0);
  });

  it('is its reward in older evidence', () => {
    assert.deepEqual(meritsOf([passer(undefined), { firstReward: 0.5, reward: 1 }]), [1, 0.5]);
  });

  it('sends a pass to evolution when it met an objection, or took needless steps', () => {
    const tried = (steps, objections = []) => ({
      attempts: [{ reward: 1, objections }],
      effort: { steps, tokens: 0 },
      trajectory: `${steps} steps`,
    });
    const group = [tried(3), tried(8), tried(5, [{ text: 'F401 unused import' }])];
    const [quick, slow, objected] = group.map((one) => shortfallOf(one, group));
    assert.equal(quick, undefined);
    assert.deepEqual([slow.trajectory, slow.quicker], ['8 steps', '3 steps']);
    assert.match(objected.failures, /F401/);

    const alike = [tried(5), tried(5)];
    assert.match(shortfallOf(alike[0], alike).failures, /took 5 steps .* Three steps can do/);
  });
});
