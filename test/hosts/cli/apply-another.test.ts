import assert from 'node:assert/strict';
import { closeModels, developer } from '../../support/cli';
import { block } from '../../support/scripted-model';
import { files, RIGHT, source } from './calculator';

const NOTES = 'src/notes.js';

/** Two candidates that git could merge without a conflict. */
async function solved() {
  const user = await developer(
    { ...files, [NOTES]: '// One.\n' },
    { candidates: [RIGHT + block(NOTES, '// One.', '// Two.'), block(source, 'n * 2', 'n * 3')] },
  );
  const flags = ['--no-learn', '--candidates', '2', '--repairs', '0'];
  const { winner } = await user.json('solve', 'Make add add.', ...flags);
  await user.grpo('apply', '--candidate', String(2 - winner));
  const withLoser = user.read(source);
  assert.match(withLoser, /n \* 3/);
  return { user, withLoser };
}

describe('applying a second candidate of one run', () => {
  afterEach(closeModels);

  it('puts it in place of the first, and one undo leaves neither', async () => {
    const { user } = await solved();
    assert.deepEqual((await user.json('apply')).merged, []);
    assert.equal(user.read(source), files[source].replace('a - b', 'a + b'));

    await user.grpo('undo');
    assert.equal(user.status(), '');
  });

  it('leaves the first in place when the second conflicts', async () => {
    const { user, withLoser } = await solved();
    user.write({ [NOTES]: '// Mine.\n' });
    assert.match((await user.json('apply')).message, /src\/notes\.js conflict/);
    assert.deepEqual([user.read(source), user.read(NOTES)], [withLoser, '// Mine.\n']);
  });
});
