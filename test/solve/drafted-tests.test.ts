import assert from 'node:assert/strict';
import { asPatch, lackingIn, wrongReason } from '../../src/solve/runs/drafted-tests';
import { memorySnapshot } from '../support/memory-snapshot';

const path = 'tests/test_cart.py';
const before = 'def test_empty():\n    assert total([]) == 0\n';
const text = `${before}\n\ndef test_tax():\n    assert tax(100) == 20\n    assert tax(0) == 0\n`;
const DRAFT = [{ path, text, before }];

describe('tests that were drafted into an old file', () => {
  const lacking = (now: string) => lackingIn(memorySnapshot({ [path]: now }), DRAFT);

  it('are left to the user once applied, though reworded since', async () => {
    assert.deepEqual(await lacking(text.replace('20', '19')), { files: [], conflicts: [] });
  });

  it('conflict with an edit of the lines that they follow', async () => {
    assert.deepEqual(await lacking(before.replace('0', 'None')), { files: [], conflicts: [path] });
  });

  it('may make a test of that file fail, and no other', () => {
    const result = (file: string, status: 'passed' | 'failed') =>
      ({ id: file, name: 'test', kind: 'test', unit: file, file, status }) as const;
    const other = 'tests/test_stock.py';
    const baseline = [result(path, 'passed'), result(other, 'passed')];
    const reasonWhen = (...results) =>
      wrongReason({ end: 'complete', results } as never, {
        draft: asPatch(DRAFT),
        baseline,
        task: '',
      });

    assert.equal(reasonWhen(result(path, 'failed'), result(other, 'passed')), undefined);
    assert.match(reasonWhen(result(path, 'failed'), result(other, 'failed')), /breaks.*test_stock/);
  });
});
