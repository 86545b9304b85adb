import assert from 'node:assert/strict';
import { join } from 'node:path';
import { makeRepository, temporaryFolder, writeFiles } from '../../../../support/repository';
import { eventually } from '../support/eventually';
import { LESSON, SHOP, startShopModel, type ShopModel } from '../support/shop';
import { inWindow, TABS } from './user';

const TASK = 'Make "total has no rounding error" pass';

describe('getting started, with nothing set up and two folders open', () => {
  const parent = temporaryFolder('workspace');
  const shop = makeRepository(SHOP, join(parent, 'shop'));
  const notes = makeRepository({ 'notes.txt': 'No tests here.\n' }, join(parent, 'notes'));
  let model: ShopModel;

  const user = inWindow(async () => {
    model = await startShopModel({ key: 'right-key' });
    const folders = [{ path: shop.root }, { path: notes.root }];
    writeFiles(parent, { 'both.code-workspace': JSON.stringify({ folders }) });
    return {
      open: join(parent, 'both.code-workspace'),
      settings: { 'workbench.colorTheme': 'Default Light Modern' },
    };
  });
  after(() => model.close());

  it('asks which folder, and offers to choose a model', async () => {
    await user.runCommand('GRPO: Solve with Lessons');
    await user.pick('shop');
    await user.answer('Describe the task for shop', TASK);
    await user.seesHeading('Could not run');
    assert.doesNotMatch(await user.sidebar.getByRole('alert').innerText(), /--\w/);
    await user.findsItSound();
    await user.screenshot('no-model.png');
    await user.press('Choose Model');
  });

  it('says when the editor has no models of its own', async () => {
    await user.pick("The editor's models");
    await user
      .notification('offers no models')
      .getByRole('button', { name: 'Choose Model' })
      .click();
  });

  it("asks for a custom endpoint's key, lists its models, and tries one", async () => {
    await user.page.getByText('Built-in model').waitFor();
    await user.screenshot('choose-model.png');
    await user.pick('Custom endpoint…');
    await user.answer('base URL', model.baseUrl);
    await user.answer('Key for', 'right-key');
    await user.pick('scripted');
    await user.button('scripted').waitFor();
    assert.equal(model.requests.length, 1);
  });

  it('offers to set the key when it is refused', async () => {
    await user.runCommand('GRPO: Set Key');
    await user.answer('Key for', 'wrong-key');
    await user.press('Try Again');
    await user.press('Set Key');
    await user.answer('Key for', 'right-key');
    assert.equal(model.requests.length, 1);
  });

  it('finds the setup ready, and has logged no key', async () => {
    await user.runCommand('GRPO: Check Setup');
    await user.seesHeading('Ready to solve');
    await user.findsItSound();
    await user.screenshot('setup.png');
    assert.match(user.log(), /The model is now scripted/);
    assert.doesNotMatch(user.log(), /right-key|wrong-key/);
  });

  it('refuses an empty task', async () => {
    await user.solves('  ');
    await user.sees('The task is empty');
  });

  it("turns to the active editor's folder, and asks for its test command", async () => {
    await user.openFile('notes.txt');
    await user.page.getByText(/No.tests.here/).waitFor();
    await user.runCommand('GRPO: Solve with Lessons');
    await user.answer('Describe the task for notes', 'Tidy the notes');
    await user.press('Set Test Command');
    await user.answer('Test Command for notes', 'node check.js');
    await eventually(() => assert.match(notes.read('.vscode/settings.json'), /node check\.js/));
  });

  it('says when a verdict rests on an exit code', async () => {
    notes.write({ 'check.js': "process.exit(require('fs').existsSync('tidy.txt') ? 0 : 1);\n" });
    model.willReply('tidy.txt\n<<<<<<< SEARCH\n=======\nTidy.\n>>>>>>> REPLACE\n');
    await user.press('Try Again');
    await user.seesHeading('Solved, by exit code only');
    await user.sees('+Tidy.');
    await user.screenshot('exit-code.png');
  });

  it('keeps a library, and a half-typed lesson, for each folder', async () => {
    shop.write({ '.grpo/lessons/cents.md': `${LESSON}\n` });
    await user.turnsTo('Lessons');
    await user.press('Add Lesson');
    await user.field('Lesson').fill('Keep the notes');
    await user.press('notes');
    await user.pick('shop');
    await user.row(LESSON).waitFor();
    assert.equal(await user.field('Lesson').count(), 0);

    await user.press('shop');
    await user.pick('notes');
    assert.equal(await user.field('Lesson').inputValue(), 'Keep the notes');
    assert.equal(await user.row(LESSON).count(), 0);
    await user.turnsTo('Solve');
  });

  it('asks before a download, with its size, and takes no for an answer', async () => {
    // With weights on disk only the runtime is missing, so no hub is asked for a size.
    writeFiles(parent, { 'weights.gguf': 'GGUF' });
    await user.waitsForTheEnd();
    await user.press('scripted');
    await user.pick('Custom endpoint…');
    await user.answer('base URL', model.baseUrl);
    await user.pick('Another name…');
    await user.answer("model's name", `local:${join(parent, 'weights.gguf')}`);
    await user
      .dialog(/Download the runtime.*\(\d+ MB\)/)
      .getByRole('button', { name: 'Cancel' })
      .click();
    await user
      .notification(/did not answer a test call.*cannot run without downloading/)
      .getByRole('button', { name: 'Use It Anyway' })
      .click();
    await user.sees(/^local:/);
  });
});

describe('in a workspace that is not trusted', () => {
  const shop = makeRepository({
    ...SHOP,
    '.grpo/lessons/cents.md': `---\npaths: [legacy/**]\n---\n${LESSON}\n`,
  });
  // The banner arrives late, and moves the window from under the pointer.
  const settings = { 'security.workspace.trust.banner': 'never' };
  const user = inWindow(() => ({ open: shop.root, trusted: false, settings }));

  it('shows the lessons, with no way to change them', async () => {
    await user.openSidebar();
    await user.turnsTo('Lessons');
    await user.row(LESSON).waitFor();
    await user.button('Manage Trust').waitFor();
    // Finding that it is stale would run git in this folder.
    await user.row(LESSON).getByText('unproven').waitFor();
    await user.screenshot('untrusted.png');

    const changing = /^(Add|Edit|Delete|Retire|Pin|Evolve|Practice|Measure|Solve)/;
    for (const tab of TABS) {
      await user.turnsTo(tab);
      await user.findsItSound();
      assert.equal(await user.sidebar.getByRole('button', { name: changing }).count(), 0);
    }
  });

  it('runs nothing, and says why', async () => {
    for (const command of [
      'Solve with Lessons',
      'Measure Lessons',
      'Check Setup',
      'Apply the Winner',
    ]) {
      await user.runCommand(`GRPO: ${command}`);
      await user
        .notification('not trusted')
        .getByRole('button', { name: 'Manage Trust' })
        .waitFor();
      await user.runCommand('Notifications: Clear All Notifications');
      await user.notification('not trusted').waitFor({ state: 'detached' });
    }
    assert.equal(shop.git('status', '--porcelain', '--ignored'), '');
  });

  it('asks for a folder once that one is closed', async () => {
    await user.reload('Workspaces: Close Workspace');
    await user.runCommand('GRPO: Solve with Lessons');
    await user
      .notification('No folder is open')
      .getByRole('button', { name: 'Open Folder' })
      .waitFor();
    await user.openSidebar();
    await user.button('Open Folder').waitFor();
  });
});
