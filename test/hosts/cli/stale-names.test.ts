import assert from 'node:assert/strict';
import { closeModels, developer } from '../../support/cli';

const PAGES = `import { debounce } from 'lodash';
export function roundUpPages(count) {
  return debounce(Math.round(count));
}
export function round(count) {}
export class Booklet {
  bindSpine(glue) {}
}
`;

describe('a lesson that names code', () => {
  afterEach(closeModels);

  it("is stale once the repository's own name is deleted, whoever wrote it", async () => {
    const user = await developer({
      'src/pages.js': PAGES,
      'AGENTS.md': '- Call roundUpPages() before you price a booklet.\n',
      '.grpo/lessons/by-hand.md': 'Size every booklet with roundUpPages().',
      '.grpo/lessons/edited.md': 'Count in fours.',
      '.grpo/lessons/method.md': 'Finish with Booklet.bindSpine().',
      '.grpo/lessons/built-in.md': 'Round halves with Math.round().',
      '.grpo/lessons/library.md': 'Slow down handlers with debounce().',
      '.grpo/lessons/never-here.md': 'Copy with structuredClone(), and run `npm test` on GitHub.',
    });
    const [{ lesson: imported }] = (await user.json('import')).rules;
    await user.grpo(
      'lessons',
      'edit',
      'edited',
      '--text',
      'Count in fours, as `roundUpPages` does.',
    );
    const stale = async () =>
      (await user.json('lessons', 'list'))
        .filter(({ standing }) => standing === 'stale')
        .map(({ id }) => id)
        .sort();
    assert.deepEqual(await stale(), []);

    const expected = ['by-hand', imported, 'edited', 'method'];
    user.write({ 'src/pages.js': 'export class Booklet {}\n' });
    assert.deepEqual(await stale(), expected);
    user.commit();
    assert.deepEqual(await stale(), expected);
    assert.match((await user.grpo('check')).stdout, /by-hand\.md.*no longer holds roundUpPages/);

    user.write({ 'src/moved.js': PAGES });
    assert.deepEqual(await stale(), []);
  });
});
