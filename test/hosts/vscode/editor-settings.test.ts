import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { DEFAULT_ENDPOINT } from '../../../src/hosts/vscode/protocol/origin';
import { parseSettings } from '../../../src/hosts/vscode/server/settings';
import { EDIT_FORMATS } from '../../../src/models/chat';
import { OPENAI } from '../../../src/models/presets';

const read = (path: string) => readFileSync(path, 'utf8');

describe("the extension's settings", () => {
  const groups = JSON.parse(read('package.json')).contributes.configuration;
  const settings = Object.assign({}, ...groups.map(({ properties }) => properties));
  const names = Object.keys(settings);

  it('let a workspace choose no endpoint, agent, network, confinement or budget', () => {
    const open = names.filter((name) => !['machine', 'application'].includes(settings[name].scope));
    assert.deepEqual(open, [
      'grpo.tests.command',
      'grpo.tests.timeoutSeconds',
      'grpo.solve.candidates',
      'grpo.solve.repairs',
      'grpo.editor.lessonLens',
    ]);
  });

  it("name the engine's own endpoint and edit formats", () => {
    assert.equal(DEFAULT_ENDPOINT, OPENAI.baseUrl);
    assert.deepEqual(settings['grpo.model.editFormat'].enum, ['', ...EDIT_FORMATS]);
  });

  for (const [section, name] of [
    ['model', 'requestTimeoutSeconds'],
    ['tests', 'timeoutSeconds'],
    ['agent', 'timeoutSeconds'],
  ]) {
    it(`refuse ${section}.${name} where it would overflow its timer`, () => {
      assert.throws(() => parseSettings({ [section]: { [name]: 9_999_999 } }), /is not valid/);
    });
  }

  it('are all in the manual', () => {
    const manual = read('docs/reference.md');
    const missing = names.filter((name) => !manual.includes(`\`${name.replace('grpo.', '')}\``));
    assert.deepEqual(missing, []);
  });
});
