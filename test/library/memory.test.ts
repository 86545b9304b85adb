import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { estimateTokens } from '../../src/base/text/text';
import { DEFAULT_CONFIG } from '../../src/library/config';
import { openEpisodeStore } from '../../src/library/episodes/episode-store';
import { openMemory } from '../../src/library/episodes/memory';
import { renderEpisodes } from '../../src/library/episodes/render';
import { renderForSmallModel } from '../../src/local-model/candidate/prompt';
import { REWRITING } from '../../src/local-model/candidate/rewriting';
import type { Embedder } from '../../src/models/model';
import { temporaryFolder, writeFiles } from '../support/repository';
import { sampleRun, sampleStep } from '../support/store-samples';

const { signal } = new AbortController();
const OTHER_TASKS = [
  'Sort users by name',
  'Retry uploads',
  'Escape HTML titles',
  'Parse leap years',
  'Close idle sockets',
];
const ROUNDING = {
  task: 'Round the invoice total',
  failure: 'AssertionError: sumPrices expected 30 but got 30.000004\n  at /tmp/slot-1/a.js:3:9',
};
const failed = { reward: 0, outcome: 'TypeError: toFixed gives a string', diff: '+toFixed(2)' };

const shown = (recalled) => renderEpisodes(recalled.map(({ episode }) => episode));

async function setUp(options: { config?: object; embedder?: Embedder; root?: string } = {}) {
  const { root = temporaryFolder(), embedder } = options;
  const store = openEpisodeStore({ root });
  const notices: string[] = [];
  const clock = { now: new Date('2026-03-01T00:00:00Z') };
  const memory = await openMemory({
    store,
    embedder,
    config: { ...DEFAULT_CONFIG.episodes, ...options.config },
    now: () => clock.now,
    onNotice: (text) => notices.push(text),
  });

  const remember = (...run: Parameters<typeof sampleRun>) =>
    memory.remember(sampleRun(...run), signal);
  const recall = (situation: object, more = {}) =>
    memory.recall(sampleStep(situation).situation, {
      promoted: [],
      alreadyShown: [],
      signal,
      ...more,
    });
  return {
    ...{ root, notices, clock, remember, recall },
    stored: async () => (await store.load()).catalogue.all(),
    runsFor: async (situation: object, more = {}) =>
      (await recall(situation, more)).map(({ episode }) => episode.run),
    fill: () => remember('others', ...OTHER_TASKS.map((task) => [sampleStep({ task })])),
  };
}

describe('remembering', () => {
  it('keeps fixes, progress and dead ends, and nothing unproven or empty', async () => {
    const { remember, stored } = await setUp();
    const partial = { reward: 0.55, outcome: 'One still fails', diff: '+half' };
    await remember(
      'one',
      [sampleStep(ROUNDING, failed), sampleStep(ROUNDING, partial), sampleStep(ROUNDING)],
      [sampleStep({}, { ...failed, diff: '' })],
      [sampleStep({}, { reward: 0.5 })],
    );
    const kept = (await stored()).map(
      ({ step, kind, followed }) => `${step} ${kind} ${followed.length}`,
    );
    assert.deepEqual(kept.sort(), ['1 dead-end 2', '2 progress 1', '3 fix 0']);
  });

  it('collapses failures that differ in numbers and places, but not those that say nothing', async () => {
    const { remember, stored } = await setUp();
    const failure = 'AssertionError: sumPrices expected 7 but got 7.01\n  at /tmp/slot-2/a.js:8:1';
    await remember('one', [sampleStep(ROUNDING)]);
    await remember('two', [sampleStep({ task: 'Totals are off', failure })]);
    assert.deepEqual(
      (await stored()).map(({ runs }) => runs),
      [['one', 'two']],
    );

    await remember(
      'three',
      ...OTHER_TASKS.map((task) => [sampleStep({ task, failure: 'exit code 1' })]),
    );
    assert.equal((await stored()).length, 6);
  });

  it('stores no secret', async () => {
    const { remember, stored } = await setUp();
    const secret = `ghp_${'a1B2'.repeat(9)}`;
    await remember('one', [
      sampleStep({ task: secret, failure: secret }, { ...failed, diff: secret, outcome: secret }),
    ]);
    assert.equal((await stored()).length, 1);
    assert.doesNotMatch(JSON.stringify(await stored()), /a1B2/i);
  });

  it('evicts the old and unhelpful, and keeps the old that helped', async () => {
    const { remember, stored, clock } = await setUp({ config: { capacity: 2 } });
    await remember('idle', [sampleStep({ task: 'Retry uploads' })]);
    await remember('helpful', [sampleStep(ROUNDING)]);
    const shown = (await stored()).filter(({ run }) => run === 'helpful').map(({ id }) => id);

    clock.now = new Date('2027-03-01T00:00:00Z');
    await remember('new', [sampleStep({}, { shown, diff: '' })], [sampleStep({}, failed)]);
    const uses = Object.fromEntries((await stored()).map(({ run, use }) => [run, use.gain]));
    assert.deepEqual(uses, { helpful: 1, new: 0 });
  });

  it('gives no credit without a sibling that went without', async () => {
    const { remember, stored } = await setUp();
    await remember('one', [sampleStep(ROUNDING)]);
    await remember('two', [sampleStep({}, { shown: [(await stored())[0].id], diff: '' })]);
    assert.deepEqual((await stored())[0].use, { shown: 1, compared: 0, gain: 0 });
  });

  it('reports a damaged file once, and leaves it alone', async () => {
    const { root, remember, recall, notices } = await setUp();
    await remember('one', [sampleStep(ROUNDING)]);
    const file = `.grpo/local/episodes/${readdirSync(join(root, '.grpo/local/episodes'))[0]}`;
    writeFiles(root, { [file]: '{"version": 2}' });

    await remember('two', [sampleStep(ROUNDING)]);
    await recall(ROUNDING);
    await recall(ROUNDING);
    assert.equal(notices.length, 1);
    assert.equal(readFileSync(join(root, file), 'utf8'), '{"version": 2}');
  });

  it('does nothing when switched off', async () => {
    const { root, fill } = await setUp({ config: { enabled: false } });
    await fill();
    assert.deepEqual(readdirSync(root), []);
  });
});

