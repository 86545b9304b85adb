import assert from 'node:assert/strict';
import { guess } from '../../src/local-model/server/sample';

describe('guess', () => {
  it('goes on from the longest earlier occurrence, and not from the latest', () => {
    assert.deepEqual(guess([1, 2, 3, 4, 5, 6, 7, 0, 2, 3, 4, 8, 1, 2, 3, 4]), [5, 6, 7]);
  });

  it('guesses nothing from a match of two tokens', () => {
    assert.deepEqual(guess([1, 2, 3, 4, 9, 1, 2]), []);
  });
});
