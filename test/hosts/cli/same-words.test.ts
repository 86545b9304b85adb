import assert from 'node:assert/strict';
import { BUILT_IN, ORIGINAL } from '../../../src/library/instructions/built-in';
import { closeModels, developer } from '../../support/cli';

const TEXT = 'Fees are in whole cents.';
const LESSONS = {
  '.grpo/lessons/fees.md': `---\ndomain: money\npaths: [src/**]\n---\n${TEXT}\n`,
  '.grpo/lessons/dates.md': '---\nstatus: retired\n---\nDates are in UTC.\n',
  'src/fees.js': '',
  'lib/fees.js': '',
};

describe('words that the library has already, from the command line', () => {
  afterEach(closeModels);

  it('change no lesson, and come back in the commands that would', async () => {
    const user = await developer(LESSONS);
    const add = (...args: string[]) => user.grpo('lessons', 'add', ...args);

    const other = await add('fees are in  whole cents.', '--path', 'lib/**', '--domain', 'tax');
    assert.equal(other.exitCode, 2);
    for (const part of [
      'It is approved, in the domain "money", and applies to `src/**`.',
      "`grpo lessons edit fees --path 'src/**' --path 'lib/**'`",
      "`grpo lessons edit fees --path 'lib/**' --domain tax`",
    ]) {
      assert.ok(other.stderr.includes(part), other.stderr);
    }
    assert.match((await add('Dates are in UTC.')).stderr, /retired.*`grpo lessons approve dates`/);

    const same = await add(TEXT, '--path', 'src/**');
    assert.equal(same.exitCode, 0);
    assert.match(same.stdout, /has this lesson already/);

    const reworded = await user.grpo('lessons', 'edit', 'dates', '--text', TEXT);
    assert.match(reworded.stderr, /The lesson fees says this already/);
    assert.equal(user.status(), '');
  });

  it('make no second instruction, and an edit takes the pin into the export', async () => {
    const user = await developer({ 'a.js': '' });
    const [, first, second] = BUILT_IN;
    const change = (...args: string[]) => user.json('instructions', ...args);
    const pinned = async () =>
      (await change('list')).filter((one) => one.pinned).map(({ id }) => id);

    await change('pin', first.id);
    await user.grpo('export', '--to', 'agents-md');
    const child = await change('edit', first.id, 'Start from the assertion.');
    assert.deepEqual(await pinned(), [child.id]);
    assert.equal((await user.grpo('export', '--check')).exitCode, 1);
    await user.grpo('export');
    assert.match(user.read('AGENTS.md'), /Start from the assertion/);

    const twin = await change('edit', second.id, ORIGINAL.text.toUpperCase());
    assert.match(twin.message, new RegExp(`${ORIGINAL.id} says this already`));

    const back = await change('edit', child.id, first.text);
    assert.deepEqual([back.id, back.status, await pinned()], [first.id, 'active', [first.id]]);
  });

  it('move the pin off the original, and back with a roll-back', async () => {
    const user = await developer({ 'a.js': '' });
    const change = (...args: string[]) => user.json('instructions', ...args);
    await change('pin', ORIGINAL.id);
    const child = await change('edit', ORIGINAL.id, 'Start from the assertion.');
    const [original] = await change('list');
    assert.deepEqual([child.pinned, original.pinned, original.status], [true, false, 'active']);
    assert.equal((await change('rollback', child.id)).pinned, true);
  });
});
