import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { writeFiles } from '../../../../support/repository';
import { eventually } from '../support/eventually';
import { FIXED_SUM, LESSON, REPLIES, SUM } from '../support/shop';
import { nameOf, registerProvider, SILENCE, WINDOW } from './provider';
import { command, discardEditors, extension, root, set, state } from './window';

const TASK = 'Fix the rounding in the cart total';
const SETTINGS = [
  'model.name',
  'model.reflector',
  'model.requestTimeoutSeconds',
  'solve.candidates',
  'solve.first',
];

describe("the editor's own models", () => {
  let provider: ReturnType<typeof registerProvider>;

  before(async () => {
    await extension.activate();
    provider = registerProvider();
    for (const path of ['test/shipping.test.js', '.vscode/settings.json'])
      rmSync(join(root, path), { force: true });
    writeFiles(root, { '.grpo/config.json': '{ "candidates": 3, "repairs": 0 }' });
    const workspaceValue = () =>
      vscode.workspace.getConfiguration('grpo').inspect('solve.candidates')?.workspaceValue;
    await eventually(() => assert.equal(workspaceValue(), undefined));
  });

  beforeEach(async () => {
    provider.requests.length = 0;
    provider.script = ({ say }) => say(REPLIES.right);
    await set('model.name', nameOf('solver'));
  });

  afterEach(async () => {
    await discardEditors();
    for (const name of SETTINGS) await set(name, undefined);
  });

  after(() => provider.dispose());

  it('are listed by Choose Model, which makes a test call', async () => {
    await set('model.name', undefined);
    const choosing = command('chooseModel');
    // They are the first source, so taking the first row twice picks one.
    await eventually(async () => {
      await vscode.commands.executeCommand('workbench.action.acceptSelectedQuickOpenItem');
      assert.equal(provider.requests.length, 1);
    });
    await choosing;
    const chosen = vscode.workspace.getConfiguration('grpo').get('model.name');
    assert.equal(chosen, nameOf(provider.requests[0].model));
  });

  it('solve and reflect, with no system role, no reasoning, and estimated usage', async () => {
    await set('model.reflector', nameOf('reflector'));
    provider.script = ({ model, say }) => {
      if (model === 'reflector') return say(`LESSON: ${LESSON}`);
      say(`<think>\n${REPLIES.breaking}</think>\n`);
      say(provider.requests.length === 1 ? REPLIES.right : REPLIES.useless);
    };
    await command('solve', TASK);

    const run = state().run!;
    assert.equal(run?.verdict, 'solved', JSON.stringify(state()));
    assert.ok(provider.requests.some(({ model }) => model === 'reflector'));
    assert.deepEqual([run.usage.estimated, run.usage.cost], [true, null]);
    const [{ roles, text }] = provider.requests;
    assert.match(text, /^You are changing a software repository/);
    assert.deepEqual([...new Set(roles)], [vscode.LanguageModelChatMessageRole.User]);
  });

  it('call tools, and hear each result', async () => {
    await set('solve.candidates', 1);
    provider.script = ({ results, say, call }) => {
      if (results.fix) return say('It added prices as floats.');
      call('try', 'bash', { command: 'echo $((6 * 7))' });
      call('fix', 'edit', { path: 'src/cart.js', old_text: SUM, new_text: FIXED_SUM });
    };
    await command('solve', TASK);

    assert.equal(state().run?.verdict, 'solved', JSON.stringify(state()));
    const [first, second] = provider.requests;
    assert.deepEqual(first.tools, ['bash', 'read', 'search', 'edit', 'write', 'run_tests']);
    assert.equal(second.results.try, '42');
  });

  it('tell their window', async () => {
    await command('checkSetup');
    assert.match(JSON.stringify(state().outcome), new RegExp(WINDOW.toLocaleString('en-US')));
  });

  it('show tokens as they stream, and stop at Cancel', async () => {
    provider.script = ({ say }) => (say('word '.repeat(200)), SILENCE);
    const solving = command('solve', TASK);
    await eventually(() => assert.ok(state().job!.candidates[0].usage.outputTokens > 100));
    await command('cancel');
    await solving;
    assert.equal(state().run?.status, 'cancelled');
  });

  it('are asked again after a silence, and the half reply is dropped', async () => {
    await set('solve.candidates', 1);
    await set('model.requestTimeoutSeconds', 2);
    provider.script = ({ say }) =>
      provider.requests.length === 1 ? (say(REPLIES.breaking), SILENCE) : say(REPLIES.right);
    await command('solve', TASK);
    assert.equal(state().run?.verdict, 'solved');
    assert.match(state().run!.notices.join(), /stayed silent/);
  });

  for (const [cause, error, message] of [
    ['consent is refused', vscode.LanguageModelError.NoPermissions(), /was not allowed to use/],
    [
      'the quota is gone',
      vscode.LanguageModelError.Blocked('Limit reached.'),
      /quota.*Limit reached/,
    ],
  ] as const) {
    it(`say so when ${cause}, and are not asked again`, async () => {
      await set('solve.candidates', 1);
      provider.script = () => Promise.reject(error);
      await command('solve', TASK);
      assert.equal(state().run?.verdict, 'error');
      assert.match(state().run!.message, message);
      assert.equal(provider.requests.length, 1);
    });
  }

  it('are named when the chosen one is not among them', async () => {
    await set('model.name', nameOf('withdrawn'));
    await command('solve', TASK);
    assert.equal(state().run?.fault, 'no-model');
    assert.ok(state().run?.message.includes(nameOf('solver')));
  });

  it('make two candidates for an easy task when the number is auto', async () => {
    await set('solve.candidates', 'auto');
    await command('solve', TASK);
    assert.equal(state().run?.candidates.length, 2);
  });

  it('are stopped at the first winner when that is set', async () => {
    await set('solve.first', true);
    provider.script = ({ say }) => (provider.requests.length === 1 ? say(REPLIES.right) : SILENCE);
    await command('solve', TASK);
    const states = state().run?.candidates.map(({ state }) => state);
    assert.deepEqual(states?.sort(), ['done', 'stopped', 'stopped']);
  });
});
