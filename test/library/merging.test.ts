import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { openStore } from '../../src/library/store';
import { mergeAtRandom, OPERATIONS } from '../support/branch-merging';
import { makeRepository } from '../support/repository';
import { sampleGroup } from '../support/store-samples';

describe('branches that each learned', () => {
  it('merge, rebase, squash and cherry-pick with no conflict and no loss', async () => {
    const tally = await mergeAtRandom({ seed: 'test', operations: 24 });
    for (const kind of [...OPERATIONS, 'sameLesson'] as const) assert.ok(tally[kind] > 0, kind);
  });

  it("take a backport from a month that they lack, though its evidence looks like another's", async () => {
    const { root, git, commit } = makeRepository({ 'a.js': '' });
    const store = openStore({ root });

    async function learn(id: string, month: string) {
      const group = sampleGroup(id, `2026-${month}-01T00:00:00.000Z`);
      const candidates = [...group.candidates, ...group.candidates, ...group.candidates];
      await store.change(() => ({ events: [{ ...group, candidates }], share: true }));
      commit();
      rmSync(join(root, '.grpo/local'), { recursive: true });
    }

    git('branch', 'release');
    await learn('a', '03');
    await learn('b', '03');
    git('switch', '--quiet', 'release');
    await learn('c', '02');
    git('cherry-pick', 'main');

    assert.deepEqual(
      (await store.library()).evidence.map(({ id }) => id),
      ['c', 'b'],
    );
  });
});
