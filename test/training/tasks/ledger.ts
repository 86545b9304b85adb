/** A small project with a past: three commits that make replay tasks, and three that do not. */
import { developer, type Cast } from '../../support/cli';

const HEAD = `const { test } = require('node:test');
const assert = require('node:assert');
const ledger = require('../src/ledger.js');
`;

const testOf = (title, check) => `test('${title}', () => assert.equal(${check}));\n`;
const OLD_TEST = testOf('sums entries', 'ledger.total([1, 2]), 3');

/** Oldest first. `answer` and `hidden` are texts that stand only in its change, and only in its test. */
export const FAIR = [
  {
    name: 'fee',
    message: 'Charge no fee on a refund\n\nSigned-off-by: test <test@example.invalid>',
    before: 'amount / 100',
    answer: 'Math.max(0, amount / 100)',
    hidden: 'refunds are free',
    check: 'ledger.fee(-700), 0',
  },
  {
    name: 'label',
    message: 'Drop the spaces around a label',
    before: 'String(amount)',
    answer: 'String(amount).trim()',
    hidden: 'labels come bare',
    check: "ledger.label(' rent '), 'rent'",
  },
  {
    name: 'cents',
    message: 'Round cents to a whole number',
    before: 'amount * 100',
    answer: 'Math.round(amount * 100)',
    hidden: 'cents are whole',
    check: 'ledger.cents(0.29), 29',
  },
];

export const taskIn = (text: string) =>
  FAIR.find(({ message }) => text.includes(message.split('\n')[0]));

export async function historian(cast: Cast = {}, files = {}) {
  let source = [
    'exports.total = (entries) => entries.reduce((sum, one) => sum + one, 0);\n',
    ...FAIR.map(({ name, before }) => `exports.${name} = (amount) => ${before};\n`),
  ].join('');
  let tests = HEAD + OLD_TEST;
  const user = await developer(
    {
      'package.json': JSON.stringify({ name: 'ledger', scripts: { test: 'node --test' } }),
      '.gitignore': 'node_modules\ndist\n',
      'src/ledger.js': source,
      'test/ledger.test.js': tests,
      ...files,
    },
    cast,
  );

  function commit(message, change) {
    source = change.source(source);
    tests = change.tests(tests);
    user.write({ 'src/ledger.js': source, 'test/ledger.test.js': tests });
    user.commit(message);
  }
  const adding = (line) => (text) => text + line;
  const fair = ({ message, before, answer, hidden, check }) =>
    commit(message, {
      source: (text) => text.replace(before, answer),
      tests: adding(testOf(hidden, check)),
    });

  fair(FAIR[0]);
  commit('Tell when an account is in debt', {
    source: adding('exports.isOverdrawn = (sum) => sum < 0;\n'),
    tests: adding(testOf('knows debt', 'ledger.isOverdrawn(-1), true')),
  });
  fair(FAIR[1]);
  commit('Explain what the total is', {
    source: adding('// The total may be negative.\n'),
    tests: adding(testOf('sums nothing', 'ledger.total([]), 0')),
  });
  const usingAbacus = testOf('counts beads', "require('abacus').beads, 3");
  commit('Count the total with beads', {
    source: adding('// Beads.\n'),
    tests: adding(usingAbacus),
  });
  commit('Do without the abacus', {
    source: String,
    tests: (text) => text.replace(usingAbacus, ''),
  });
  fair(FAIR[2]);

  // Today's code is also built and installed.
  user.write({ 'dist/ledger.js': source, 'node_modules/ledger/index.js': source });
  return user;
}
