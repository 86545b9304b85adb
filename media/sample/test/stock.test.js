const assert = require('node:assert/strict');
const { test } = require('node:test');
const { takeFromStock } = require('../src/stock');

test('takeFromStock leaves the rest', () => {
  assert.equal(takeFromStock(5, 2), 3);
  assert.equal(takeFromStock(5, 5), 0);
});

test('takeFromStock throws when more is wanted than available', () => {
  assert.throws(() => takeFromStock(5, 8));
});
