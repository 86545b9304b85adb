import assert from 'node:assert/strict';
import { smallReflector } from '../../src/local-model/reflector/reflector';
import { memorySnapshot } from '../support/memory-snapshot';

const BEFORE = 'function reserve() {\n}\n';

const RESERVE = { name: 'reserve', commentLine: 1, startLine: 1, headEndLine: 1, endLine: 2 };

const version = (reward, line) => ({
  reward,
  failures: 'Not like that.',
  lessons: [],
  patch: [
    {
      path: 'seats.js',
      before: Buffer.from(BEFORE),
      after: Buffer.from(BEFORE.replace('}', `${line}\n}`)),
    },
  ],
});

/** What a small model is asked, and what is made of its answer, when `passing` beat a plain Error. */
async function reflectionOn(passing, { library = [], ...miss } = {}) {
  const prompts = [];
  const request = {
    statement: {
      task: 'Reject too many.',
      context: { likelyFunctions: [{ path: 'seats.js', definition: RESERVE }] },
    },
    contrast: {
      kind: 'group',
      versions: [version(1, passing), { ...version(0, "throw new Error('No.');"), ...miss }],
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
  const { operations } = await (
    await smallReflector(request, { lessons: library, related: [] })
  ).ask([]);
  return { prompts, operations, drafts: operations.map(({ draft }) => draft) };
}

describe('reflection by a small model', () => {
  it("is asked about the repository's name that only the passing version uses", async () => {
    const { prompts, drafts } = await reflectionOn("throw new shop.ShopError('No.');");
    assert.match(prompts[0].messages.at(-1).content, /when to use `new shop.ShopError`/);
    assert.deepEqual(drafts, [
      { text: 'When refusing, throw `ShopError`.', domain: 'shop', paths: [] },
    ]);
  });

  it('is asked about a built-in that the source calls often, if a near miss lacks only that', async () => {
    const nearMiss = { reward: 0.1 };
    const { prompts } = await reflectionOn('return Object.freeze(seats);', nearMiss);
    assert.match(prompts[0].messages.at(-1).content, /when to use `Object.freeze`/);
    assert.deepEqual((await reflectionOn('return Object.freeze(seats);')).prompts, []);
    assert.deepEqual(
      (await reflectionOn('return Object.freeze(seats.slice());', nearMiss)).prompts,
      [],
    );
  });

  it('rewrites a lesson that the worse version was given and did not follow', async () => {
    const library = [{ id: 'vague', text: 'When in doubt, use ShopError.' }];
    const { operations } = await reflectionOn("throw new ShopError('No.');", {
      library,
      lessons: ['vague'],
    });
    assert.deepEqual(
      operations.map(({ op, ids }) => [op, ids]),
      [['modify', ['vague']]],
    );
  });

  it('draws nothing from a placeholder that was left as it was', async () => {
    assert.deepEqual(
      (await reflectionOn("throw new ShopError('No.');", { patch: [] })).prompts,
      [],
    );
  });

  it('is not asked about another built-in, the function under repair, or a name that a lesson has', async () => {
    const known = [{ text: 'When refusing, use ShopError.' }];
    assert.deepEqual((await reflectionOn("throw new RangeError('Cannot reserve.');")).prompts, []);
    assert.deepEqual(
      (await reflectionOn("throw new ShopError('No.');", { library: known })).prompts,
      [],
    );
  });
});
