import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { refuseConflicts, stageLibrary } from '../../src/library/staging';
import { makeRepository } from '../support/repository';

const FEES = '.grpo/lessons/fees.md';
const DATES = '.grpo/lessons/dates.md';
const EVIDENCE = '.grpo/evidence/2026-03/a.json';

describe('staging .grpo/', () => {
  it('takes what is new, changed or deleted, and names what else is staged', async () => {
    const shop = makeRepository({ [`app/${FEES}`]: 'Fees.\n', 'a.js': '', 'app/b.js': '' });
    rmSync(join(shop.root, 'app', FEES));
    shop.write({ [`app/${DATES}`]: 'Dates.\n', 'app/.grpo/local/run.json': '{}' });
    shop.write({ 'a.js': 'staged', 'app/b.js': 'not staged' });
    shop.git('add', 'a.js');

    const { others, ignoredBy } = await stageLibrary(join(shop.root, 'app'));
    assert.deepEqual([others, ignoredBy], [['a.js'], null]);
    assert.equal(
      shop.status(),
      `M  a.js\nA  app/${DATES}\nD  app/${FEES}\n M app/b.js\n?? app/.grpo/local/run.json\n`,
    );
  });

  it('refuses a conflict, even one without markers or that git takes as resolved', async () => {
    const shop = makeRepository({ [FEES]: 'Fees.\n', [DATES]: 'Dates.\n' });
    await refuseConflicts(shop.root);
    shop.git('switch', '--quiet', '--create', 'theirs');
    shop.write({ [FEES]: 'Fees in cents.\n', [DATES]: 'Dates in UTC.\n' });
    shop.commit();
    shop.git('switch', '--quiet', 'main');
    shop.write({ [FEES]: 'Fees in dollars.\n' });
    shop.git('rm', '--quiet', DATES);
    shop.commit();
    assert.throws(() => shop.git('merge', 'theirs'));
    shop.git('add', FEES);

    await assert.rejects(refuseConflicts(shop.root), {
      kind: 'conflict',
      reason: `Nothing was staged, because of unresolved conflicts in ${DATES}, ${FEES}.`,
    });
  });

  it('names the rule that ignores the folder, and still takes a tracked file', async () => {
    const shop = makeRepository({ [`app/${FEES}`]: 'Fees.\n' });
    shop.write({ '.gitignore': 'dist/\n.grpo/\n', [`app/${FEES}`]: 'In cents.\n' });
    shop.write({ [`app/${DATES}`]: 'Dates.\n' });

    const { staged, ignoredBy } = await stageLibrary(join(shop.root, 'app'));
    assert.deepEqual(staged, [`app/${FEES}`]);
    assert.deepEqual(ignoredBy, {
      pattern: '.grpo/',
      source: '.gitignore',
      file: join(shop.root, '.gitignore'),
      line: 2,
      files: [DATES],
    });
  });

  it('names a rule that ignores only the evidence, and none for a swap file', async () => {
    const shop = makeRepository({ '.gitignore': '*.swp\n*.json\n' });
    shop.write({ [FEES]: 'Fees.\n', [`${FEES}.swp`]: '', '.grpo/local/run.json': '{}' });
    assert.equal((await stageLibrary(shop.root)).ignoredBy, null);

    shop.write({ [EVIDENCE]: '{}' });
    const { ignoredBy } = await stageLibrary(shop.root);
    assert.deepEqual([ignoredBy?.pattern, ignoredBy?.files], ['*.json', [EVIDENCE]]);
  });
});
