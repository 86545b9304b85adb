const assert = require('node:assert/strict');
const { test } = require('node:test');
const { applyDiscount } = require('../src/prices');

test('applyDiscount takes a percentage off', () => {
  assert.equal(applyDiscount(2000, 25), 1500);
  assert.equal(applyDiscount(2000, 100), 0);
});

test('applyDiscount rounds to the nearest cent', () => {
  assert.equal(applyDiscount(999, 10), 899);
  assert.equal(applyDiscount(995, 15), 846);
});

test('applyDiscount throws above 100 percent', () => {
  assert.throws(() => applyDiscount(2000, 120));
});
