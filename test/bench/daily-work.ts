/**
 * Twenty small solves in a synthetic shop with two house rules, through the CLI and whichever model
 * is set, to watch the learning engine at work. The folder lets it resume.
 *
 *   daily-work FOLDER
 */
import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { CLI } from '../support/cli';
import { makeRepository, writeFiles } from '../support/repository';

const rejects = (name, parameters, body, what, call) => ({
  name,
  code: `function ${name}(${parameters}) {\n  return ${body};\n}`,
  task: `${name} must reject ${what}.`,
  check: `assert.throws(() => ${name}(${call}));`,
});

const misses = (name, list, key, field) => ({
  name,
  code: `function ${name}(${list}, ${key}) {\n  const found = ${list}.find((one) => one.${key} === ${key});\n  return found.${field};\n}`,
  task: `${name} crashes when nothing is found. It must return an empty result instead.`,
  check: `assert.ok(!${name}([], 7));`,
});

const repairs = (name, parameters, body, what, checks) => ({
  name,
  code: `function ${name}(${parameters}) {\n  return ${body};\n}`,
  task: `${name} must return ${what}.`,
  check: checks.map(([call, value]) => `assert.equal(${name}(${call}), ${value});`).join('\n  '),
});

const TASKS = [
  rejects('refund', 'paid, amount', 'paid - amount', 'an amount above what was paid', '10, 20'),
  misses('priceOf', 'products', 'sku', 'price'),
  repairs('withTax', 'cents, rate', 'cents * rate', 'the price with its tax added', [
    ['100, 0.5', 150],
    ['40, 0.25', 50],
  ]),
  rejects('splitBill', 'cents, people', 'cents / people', 'zero people', '10, 0'),
  misses('emailOf', 'customers', 'id', 'email'),
  rejects('addPoints', 'points, extra', 'points + extra', 'a negative extra', '5, -1'),
  repairs('lastItem', 'items', 'items[items.length]', 'the last item', [
    ['[4, 6]', 6],
    ['[9]', 9],
  ]),
  misses('statusOf', 'orders', 'number', 'status'),
  rejects('shipping', 'grams', 'grams * 2', 'more than 500 grams', '900'),
  repairs('isFree', 'cents', 'cents > 50', 'true from 50 cents on', [
    ['50', true],
    ['49', false],
  ]),
  misses('rateOf', 'taxes', 'country', 'rate'),
  rejects('label', 'name', 'name.toUpperCase()', 'an empty name', "''"),
  repairs('cheapest', 'prices', 'Math.max(...prices)', 'the lowest price', [
    ['[3, 8]', 3],
    ['[7, 2]', 2],
  ]),
  misses('shelfOf', 'boxes', 'code', 'shelf'),
  rejects('stars', 'rating', "'*'.repeat(rating)", 'a rating above 5', '6'),
  repairs('boxesFor', 'items, size', 'Math.floor(items / size)', 'enough boxes for all items', [
    ['5, 2', 3],
    ['7, 3', 3],
  ]),
  misses('valueOf', 'coupons', 'code', 'value'),
  rejects(
    'reserve',
    'seats, wanted',
    'seats - wanted',
    'wanting more seats than there are',
    '2, 3',
  ),
  misses('phoneOf', 'suppliers', 'name', 'phone'),
  rejects('tip', 'cents, percent', '(cents * percent) / 100', 'a negative percent', '100, -5'),
];

const EMPTY_RESULTS = `const assert = require('node:assert');
const fs = require('node:fs');
require('node:test')('empty results are all alike', () => {
  const code = fs.readdirSync('src').map((file) => fs.readFileSync('src/' + file, 'utf8')).join();
  if (/(return|:|\\|\\||\\?\\?) (null|undefined|''|"")/.test(code)) {
    assert.fail('Return shop.MISSING instead of null, undefined or an empty string.');
  }
});
`;

const root = process.argv[2];
if (!existsSync(root)) {
  cpSync('media/sample/test/house-rules.test.js', join(root, 'test/house-rules.test.js'));
  const shop =
    'class CustomerError extends Error {}\nconst MISSING = false;\nmodule.exports = { CustomerError, MISSING };\n';
  const manifest = '{ "scripts": { "test": "node --test" } }\n';
  makeRepository(
    { 'package.json': manifest, 'src/shop.js': shop, 'test/empty-results.test.js': EMPTY_RESULTS },
    root,
  );
}

async function grpo(...args) {
  const options = { cwd: root, reject: false, stderr: 'inherit' } as const;
  return JSON.parse((await execa(process.execPath, [CLI, ...args, '--json'], options)).stdout);
}

// Each task's files are there for its own solve only, so that no earlier fix shows the rule.
for (let index = (await grpo('runs')).length; index < TASKS.length; index++) {
  const { name, code, task, check } = TASKS[index];
  const files = {
    [`src/${name}.js`]: `const shop = require('./shop');\n\n${code}\n\nmodule.exports = { ${name} };\n`,
    [`test/${name}.test.js`]: `const assert = require('node:assert');\nconst { ${name} } = require('../src/${name}');\n\nrequire('node:test')('${name}', () => {\n  ${check}\n});\n`,
  };
  writeFiles(root, files);
  await grpo('solve', task, '--repairs', '1', '--seed', `${index}`);
  for (const path of Object.keys(files)) rmSync(join(root, path));
}

for (const { task, verdict, candidates, learned } of (await grpo('runs')).toReversed()) {
  const inRepair = candidates
    .flatMap(({ episodes }) => episodes)
    .filter(({ attempt }) => attempt > 1);
  const atOnce = candidates.filter(({ firstReward }) => firstReward === 1).length;
  console.log(`${verdict}, ${atOnce} at once, ${inRepair.length} episodes in repair: ${task}`);
  for (const { op, text } of learned) console.log(`  ${op}: ${text}`);
}
for (const { text, utility, trials } of await grpo('lessons', 'list')) {
  console.log(`${utility.toFixed(2)} in ${trials} groups: ${text}`);
}
for (const { text, gate } of await grpo('instructions', 'list')) {
  if (gate) console.log(`Gate: ${gate.result} after ${gate.pairs} pairs: ${text}`);
}