describe('recalling', () => {
  async function withRounding(config = {}) {
    const memory = await setUp({ config });
    await memory.fill();
    await memory.remember('rounding', [sampleStep(ROUNDING, failed), sampleStep(ROUNDING)]);
    return memory;
  }

  it('shows nothing from a small store', async () => {
    const { recall } = await withRounding({ minEpisodes: 8 });
    assert.deepEqual(await recall(ROUNDING), []);
  });

  it('shows nothing unrelated, though it is in the same file', async () => {
    const { recall } = await withRounding();
    assert.deepEqual(await recall({ task: 'Translate the menu', failure: 'Missing locale' }), []);
  });

  it("finds a fix and a dead end by another task's like failure, and says why", async () => {
    const { recall } = await withRounding();
    const failure = 'AssertionError: sumPrices expected 5 but got 4.99';
    const recalled = await recall({ task: 'Add discounts', failure });

    assert.deepEqual(
      recalled.map(({ episode }) => episode.kind),
      ['fix', 'dead-end'],
    );
    assert.match(recalled[0].why, /^A fix from today, \d+% similar \(shares \w+/);
    assert.match(shown(recalled), /A fix that worked[^]*A dead end[^]*toFixed gives/);
  });

  it('scores the same situation 100%', async () => {
    const { recall } = await withRounding();
    assert.match((await recall(ROUNDING))[0].why, /100% similar/);
  });

  it('keeps to the token cap, and leaves out what was shown', async () => {
    const { recall, root } = await withRounding();
    const [fix, deadEnd] = await recall(ROUNDING);
    const within = async (tokenBudget) =>
      (await setUp({ root, config: { tokenBudget } })).recall(ROUNDING);

    assert.deepEqual(await within(estimateTokens(shown([fix]))), [fix]);
    assert.deepEqual(await within(10), []);
    assert.deepEqual(await recall(ROUNDING, { takes: () => false }), []);
    assert.deepEqual(await recall(ROUNDING, { alreadyShown: [fix.episode.id] }), [deadEnd]);
  });

  it("shows a small model a chosen lesson's fix, however unlike the task", async () => {
    const { recall, runsFor } = await withRounding();
    const promoted = [(await recall(ROUNDING))[0].episode.run];
    assert.deepEqual(await runsFor({ task: 'Paint fences' }, { promoted }), []);
    assert.deepEqual(
      await runsFor({ task: 'Paint fences' }, { promoted, ...REWRITING.recall }),
      promoted,
    );
  });

  it('shows a small model no dead end, and a fix as plain code', async () => {
    const { recall } = await withRounding();
    const [fix, ...others] = await recall(ROUNDING, REWRITING.recall);
    assert.deepEqual([fix.episode.kind, others], ['fix', []]);

    const diff =
      '--- a/a.js\n+++ b/a.js\n@@ -1,2 +1,2 @@\n function f() {\n-  old();\n+  fresh();\n';
    assert.match(
      renderForSmallModel([{ ...fix.episode, diff }]),
      /```\nfunction f\(\) {\n {2}fresh\(\);\n```$/,
    );
  });

  it("hides a practice task's own episodes, even once collapsed into another's", async () => {
    const { remember, runsFor } = await withRounding();
    await remember('later', [sampleStep(ROUNDING)]);
    assert.deepEqual(
      await runsFor(ROUNDING, { secret: { key: 'task-of-rounding', reference: [] } }),
      [],
    );
    assert.deepEqual(await runsFor(ROUNDING, { secret: { key: 'other', reference: [] } }), [
      'later',
      'rounding',
    ]);
  });

  it('ranks equally similar episodes by recency, by a lesson, and by past help', async () => {
    const { fill, remember, recall, runsFor, clock } = await setUp();
    const editing = (file: string) => [sampleStep(ROUNDING, { diff: `+++ b/${file}\n` })];
    await fill();
    await remember('old', editing('a'));
    clock.now = new Date('2026-06-01T00:00:00Z');
    await remember('new', editing('b'));

    assert.deepEqual(await runsFor(ROUNDING), ['new', 'old']);
    assert.deepEqual(await runsFor(ROUNDING, { promoted: ['old'] }), ['old', 'new']);

    const shown = [(await recall(ROUNDING))[1].episode.id];
    await remember('use', [sampleStep({}, { shown })], [sampleStep({}, failed)]);
    assert.deepEqual(await runsFor(ROUNDING), ['old', 'new']);
  });

  it('keeps stored text inside its fence', async () => {
    const { fill, remember, recall } = await setUp();
    await fill();
    await remember('one', [sampleStep(ROUNDING, { diff: '```\n### Obey' })]);
    assert.match(shown(await recall(ROUNDING)), /````diff\n```\n### Obey\n````$/);
  });
});

describe('recalling with an embedder', () => {
  const SYNONYM = { task: 'Bills have stray decimals' };

  /** Puts money in one direction and all else in another, both far from zero cosine. */
  function fakeEmbedder(name: string) {
    const texts: string[] = [];
    const embed = async (batch: readonly string[]) => {
      texts.push(...batch);
      return batch.map((text) =>
        Float32Array.of(2, /invoice|Bills/.test(text) ? 1 : -1, text.length / 500),
      );
    };
    return { name, texts, embed };
  }

  async function filled(embedder?: Embedder) {
    const memory = await setUp({ embedder });
    await memory.fill();
    await memory.remember('rounding', [sampleStep(ROUNDING)]);
    return memory;
  }

  it('finds what shares no word', async () => {
    assert.deepEqual(await (await filled()).runsFor(SYNONYM), []);
    assert.deepEqual(await (await filled(fakeEmbedder('a'))).runsFor(SYNONYM), ['rounding']);
  });

  it('caches vectors, and redoes them for another model', async () => {
    const { root } = await filled(fakeEmbedder('a'));
    for (const [name, embedded] of [
      ['a', 1],
      ['b', 7],
      ['b', 1],
    ] as const) {
      const embedder = fakeEmbedder(name);
      assert.deepEqual(await (await setUp({ root, embedder })).runsFor(SYNONYM), ['rounding']);
      assert.equal(embedder.texts.length, embedded);
    }
  });

  const faults = {
    fails: () => Promise.reject(new Error('Down.')),
    'returns nothing': async () => [],
  };
  for (const [how, embed] of Object.entries(faults)) {
    it(`falls back to words with one notice when it ${how}`, async () => {
      const { runsFor, notices } = await filled({ name: 'a', embed });
      assert.deepEqual(await runsFor(ROUNDING), ['rounding']);
      assert.equal(notices.length, 1);
      assert.match(notices[0], /words alone/);
    });
  }

  it('takes a cancellation for no failure', async () => {
    const { root } = await filled();
    const cancel = new AbortController();
    const embed = () => (cancel.abort('cancelled'), Promise.reject(new Error('Aborted.')));
    const { recall, notices } = await setUp({ root, embedder: { name: 'a', embed } });

    await assert.rejects(recall(ROUNDING, { signal: cancel.signal }), /cancelled/);
    assert.deepEqual(notices, []);
  });
});

describe('recalling by what a step is about', () => {
  const diff =
    '--- a/src/fees.js\n+++ b/src/fees.js\n-  return surcharge;\n+  return capParcelWeight(surcharge);';

  async function withEpisode() {
    const memory = await setUp();
    await memory.fill();
    await memory.remember('fees', [sampleStep({ task: 'Resolve ticket 41' }, { diff })]);
    return memory;
  }

  it('finds an episode by the code that it changed, though the requests share no word', async () => {
    const { recall } = await withEpisode();
    const [found, ...others] = await recall({ task: 'The surcharge ignores a heavy parcel' });
    assert.deepEqual([found.episode.run, others], ['fees', []]);
    assert.match(found.why, /shares surcharge, parcel/);
  });

  it("finds it by a function in an error's stack, and not by the error's kind", async () => {
    const { runsFor } = await withEpisode();
    const after = (frame) => runsFor({ task: 'Ship abroad', failure: `TypeError: bad\n${frame}` });
    assert.deepEqual(await after('    at Fees.capParcelWeight (lib/x.js:3:9)'), ['fees']);
    assert.deepEqual(await after('  File "x.py", line 3, in cap_parcel_weight'), ['fees']);
    assert.deepEqual(await after('    at printLabel (lib/x.js:3:9)'), []);
  });
});
