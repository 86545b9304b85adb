import assert from 'node:assert/strict';
import { join } from 'node:path';
import { makeRepository, temporaryFolder, writeFiles } from '../../../../support/repository';
import { SHOP, startShopModel, type ShopModel } from '../support/shop';
import { inWindow } from './user';

/** Stands in for the editor's agent, which needs a login. It calls tools through the same API. */
const AGENT = {
  'extensions/test.agent-1.0.0/package.json': JSON.stringify({
    name: 'agent',
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.101.0' },
    extensionKind: ['workspace'],
    main: 'main.js',
    capabilities: { untrustedWorkspaces: { supported: true } },
    contributes: { commands: [{ command: 'agent.solve', title: 'Agent: Solve' }] },
  }),
  'extensions/test.agent-1.0.0/main.js': `const { commands, lm, window } = require('vscode');
exports.activate = () => commands.registerCommand('agent.solve', async () => {
  const offered = () => lm.tools.filter(({ name }) => name.endsWith('_solve_with_lessons'));
  while (offered().length < 2) {
    await commands.executeCommand('workbench.mcp.startServer', '*');
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
  const folderOf = ({ description }) => description.split(' ').at(-1);
  for (const { name } of offered().sort((a, b) => folderOf(a).localeCompare(folderOf(b)))) {
    const { content } = await lm.invokeTool(name, { input: { task: 'Fix the rounding in the total' } });
    const { verdict, workspace } = JSON.parse(content[0].value);
    const item = window.createStatusBarItem();
    item.text = require('path').basename(workspace) + ': ' + verdict;
    item.show();
  }
});`,
};

describe("the editor's agent, with two folders open", () => {
  const parent = temporaryFolder('workspace');
  const folders = ['north', 'south'].map((name) => ({
    path: makeRepository(SHOP, join(parent, name)).root,
  }));
  let model: ShopModel;

  const user = inWindow(async () => {
    model = await startShopModel({ key: 'stored-key' });
    writeFiles(parent, { 'both.code-workspace': JSON.stringify({ folders }) });
    return {
      open: join(parent, 'both.code-workspace'),
      furnish: ({ root }) => writeFiles(root, AGENT),
      settings: {
        'chat.disableAIFeatures': false,
        'grpo.model.baseUrl': model.baseUrl,
        'grpo.model.name': 'scripted',
        'grpo.solve.candidates': 1,
      },
    };
  });
  after(() => model.close());

  it('has a server for each, with the stored key, and must ask before tests are run', async () => {
    await user.runCommand('GRPO: Set Key');
    await user.answer('Key for', 'stored-key');
    await user.runCommand('Agent: Solve');

    for (const [asked, name] of ['north', 'south'].entries()) {
      const question = user.dialog(new RegExp(`Run Solve with Lessons.*${name}`));
      await question.waitFor();
      assert.equal(model.prompts.length, asked);
      await question.getByRole('button', { name: 'Yes' }).click();
      await user.page.getByText(`${name}: solved`, { exact: true }).waitFor();
    }
  });
});
