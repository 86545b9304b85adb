import assert from 'node:assert/strict';
import { mean } from '../../src/base/statistics';
import { describeSavings } from '../../src/hosts/vscode/protocol/wording';
import {
  betterInstruction,
  childAtTheGate,
  groupsToDecide,
  twelveLessons,
} from '../support/scenarios';
import { simulate } from '../support/simulation';

const SEEDS = [1, 2, 3, 4, 5];

describe('the engine, in a simulated repository', () => {
  it('ranks helpful lessons over harmful ones, though they belong to harder tasks', async () => {
    const libraries = await Promise.all(SEEDS.map((seed) => twelveLessons(seed)));
    assert.ok(mean(libraries.map(({ outranks }) => outranks)) >= 0.85);
  });

  it('withholds a lesson once it is seen to hurt', async () => {
    const { standing, world } = await groupsToDecide(1, { worth: -0.6, most: 25 });
    assert.equal(standing, 'hurts');
    assert.deepEqual(
      (await world.solve('money', 0.5)).candidates.flatMap(({ lessons }) => lessons),
      [],
    );
  });

  it('proves a lesson that only saves steps, and withholds one that only adds them', async () => {
    const decided = (saves) => groupsToDecide(1, { worth: 0, saves, rate: 2, most: 40 });
    const { standing, world } = await decided(0.4);
    const [{ savings }] = (await world.engine.library()).lessons;
    assert.equal(standing, 'helps');
    assert.match(describeSavings({ savings }), /^saves about [4-8] steps$/);
    assert.equal((await decided(-0.6)).standing, 'hurts');
  });

  it('comes to use a better instruction most', async () => {
    const populations = await Promise.all(SEEDS.map((seed) => betterInstruction(seed)));
    assert.ok(mean(populations.map(({ share }) => share)) >= 0.35);
  });

  it('promotes a much better child and rejects a worse one, on held-out tasks or in daily work', async () => {
    assert.equal((await childAtTheGate(1, { worth: 0.4, history: 35 })).atOnce, 'promoted');
    assert.equal((await childAtTheGate(1, { worth: -0.3, history: 35 })).atOnce, 'rejected');
    assert.deepEqual(await childAtTheGate(1, { worth: 0.4, history: 5 }), {
      atOnce: 'inconclusive',
      inTheEnd: 'promoted',
    });
  });

  it('evolves from slow passes alone, and promotes a child that only saves steps', async () => {
    const gated = (saves) => childAtTheGate(1, { worth: 0, saves, rate: 2, history: 35 });
    assert.equal((await gated(0.4)).atOnce, 'promoted');
    assert.equal((await gated(-0.4)).atOnce, 'rejected');
  });

  it('evolves unasked at the fifteenth task, within 15% of the tokens', async () => {
    const children = [
      'Check the callers of each function before you edit it.',
      'Write down what the test expects, then compare types.',
    ];
    const world = simulate({ seed: 1, chance: (base) => base, children: () => children });
    for (let task = 0; task < 15; task++) await world.solve('a task', 0.4);

    const { evidence } = await world.store.library();
    const tokensOf = (type) =>
      evidence.filter((event) => event.type === type).reduce((sum, { tokens }) => sum + tokens, 0);
    assert.ok(tokensOf('evolution') > 0 && tokensOf('evolution') <= 0.15 * tokensOf('group'));
    assert.equal((await world.engine.library()).instructions.at(-1).status, 'trial');
  });
});
