import assert from 'node:assert/strict';
import { closeModels, developer } from '../../support/cli';
import * as calculator from './calculator';

describe('the first prompt', () => {
  afterEach(closeModels);

  it('has a map, a test to run and the guides, says which was cut, and invents no failure', async () => {
    const files = {
      ...calculator.files,
      [calculator.source]: calculator.files[calculator.source].replace('a - b', 'a + b'),
      '.gitignore': 'CLAUDE.local.md\n',
      'CLAUDE.local.md': 'Call me Sam. @docs/style.md\n',
      'docs/style.md': 'Keep every function short.\n'.repeat(5000),
    };
    const user = await developer(files, { candidates: ['GIVE UP: no'] });
    const { stderr } = await user.grpo(
      ...[
        'solve',
        'Make add take strings.',
        '--candidates',
        '12',
        '--window',
        '32000',
        '--seed',
        '1',
      ],
    );
    assert.match(stderr, /Sending +CLAUDE\.local\.md, docs\/style\.md \(excerpt\), src\/calc\.js/);

    const sent = JSON.stringify(user.model.requests.map(({ body }) => body));
    for (const part of ['Call me Sam', 'This guide was cut', 'src/: calc.js', 'Find where the']) {
      assert.ok(sent.includes(part), part);
    }
    assert.match(sent, /node --test \S*--test-name-pattern=\w+ test\/calc\.test\.js/);
    assert.doesNotMatch(sent, /the failing test|of the failure/);
  });
});
