import assert from 'node:assert/strict';
import { configSchema, DEFAULT_CONFIG } from '../../src/library/config';
import { CONFIG_FORMAT } from '../../src/library/config-file';

const read = (text: string) => CONFIG_FORMAT.parse(Buffer.from(text));

describe('config.json', () => {
  it('reads what people type like the clean form', () => {
    const typed = `\uFEFF{ // ours\r\n "//": "a note", "Candidates": "3", "repairs": null,
      "TESTS": { "runner": "Jest", "timeout_seconds": 5, "network": "True", "environment": "A, B",
        "packages": { "Web": { "Command": "make a, b" } }, }, }`;
    const tests = { runner: 'jest', timeoutSeconds: 5, network: true, environment: ['A', 'B'] };
    const packages = { Web: { command: 'make a, b' } };
    const clean = configSchema.parse({ candidates: 3, tests: { ...tests, packages } });
    assert.deepEqual(read(typed), { value: clean, flaws: [] });
  });

  it('takes an empty file for the defaults', () => {
    assert.deepEqual(read('// nothing yet\n').value, DEFAULT_CONFIG);
  });

  const ignored = {
    '"candidats": 2': /Did you mean "candidates"/,
    '"tests": {"timeout": 2}': /Did you mean "tests.timeoutSeconds"/,
    '"testCommand": "make"': /"command" inside "tests"/,
    '"__proto__": {"repairs": 9}': /not a setting/,
    '"baseUrl": "private-value"': /never chooses an endpoint/,
    '"lessons": {"api_key": "private-value"}': /never chooses an endpoint/,
    '"agent": {"command": "private-value"}': /never chooses an endpoint/,
  };
  for (const [setting, message] of Object.entries(ignored)) {
    it(`ignores ${setting} with a warning`, () => {
      const { value, flaws } = read(`{\n${setting}\n}`);
      assert.deepEqual(value, DEFAULT_CONFIG);
      assert.deepEqual(
        flaws.map(({ line, severity }) => [line, severity]),
        [[2, 'warning']],
      );
      assert.match(flaws[0].message, message);
      assert.doesNotMatch(flaws[0].message, /private-value/);
    });
  }

  const refused: [string, RegExp][] = [
    ['{"repairs": 1\n"candidates": 2}', /comma expected/],
    ['{"tests": {\n"parallel": 99}}', /"tests.parallel" is not valid/],
    ['{"candidates": "many",\n"version": 2}', /version 2.*Update GRPO Lessons/],
    ['{\n<<<<<<< HEAD\n}', /merge conflict/],
    ['\n[]', /one object/],
  ];
  for (const [text, message] of refused) {
    it(`refuses with the line: ${message.source}`, () => {
      const { value, flaws } = read(text);
      assert.equal(value, undefined);
      assert.equal(flaws[0].line, 2);
      assert.match(flaws[0].message, message);
    });
  }
});
