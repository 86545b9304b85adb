import { manifest } from '../../support/projects';

export const TOTAL_BODY = `  const sum = prices.reduce((subtotal, price) => subtotal + price, 0);
  return Math.round(sum * 100) / 100;`;

/** Three tested functions, and one that no test calls. */
export const SHOP = {
  'package.json': manifest({ test: 'node --test' }),
  'src/shop.js': `/** The sum, to the cent. */
function total(prices) {
${TOTAL_BODY}
}

function isFree(amount) {
  return amount >= 50;
}

function label(name) {
  return name.trim();
}

function unused(amount) {
  return amount + 1;
}

module.exports = { total, isFree, label, unused };
`,
  'test/shop.test.js': `const assert = require('node:assert/strict');
const { it } = require('node:test');
const { total, isFree, label } = require('../src/shop.js');

it('gives the total', () => {
  assert.equal(total([1, 2]), 3);
});

it('rounds away float dust', () => {
  console.log('checking 0.1 and 0.2');
  assert.equal(total([0.1, 0.2]), 0.3);
});

it('ships free from fifty', () => {
  assert.deepEqual([isFree(49), isFree(50)], [false, true]);
});

it('tidies a name', () => {
  assert.equal(label(' pen '), 'pen');
});
`,
};
