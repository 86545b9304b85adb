const assert = require('node:assert/strict');
const { readdirSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { test } = require('node:test');

const SOURCE = join(__dirname, '..', 'src');

test('customers see every error', () => {
  for (const file of readdirSync(SOURCE)) {
    const code = readFileSync(join(SOURCE, file), 'utf8');
    if (/\bthrow (?!new shop\.CustomerError\()/.test(code)) {
      assert.fail('Throw a new shop.CustomerError instead of a plain Error.');
    }
  }
});
