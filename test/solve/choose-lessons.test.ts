import assert from 'node:assert/strict';
import { indexLessons } from '../../src/library/lessons/relevance';
import { queryOf } from '../../src/solve/choose-lessons';

describe('the lessons that a failure points to', () => {
  const search = indexLessons([
    { id: 'errors', text: 'When you throw or raise an error, use `ShopError`.' },
    { id: 'money', text: 'When adding up prices, use `total`.' },
  ]);
  const context = { files: [], likelyFunctions: [] };
  const lessonsFor = (failures: string) => [
    ...search(queryOf({ task: 'Sum the prices.', failures, context })).keys(),
  ];

  for (const failure of [
    'Error: Not implemented',
    '    raise NotImplementedError\nE   NotImplementedError',
    'not yet implemented: raise it',
    'AssertionError [ERR_ASSERTION]: 3 == 4',
    'Error: no such row',
  ]) {
    it(`leave out one about errors, for ${JSON.stringify(failure)}`, () => {
      assert.deepEqual(lessonsFor(failure), ['money']);
    });
  }

  it('include one about errors, when the failure is about one', () => {
    assert.ok(lessonsFor('Failed: DID NOT RAISE ShopError').includes('errors'));
  });
});
