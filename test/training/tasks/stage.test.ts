import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_CONFIG } from '../../../src/library/config';
import { writeStatement } from '../../../src/solve/statement';
import { withStage } from '../../../src/training/tasks/stage';
import { tasksFor } from '../../../src/training/tasks/tasks';
import { everythingShown, judged, quarry, shownText } from './harness';
import { SHOP, TOTAL_BODY } from './shop';

const HIDDEN = /float dust|0\.1(,| and) 0\.2|0\.30000/;
const ANSWER = /subtotal|Math\.round/;

describe('a stage', function () {
  this.timeout(600_000);
  let repository;
  let task;

  before(async () => {
    repository = quarry({
      ...SHOP,
      'dist/shop.js': 'function total(t){return Math.round(t.reduce((a,b)=>a+b,0)*100)/100}\n',
      'vendor/shop/index.js': `function sumOf(prices) {\n${TOTAL_BODY}\n}\n`,
    });
    const { tasks } = await repository.mine({ sources: ['blank'] });
    task = tasks.find(({ id }) => id.startsWith('blank-total'));
  });

  async function writing(stage, body: string) {
    const before = await shownText(stage, 'src/shop.js');
    const after = before.replace(/ *throw new Error.*/, body);
    return [{ path: 'src/shop.js', before: Buffer.from(before), after: Buffer.from(after) }];
  }

  it('shows neither the answer nor a hidden test, and runs no test to open', async () => {
    repository.runs.length = 0;
    const ids = await repository.stage(task, async (stage) => {
      const { testbed } = stage;
      const statement = await writeStatement({
        request: { task: task.request },
        testbed,
        syntax: repository.ports.syntax,
        profile: { window: 32_000 },
        config: DEFAULT_CONFIG,
      });
      const shown = (await everythingShown(stage)) + JSON.stringify(statement);
      assert.doesNotMatch(shown, HIDDEN);
      assert.doesNotMatch(shown, ANSWER);
      assert.match(JSON.stringify(statement.context), /gives the total/);
      assert.match(JSON.stringify(statement.context), /The sum, to the cent/);

      const found = await testbed.snapshot.search(['Math.round', 'dust', 'Not implemented'], {
        limit: 9,
      });
      assert.deepEqual(
        found.map(({ path, line }) => `${path}:${line}`),
        ['src/shop.js:3'],
      );
      assert.equal(await testbed.snapshot.read('dist/shop.js'), undefined);
      assert.equal(await testbed.snapshot.changesSince(testbed.snapshot.base), undefined);
      return testbed.targets.map(({ id }) => id);
    });
    assert.deepEqual(ids, ['test/shop.test.js > gives the total', 'hidden test 1']);
    assert.equal(repository.runs.length, 0);
  });

  it('lets a hidden test judge, without a word of it, in a slot that lacks the answer', async () => {
    const reward = await repository.stage(task, async (stage) => {
      const naive = await judged(stage, await writing(stage, 'return prices[0] + prices[1];'));
      assert.equal(naive.verdict, 'partial');
      assert.deepEqual(
        naive.failures.map(({ id }) => id),
        ['hidden test 1'],
      );
      assert.doesNotMatch(JSON.stringify(naive), HIDDEN);

      const [workspace] = readdirSync(join(repository.cacheFolder, 'workspaces')).filter(
        (name) => name !== 'last-sweep',
      );
      const slot = join(repository.cacheFolder, 'workspaces', workspace, 'slots', '1');
      const files = readdirSync(slot, { recursive: true, withFileTypes: true }).filter((entry) =>
        entry.isFile(),
      );
      const contents = files.map(({ parentPath, name }) =>
        readFileSync(join(parentPath, name), 'latin1'),
      );
      assert.match(contents.join(), /prices\[0\] \+ prices\[1\]/);
      assert.doesNotMatch(contents.join(), ANSWER);
      assert.deepEqual(readdirSync(join(slot, 'tree', '.git', 'objects')), ['info']);

      return (await judged(stage, stage.reference)).reward;
    });
    assert.equal(reward, 1);
    assert.equal(repository.status(), '');
    assert.ok(existsSync(join(repository.root, 'dist/shop.js')));
  });

  it("follows a teammate's commits, and lapses only with its own function", async () => {
    const source = SHOP['src/shop.js'].replace('name.trim()', 'name.trim().slice(0, 9)');
    repository.write({ 'src/shop.js': `'use strict';\r\n${source.replaceAll('\n', '\r\n')}` });
    repository.commit();
    const label = (await repository.ports.tasks.records()).find(({ id }) =>
      id.startsWith('blank-label'),
    );

    repository.runs.length = 0;
    await repository.call(async (call) => {
      const tasks = await tasksFor(call);
      assert.deepEqual(
        tasks.map(({ id }) => id.split('-')[1]),
        ['isFree', 'total'],
      );
      assert.equal(await withStage(call, label.recipe, () => assert.fail()), undefined);

      const textOf = (stage) => shownText(stage, 'src/shop.js');
      assert.match(
        await withStage(call, task, textOf),
        /use strict[^]*Not implemented[^]*slice\(0, 9\)/,
      );
      const firstTime = repository.runs.length;
      await withStage({ ...call }, task, textOf);
      assert.equal(repository.runs.length, firstTime);

      const keys = await Promise.all(
        tasks.map((one) => withStage(call, one, async ({ key }) => key)),
      );
      assert.equal(new Set(keys).size, 2);
    });
  });

  it("sets the user's tasks: a commit taken back, and a test that fails as it is", async () => {
    const own = quarry({ ...SHOP, 'src/shop.js': SHOP['src/shop.js'].replace('>= 50', '> 50') });
    own.write(SHOP);
    own.commit();
    const commit = own.git('rev-parse', 'HEAD').trim();
    const lines = [
      { request: 'Fifty is free.', commit: commit.slice(0, 8) },
      { request: 'Trim labels.', targets: ['tidies'] },
    ];
    own.write({
      '.grpo/tasks.jsonl': lines.map((line) => JSON.stringify(line)).join('\n'),
      'src/shop.js': SHOP['src/shop.js'].replace('.trim()', ''),
    });

    const stages = await own.call(async (call) => {
      const tasks = (await tasksFor(call)).sort((a, b) => a.request.localeCompare(b.request));
      const factsOf = async ({ testbed, reference }) => [
        testbed.targets.map(({ name }) => name),
        reference.length,
      ];
      return Promise.all(tasks.map((one) => withStage(call, one, factsOf)));
    });
    assert.deepEqual(stages, [
      [['ships free from fifty'], 1],
      [['tidies a name'], 0],
    ]);
  });

  it('goes on with mining that training began and did not finish', async () => {
    const small = quarry({
      ...SHOP,
      'src/shop.js': SHOP['src/shop.js'].replace('50', 'Number("50")'),
    });
    const stop = new AbortController();
    const emit = (event) => event.progress?.fraction > 0 && stop.abort(new Error('Stopped.'));
    await assert.rejects(small.call(tasksFor, { signal: stop.signal, emit }), /Stopped/);

    assert.equal((await small.tasks()).length, 1);
    assert.equal((await small.call(tasksFor)).length, 4);
  });
});
