/** A logger whose three methods should trim their message. Its tests look at one of them at most. */
import { manifest } from '../../support/projects';
import { block } from '../../support/scripted-model';
import { operations } from './calculator';

export const [SOURCE, TESTS] = ['src/log.js', 'test/log.test.js'];
export const TASK = 'Trim the message in every method.';

export const LESSON = 'When one method of src/log.js changes, give the others the same change.';
export const ADDS_LESSON = operations({ op: 'add', text: LESSON });

const method = (name, message = 'message') =>
  `exports.${name} = (message) => '${name}: ' + ${message};`;
const testOf = (name) =>
  `test('${name} trims', () => assert.equal(log.${name}(' a '), '${name}: a'));`;
const OLD_TEST = "test('info has a prefix', () => assert.equal(log.info('a'), 'info: a'));";

export function logger({ failing = false } = {}) {
  const tests = [
    "const assert = require('node:assert/strict');",
    "const { test } = require('node:test');",
    "const log = require('../src/log.js');",
    '',
    OLD_TEST,
    ...(failing ? [testOf('info')] : []),
  ];
  return {
    'package.json': manifest({ test: 'node --test' }),
    'CHANGELOG.md': '# Changes\n',
    [SOURCE]: `${['info', 'warn', 'error'].map((name) => method(name)).join('\n\n')}\n`,
    [TESTS]: `${tests.join('\n')}\n`,
  };
}

export const trims = (...names) =>
  names.map((name) => block(SOURCE, method(name), method(name, 'message.trim()'))).join('');
export const addsLines = (...lines) => block(TESTS, OLD_TEST, [OLD_TEST, ...lines].join('\n'));
export const addsTests = (...names) => addsLines(...names.map(testOf));
export const CHANGELOG = block('CHANGELOG.md', '# Changes', '# Changes\n\n- Messages are trimmed.');
export const ALL = trims('info', 'warn', 'error');
