import assert from 'node:assert/strict';
import { makeRepository } from '../../../support/repository';
import { eventually } from '../editor/support/eventually';
import { startEditor } from './editor';

const TESTS = `import unittest


class Totals(unittest.TestCase):
    def test_sum(self):
        self.assertEqual(1 + 1, 2)


class Fees(unittest.TestCase):
    def test_sum(self):
        self.assertEqual(1 + 1, 3)
`;

const BROKEN = 'import unittest\nimport missing_module\n';

describe('the lens on a failing test, in Python', () => {
  it('is on the method of the right class, and at the top of a file that cannot load', async () => {
    const { root } = makeRepository({ 'test_shop.py': TESTS, 'test_broken.py': BROKEN });
    const editor = await startEditor(root);
    const lines = async (path: string, text: string) =>
      (await editor.lenses(path, text)).map(({ range }) => range.start.line + 1);

    try {
      editor.answers.allowTests = () => true;
      // With no endpoint and no model, the check ends after the tests.
      await editor.call('doctor', null, {
        tests: { command: 'python3 -m unittest' },
        model: { baseUrl: 'none' },
      });
      await eventually(async () => assert.deepEqual(await lines('test_shop.py', TESTS), [10]));
      assert.deepEqual(await lines('test_broken.py', BROKEN), [1]);
    } finally {
      await editor.close();
    }
  });
});
