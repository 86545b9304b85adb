import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { closeModels, developer } from '../../support/cli';
import { manifest } from '../../support/projects';
import { startScriptedModel } from '../../support/scripted-model';
import { files, source, test } from './calculator';

const solve = (...flags) => ['solve', 'Make add add.', ...flags];

const CASES = {
  'an empty task': { args: ['solve', ' '], says: /task is empty\. Say what/ },
  'no task': { args: ['solve'], says: /missing required argument/ },
  'an unknown flag': { args: solve('--fast'), says: /unknown option '--fast'/ },
  'too many candidates': { args: solve('--candidates', '99'), says: /cannot be 99.* from 1 to 16/ },
  'a folder that is not there': {
    args: solve('--root', 'nowhere'),
    says: /nowhere is not a folder/,
  },
  'no test command': { files: { [source]: files[source] }, says: /test command[^]*--test-command/ },
  'a suite that cannot start': {
    files: { ...files, 'package.json': manifest({ test: 'no-such-runner' }) },
    says: /no-such-runner/,
    saves: true,
  },
  'a suite with no test': { files: { ...files, [test]: '' }, says: /no test/i, saves: true },
  'a target that does not fail': {
    args: solve('--target', 'doubles'),
    says: /No steadily failing.*adds/,
    saves: true,
  },
  'a file that is not there': { args: solve('--file', 'gone.js'), says: /gone\.js/, saves: true },
  'no model': { env: { GRPO_MODEL: '' }, says: /model[^]*--model/i },
  'a wrong key': { key: 'right', env: { OPENAI_API_KEY: 'wrong' }, says: /key[^]*OPENAI_API_KEY/i },
  'a cost cap with no price': {
    args: solve('--max-cost', '1'),
    says: /price of scripted.*--price/,
  },
  'a budget too small for one call': {
    args: solve('--max-tokens', '50'),
    says: /no room.*Raise/,
    saves: true,
  },
  'a broken config': {
    files: { ...files, '.grpo/config.json': '{\n"candidates": }' },
    says: /config\.json:2/,
  },
  'a config from a later release': {
    files: { ...files, '.grpo/config.json': '{"version": 2}' },
    says: /Update/,
  },
  'apply before any run': { args: ['apply'], says: /no run yet/ },
  'undo before any apply': { args: ['undo'], says: /nothing to undo/i },
  'an unknown lesson': {
    args: ['lessons', 'retire', '../x'],
    says: /No lesson has the id.*lessons list/,
  },
  'an empty lesson': { args: ['lessons', 'add', ''], says: /lesson is empty/ },
  'evolution with no failures': { args: ['instructions', 'evolve'], says: /at least 3 failed/ },
};

describe('bad input at the command line', () => {
  afterEach(closeModels);

  for (const [name, given] of Object.entries(CASES)) {
    it(`${name}: the cause as JSON, exit code 2, and no tokens spent`, async () => {
      const user = await developer(given.files ?? files, {}, { key: given.key });
      const { stdout, exitCode } = await user.start([...(given.args ?? solve()), '--json'], given);

      assert.match(JSON.parse(stdout).message, given.says);
      assert.equal(exitCode, 2);
      assert.equal(user.model.requests.length, 0);
      assert.equal(user.status(), '');
      assert.equal(existsSync(join(user.root, '.grpo/local')), given.saves ?? false);
    });
  }

  it('an unreachable endpoint is named on standard error', async () => {
    const gone = await startScriptedModel(() => '');
    await gone.close();
    const user = await developer(files);
    const { stdout, stderr, exitCode } = await user.grpo(...solve('--base-url', gone.baseUrl));

    assert.ok(stderr.includes(new URL(gone.baseUrl).host), stderr);
    assert.deepEqual([stdout, exitCode], ['', 2]);
  });
});

describe('grpo doctor', () => {
  afterEach(closeModels);

  it('tries the tests and the model, and creates no file', async () => {
    const user = await developer(files, { reflector: ['OK'] });
    const { stdout, exitCode } = await user.grpo('doctor');

    assert.match(stdout, /1 passing and 1 failing[^]*scripted answers/);
    assert.equal(exitCode, 0);
    assert.ok(!existsSync(join(user.root, '.grpo')));
  });

  it('names everything that is wrong at once', async () => {
    const user = await developer({ '.grpo/config.json': '{' }, {}, { key: 'right' });
    const { findings, exitCode } = await user.json('doctor');

    const failed = findings
      .filter(({ status }) => status === 'failed')
      .map(({ subject }) => subject);
    assert.deepEqual([failed, exitCode], [['store', 'tests', 'model'], 1]);
  });
});
