import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { unifiedDiff } from '../../src/base/patch';
import { versionedJson } from '../../src/base/store/versioned';
import { openDrafts } from '../../src/solve/runs/draft-store';
import { asPatch } from '../../src/solve/runs/drafted-tests';
import { openRuns } from '../../src/solve/runs/run-store';
import { toStored } from '../../src/solve/runs/stored-statement';
import { makeRepository } from '../support/repository';

function setUp(files = {}) {
  const repository = makeRepository({ 'a.js': '', ...files });
  return { ...repository, store: { ...openRuns(repository.root), ...openDrafts(repository.root) } };
}

describe('runs', () => {
  const recordOf = (id: string) => {
    const patch = [{ path: 'a.js', before: null, after: Buffer.from([0, 255, 13, 10]) }];
    const statement = { context: { likelyFunctions: [] } };
    return { run: { run: id, candidates: [] }, snapshot: 's', statement, work: [{ patch }] };
  };

  it('create nothing by being listed', async () => {
    const { root, store } = setUp();
    assert.deepEqual(await store.runIds(), []);
    assert.equal(existsSync(join(root, '.grpo')), false);
  });

  it('come back with their bytes, out of git’s sight', async () => {
    const { store, status } = setUp();
    await store.saveRun(recordOf('20260301-120000-000-ab12'));
    const loaded = await store.loadRun('20260301-120000-000-ab12');
    assert.deepEqual(loaded.work, recordOf('20260301-120000-000-ab12').work);
    assert.equal(status(), '');
  });

  it('count as finished when the first release saved them', async () => {
    const { store, write } = setUp();
    const record = toStored(recordOf('1'));
    write({ '.grpo/local/runs/1.json': JSON.stringify({ version: 1, record }) });
    const { run } = await store.loadRun('1');
    assert.deepEqual([run.status, run.named], ['finished', { targets: [], unlocked: [] }]);
  });

  it('give up the approved tests that the first release kept in their patches', async () => {
    const { store, write } = setUp();
    const tests = asPatch([{ path: 'test/a.test.js', text: 'Approved.\n' }]);
    const draftedTests = { approved: true, diff: unifiedDiff(tests) };
    const patch = [...asPatch([{ path: 'a.js', text: 'Written.\n' }]), ...tests];
    const record = {
      run: { run: '1', candidates: [], draftedTests },
      snapshot: 's',
      brief: { context: { suspects: [] } },
      work: [{ patch }],
    };
    write({ '.grpo/local/runs/1.json': versionedJson({ record }) });
    const { approvedTests } = await store.loadRun('1');
    assert.deepEqual(approvedTests, [{ path: 'test/a.test.js', text: 'Approved.\n' }]);
  });

  it('take up no draft whose path leaves the folder', async () => {
    const files = [{ path: '../test/a.test.js', text: '' }];
    const drafts = [{ task: 'Add.', id: 'ab', files, approved: true }];
    const { store } = setUp({ '.grpo/local/drafts.json': versionedJson({ drafts }) });
    await assert.rejects(store.draftFor('Add.'), /drafts\.json.*Delete it/);
  });

  it('are capped, newest first', async () => {
    const { store, write } = setUp();
    for (let old = 100; old < 200; old++) write({ [`.grpo/local/runs/${old}.json`]: '{' });
    await store.saveRun(recordOf('200'));

    const ids = await store.runIds();
    assert.deepEqual([ids.length, ids[0], ids.at(-1)], [100, '200', '101']);
    await assert.rejects(store.loadRun('150'), { name: 'Fault', message: /150.json/ });
  });

  it('never take an id for a path', async () => {
    const { store } = setUp({ '.grpo/config.json': '{}' });
    await store.saveRun(recordOf('1'));
    for (const id of ['../../config', './1', '', '\0'])
      assert.equal(await store.loadRun(id), undefined);
    await assert.rejects(store.saveRun(recordOf('../../config')), /not a run id/);
  });
});
