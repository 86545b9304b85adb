import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as vscode from 'vscode';
import { git, writeFiles } from '../../../../support/repository';
import { eventually } from '../support/eventually';
import { CART, FIXED_SUM, LESSON, startShopModel, type ShopModel } from '../support/shop';
import { discardEditors, extension, read, root, set } from './window';

const task = 'Fix the rounding in the cart total';
const KEY = 'key-for-the-mcp-server';

const allowAgents = (allowed: boolean) =>
  vscode.workspace
    .getConfiguration('chat')
    .update('disableAIFeatures', !allowed, vscode.ConfigurationTarget.Global);

const toolNamed = (name: string) => vscode.lm.tools.find((tool) => tool.name.endsWith(`_${name}`));

function runningServers() {
  const lines = `${execFileSync('ps', ['-A', '-ww', '-o', 'args='])}`.split('\n');
  return lines.filter((line) => line.includes(`cli.js mcp --root ${root}`));
}

/** As the editor's agent would call it. Under test, the editor takes the user's consent as given. */
async function invoke(name: string, input: object) {
  const options = { input, toolInvocationToken: undefined };
  const { content } = await vscode.lm.invokeTool(toolNamed(name)!.name, options);
  return content.map((part) => (part as vscode.LanguageModelTextPart).value).join('');
}

describe('the MCP server, called by VS Code', () => {
  const environment = { ...process.env };
  let model: ShopModel;
  let other: ShopModel;

  before(async () => {
    await discardEditors();
    git(root, 'reset', '--hard', git(root, 'rev-list', '--max-parents=0', 'HEAD').trim());
    git(root, 'clean', '-fdx');

    // Both take the same key, so a leak would show as a solved task.
    [model, other] = await Promise.all([1, 2].map(() => startShopModel({ key: KEY })));
    Object.assign(process.env, { OPENAI_BASE_URL: model.baseUrl, OPENAI_API_KEY: KEY });
    await set('model.baseUrl', undefined);
    await set('model.name', 'scripted');
    await set('model.reflector', 'editor:out/of-reach');
    await set('solve.candidates', 1);
    await allowAgents(true);
    await extension.activate();
  });

  after(async () => {
    for (const name of ['model.baseUrl', 'model.name', 'model.reflector', 'solve.candidates'])
      await set(name, undefined);
    await allowAgents(false);
    for (const name of ['OPENAI_BASE_URL', 'OPENAI_API_KEY']) {
      if (name in environment) process.env[name] = environment[name];
      else delete process.env[name];
    }
    await Promise.all([model.close(), other.close()]);
  });

  it('runs only once the editor starts it, and gives lessons', async () => {
    assert.deepEqual(runningServers(), []);
    await eventually(async () => {
      await vscode.commands.executeCommand('workbench.mcp.startServer', '*');
      assert.ok(toolNamed('get_lessons'));
    });
    assert.equal(runningServers().length, 1);
    assert.doesNotMatch(runningServers()[0], new RegExp(KEY));

    writeFiles(root, { '.grpo/lessons/cents.md': LESSON });
    const { lessons, workspace } = JSON.parse(await invoke('get_lessons', { task }));
    assert.deepEqual([lessons.map(({ text }) => text), workspace], [[LESSON], root]);
  });

  it("solves with the user's model and key, verifies, and takes a lesson", async () => {
    const run = JSON.parse(await invoke('solve_with_lessons', { task }));
    assert.deepEqual([run.verdict, run.rewards, read('src/cart.js')], ['solved', [1], CART]);

    writeFiles(root, { 'src/cart.js': CART.replace(/.*reduce.*/, FIXED_SUM) });
    assert.equal(JSON.parse(await invoke('verify_change', { task })).verdict, 'solved');

    const text = 'When showing an amount, call `label` so that it has two decimals.';
    assert.match(read(JSON.parse(await invoke('propose_lesson', { text })).file), /status: trial/);
  });

  it("restarts for another endpoint, which does not get the environment's key", async () => {
    await set('model.baseUrl', other.baseUrl);
    await eventually(() => assert.deepEqual(runningServers(), []));
    assert.match(await invoke('solve_with_lessons', { task }), /key/i);
    assert.match(runningServers()[0], new RegExp(`--base-url=${other.baseUrl}`));
    assert.deepEqual(other.requests, []);
  });
});
