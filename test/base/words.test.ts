import assert from 'node:assert/strict';
import { wordsOf } from '../../src/base/text/words';

describe('wordsOf', () => {
  it('gives an identifier and its parts, however it is spelled', () => {
    for (const spelling of ['toCents', 'to_cents', 'TO_CENTS']) {
      assert.deepEqual(wordsOf(spelling), ['tocents', 'cent']);
    }
  });

  it('splits paths and acronyms', () => {
    assert.deepEqual(wordsOf('src/HTTPServer.ts'), ['src', 'httpserver', 'http', 'server', 'ts']);
    assert.deepEqual(wordsOf('listURLs'), ['listurls', 'list', 'url']);
  });

  it('brings the forms of a word together', () => {
    for (const forms of [
      'parse parses parsed parsing',
      'query queries',
      'class classes',
      'map mapped',
    ]) {
      assert.equal(new Set(wordsOf(forms)).size, 1, forms);
    }
  });

  it('drops stop words, and keeps repeats and other scripts', () => {
    assert.deepEqual(wordsOf('The tax of a tax: größer 価格'), ['tax', 'tax', 'größer', '価格']);
  });
});
