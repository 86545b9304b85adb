import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { git, writeFiles } from '../../../../support/repository';
import { eventually } from '../support/eventually';
import { CART, FIXED_SUM, REPLIES, startShopModel, type ShopModel } from '../support/shop';
import { command, discardEditors, extension, read, root, set, state, typeInto } from './window';

const TASK = 'Fix the rounding in the cart total';
const ENVIRONMENT_KEY = 'key-from-the-environment';

describe('the extension, from inside VS Code', () => {
  let model: ShopModel;
  let other: ShopModel;

  before(async () => {
    model = await startShopModel({ key: ENVIRONMENT_KEY });
    // It would take the same key, so a leak would show as a solved task.
    other = await startShopModel({ key: ENVIRONMENT_KEY });
    // The server has not started yet, and will inherit these.
    process.env.OPENAI_BASE_URL = model.baseUrl;
    process.env.OPENAI_API_KEY = ENVIRONMENT_KEY;
    process.env.GRPO_MODEL = 'scripted';
  });

  after(() => Promise.all([model.close(), other.close()]));

  describe('in a repository that was just opened', () => {
    it('is not even activated', () => assert.equal(extension.isActive, false));

    it('starts no server and creates no file when it is', async () => {
      await extension.activate();
      assert.equal(extension.exports.serverProcessId(), undefined);
      assert.equal(git(root, 'status', '--porcelain', '--ignored'), '');
    });

    it('has every command that it lists', async () => {
      const registered = await vscode.commands.getCommands();
      const listed: { command: string }[] = extension.packageJSON.contributes.commands;
      assert.deepEqual(
        listed.filter(({ command }) => !registered.includes(command)),
        [],
      );
    });

    it('refuses an empty task before it starts anything', async () => {
      await command('solve', '  ');
      assert.equal(extension.exports.serverProcessId(), undefined);
      assert.equal(existsSync(join(root, '.grpo')), false);
    });
  });

  describe('at work', () => {
    before(() => {
      // With one failing test there are no targets to choose, and no one here could click.
      rmSync(join(root, 'test/shipping.test.js'));
      writeFiles(root, { '.grpo/config.json': '{ "candidates": 2, "repairs": 0 }' });
    });

    beforeEach(() => model.willReply(REPLIES.right));

    afterEach(async () => {
      await discardEditors();
      writeFiles(root, { 'src/cart.js': CART });
    });

    async function withSetting(name: string, value: unknown, work: () => PromiseLike<unknown>) {
      await set(name, value);
      try {
        await work();
      } finally {
        await set(name, undefined);
      }
    }

    it("solves with the environment's model, and as many candidates as the config says", async () => {
      await command('solve', TASK);
      assert.equal(state().run?.verdict, 'solved', JSON.stringify(state()));
      assert.equal(state().run?.candidates.length, 2);
      assert.equal(read('src/cart.js'), CART);
    });

    it('lets a setting overrule the config', async () => {
      await withSetting('solve.candidates', 1, () => command('solve', TASK));
      assert.equal(state().run?.candidates.length, 1);
    });

    it('names a setting that is not valid', async () => {
      await withSetting('solve.candidates', 99, () => command('solve', TASK));
      assert.match(JSON.stringify(state().outcome), /grpo\.solve\.candidates is not valid/);
      assert.equal(model.prompts.length, 0);
    });

    it("keeps the environment's key from any other endpoint", async () => {
      await withSetting('model.baseUrl', other.baseUrl, () => command('solve', TASK));
      assert.equal(state().run?.fault, 'key');
      assert.equal(other.requests.length, 0);
    });

    it('lets no workspace choose the endpoint', async () => {
      const settings = { 'grpo.model.baseUrl': other.baseUrl, 'grpo.solve.candidates': 1 };
      const candidates = () => vscode.workspace.getConfiguration('grpo').get('solve.candidates');
      writeFiles(root, { '.vscode/settings.json': JSON.stringify(settings) });
      await eventually(() => assert.equal(candidates(), 1));

      await command('solve', TASK);
      assert.equal(model.prompts.length, 1);
    });

    it('sends unsaved text and the file in focus, and saves neither', async () => {
      const { document } = await typeInto('src/shipping.js', '// typed, not saved\n');
      await command('solve', TASK);
      assert.match(model.prompts[0].text, /typed, not saved/);
      assert.equal(document.isDirty, true);
    });

    it('lets a candidate change a test only for the task that unlocks it', async () => {
      const withheld = () => state().run?.candidates[0].withheld.map(({ path }) => path);
      model.willReply(REPLIES.tampering);
      await command('solve', { task: TASK, unlocked: ['test/cart.test.js'] });
      assert.deepEqual(withheld(), []);
      await command('solve', TASK);
      assert.deepEqual(withheld(), ['test/cart.test.js']);
    });

    it('applies and undoes by command', async () => {
      await command('solve', TASK);
      await command('apply');
      assert.ok(read('src/cart.js').includes(FIXED_SUM));
      await command('undo');
      assert.equal(read('src/cart.js'), CART);
      assert.equal(state().applied, null);
    });

    it('merges what was typed meanwhile, and says that it did', async () => {
      await command('solve', TASK);
      await typeInto('src/cart.js', '// typed meanwhile\n');
      await command('apply');
      assert.ok(read('src/cart.js').includes(FIXED_SUM));
      assert.ok(read('src/cart.js').endsWith('// typed meanwhile\n'));
      assert.deepEqual(state().applied?.merged, ['src/cart.js']);
    });

    it('says when the server dies in a run, and starts another for the next', async () => {
      const release = model.hold();
      const solving = command('solve', TASK);
      await eventually(() => assert.ok(model.open() > 0));
      process.kill(extension.exports.serverProcessId()!, 'SIGKILL');
      await solving;
      release();
      assert.match(
        JSON.stringify(state().outcome),
        /stopped unexpectedly, which ended the solve in/,
      );
      assert.equal(state().job, null);

      await command('apply');
      assert.equal(read('src/cart.js'), CART, "an earlier task's winner was applied");

      await command('solve', TASK);
      assert.equal(state().run?.verdict, 'solved');
    });
  });
});
