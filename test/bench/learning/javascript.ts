import type { Conventions } from './synthetic';

const inspection = (jobs) => `const assert = require('node:assert');
const { readFileSync } = require('node:fs');
const { test } = require('node:test');

const DUTIES = ${JSON.stringify(jobs.map(({ path, rule }) => ({ path, ...rule })))};

test('house rules', () => {
  for (const { path, mark, message } of DUTIES) {
    const code = readFileSync(path, 'utf8');
    if (!code.includes('Not implemented') && !new RegExp(mark).test(code)) assert.fail(message);
  }
});
`;

const checks = (jobs) => `const assert = require('node:assert');
const { test } = require('node:test');
${jobs.map(check).join('')}`;

const check = ({ name, check }) => `
test('test_${name}_works', () => {
  const { ${name} } = require('../src/${name}');
  assert.ok(${check});
});
`;

/** A repository whose own names are all in one module. */
export function inJavascript(
  module: string,
  source: string,
  rules: Conventions['rules'],
): Conventions {
  return {
    rules,
    splits: { train: 3, validation: 1 },
    testCommand: 'node --test',
    stub: "  throw new Error('Not implemented');",
    indent: (line) => `  ${line}`,
    pathOf: (name) => `src/${name}.js`,
    filesOf: ({ name, signature, purpose, body }) => ({
      [`src/${name}.js`]: `const ${module} = require('./${module}');\n\n/** ${purpose} */\nfunction ${signature} {\n${body}\n}\n\nmodule.exports = { ${name} };\n`,
    }),
    common: (jobs) => ({
      'package.json': '{ "private": true }\n',
      [`src/${module}.js`]: source,
      'test/house.test.js': inspection(jobs),
      'test/work.test.js': checks(jobs),
    }),
  };
}
