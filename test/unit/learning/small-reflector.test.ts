import assert from 'node:assert/strict';
import { smallReflector } from '../../../src/engine/learning/small-reflector';
import { memorySnapshot } from '../../support/memory-snapshot';

const BEFORE = 'function reserve() {\n}\n';

const version = (reward, line) => ({
  reward,
  failures: 'Not like that.',
  patch: [
    {
      path: 'seats.js',
      before: Buffer.from(BEFORE),
      after: Buffer.from(BEFORE.replace('}', `${line}\n}`)),
    },
  ],
});

/** What a small model is asked, and what is made of its answer, when `passing` beat a plain Error. */
async function reflectionOn(passing, lessons = []) {
  const prompts = [];
  const study = {
    brief: {
      task: 'Reject too many.',
      context: { suspects: [{ definition: { name: 'reserve' } }] },
    },
    contrast: {
      kind: 'group',
      versions: [version(1, passing), version(0, "throw new Error('No.');")],
    },
    snapshot: memorySnapshot({
      'seats.js': BEFORE,
      'shop.js': 'class ShopError extends Error {}\nObject.freeze(a);\nObject.freeze(b);\n',
    }),
    random: () => 0,
    reflector: {
      profile: { small: true, startsReplies: true },
      async complete(prompt) {
        prompts.push(prompt);
        return { text: 'When refusing, throw `ShopError`. This rambles on.', cutOff: false };
      },
    },
  };
  const { operations } = await (await smallReflector(study, { lessons, related: [] })).ask([]);
  return { prompts, drafts: operations.map(({ draft }) => draft) };
}

describe('reflection by a small model', () => {
  it("is asked about the repository's name that only the passing version uses", async () => {
    const { prompts, drafts } = await reflectionOn("throw new shop.ShopError('No.');");
    assert.match(prompts[0].messages.at(-1).content, /when to use `new shop.ShopError`/);
    assert.deepEqual(drafts, [
      { text: 'When refusing, throw `ShopError`.', domain: 'shop', paths: [] },
    ]);
  });

  it('is asked about a built-in that the source calls often, if no other call differs', async () => {
    const { prompts } = await reflectionOn('return Object.freeze(seats);');
    assert.match(prompts[0].messages.at(-1).content, /when to use `Object.freeze`/);
    assert.deepEqual((await reflectionOn('return Object.freeze(seats.slice());')).prompts, []);
  });

  it('is not asked about another built-in, the function under repair, or a name that a lesson has', async () => {
    const known = [{ text: 'When refusing, use ShopError.' }];
    assert.deepEqual((await reflectionOn("throw new RangeError('Cannot reserve.');")).prompts, []);
    assert.deepEqual((await reflectionOn("throw new ShopError('No.');", known)).prompts, []);
  });
});
