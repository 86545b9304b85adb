import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { layoutFor } from '../../src/workspace/cache-layout';
import { sweep } from '../../src/workspace/sweep';
import { fingerprint } from '../support/fingerprint';
import { makeRepository, temporaryFolder, writeFiles } from '../support/repository';
import { open, printed, SLOT_OPTIONS } from './fixture';

const MEGABYTE = 1024 ** 2;

describe('the cache', () => {
  let cacheFolder: string;
  const sweepTo = (maxBytes: number) => sweep({ cacheFolder, env: process.env }, { maxBytes });
  const age = (file: string, days: number) => {
    const then = Date.now() / 1000 - days * 86_400;
    utimesSync(file, then, then);
  };

  /** A workspace that was used some days ago, and left a megabyte in its slot. */
  async function used(days: number) {
    const repository = makeRepository({ a: '1' });
    const workspace = open(repository.root, { cacheFolder });
    const snapshot = await workspace.snapshot({});
    await printed(
      await workspace.openSlots(snapshot, SLOT_OPTIONS),
      'head -c 1048576 /dev/zero > big',
    );
    await snapshot.close();
    const layout = layoutFor(cacheFolder, repository.root);
    age(layout.lastUse, days);
    return { ...layout, repository, workspace, id: snapshot.id };
  }

  beforeEach(() => void (cacheFolder = temporaryFolder('cache')));

  it('drops workspaces that are gone or long unused, when a snapshot closes', async () => {
    const [gone, old, recent] = [await used(1), await used(40), await used(1)];
    rmSync(gone.repository.root, { recursive: true });
    age(join(cacheFolder, 'workspaces', 'last-sweep'), 1);

    await (await recent.workspace.snapshot({})).close();
    assert.deepEqual([gone.folder, old.folder, recent.slots].map(existsSync), [false, false, true]);
  });

  it('gets under its cap by the oldest slots first, and keeps their snapshots', async () => {
    const [old, recent] = [await used(2), await used(1)];
    await sweepTo(1.5 * MEGABYTE);
    assert.deepEqual([old.slots, old.git, recent.slots].map(existsSync), [false, true, true]);
  });

  it('spares what is in use, what links lead to, and what others keep there', async () => {
    const [idle, busy] = [await used(1), await used(1)];
    const outside = temporaryFolder();
    writeFiles(outside, { precious: '1' });
    writeFiles(cacheFolder, { 'models/small/weights': '1' });
    symlinkSync(outside, join(idle.slots, '1/tree/node_modules'));
    symlinkSync(outside, join(cacheFolder, 'workspaces/link-0123456789ab'));
    const spared = () => [outside, join(cacheFolder, 'models')].map((path) => fingerprint(path));
    const before = spared();

    const snapshot = await busy.workspace.snapshot({});
    await sweepTo(0);
    assert.deepEqual([idle.folder, busy.slots].map(existsSync), [false, true]);
    assert.equal(String(await snapshot.read('a')), '1');
    assert.deepEqual(spared(), before);
    assert.equal(await printed(await idle.workspace.slots(), 'cat a'), '1');
  });

  it('keeps only the latest snapshots', async () => {
    const { workspace, repository, git, id } = await used(0);
    repository.write({ a: '2' });
    const latest = await workspace.snapshot({});
    await latest.close();
    age(join(git, 'refs/snapshots', id), 1);
    for (let more = 1; more < 50; more++) {
      writeFileSync(join(git, 'refs/snapshots', `${more}`), `${latest.id}\n`);
    }
    const inStore = (...args: string[]) => spawnSync('git', ['--git-dir', git, ...args]).status;
    inStore('repack', '-d');
    assert.equal(inStore('cat-file', '-e', id), 0);

    await sweepTo(Infinity);
    assert.equal(inStore('cat-file', '-e', id), 1);
    const snapshot = await workspace.snapshot({});
    assert.equal(await snapshot.changesSince(id), undefined);
    assert.equal(String(await snapshot.read('a')), '2');
  });
});
