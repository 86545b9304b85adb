import assert from 'node:assert/strict';
import { join } from 'node:path';
import { makeRepository, temporaryFolder, writeFiles } from '../../../../support/repository';
import { eventually } from '../support/eventually';
import { LESSON, SHOP, startShopModel, type ShopModel } from '../support/shop';
import { inWindow, TABS } from './user';

const TASK = 'Make "total has no rounding error" pass';

function inTwoFolders({
  key,
  settingsFor,
}: {
  key?: string;
  settingsFor: (model: ShopModel) => object;
}) {
  const parent = temporaryFolder('workspace');
  const shop = makeRepository(SHOP, join(parent, 'shop'));
  const notes = makeRepository({ 'notes.txt': 'No tests here.\n' }, join(parent, 'notes'));
  const model = {} as ShopModel;

  const user = inWindow(async () => {
    Object.assign(model, await startShopModel({ key }));
    const folders = [{ path: shop.root }, { path: notes.root }];
    writeFiles(parent, { 'both.code-workspace': JSON.stringify({ folders }) });
    return { open: join(parent, 'both.code-workspace'), settings: { ...settingsFor(model) } };
  });
  after(() => model.close());
  return { shop, notes, model, user };
}

describe('getting started, with nothing set up', () => {
  const { model, user } = inTwoFolders({
    key: 'right-key',
    settingsFor: () => ({ 'workbench.colorTheme': 'Default Light Modern' }),
  });

  it('leads from a first task to a folder, a model and its key, and logs no key', async () => {
    await user.runCommand('GRPO: Solve with Lessons');
    await user.pick('shop');
    await user.answer('Describe the task for shop', TASK);
    await user.seesHeading('Could not run');
    assert.doesNotMatch(await user.sidebar.getByRole('alert').innerText(), /--\w/);
    await user.findsItSound();
    await user.screenshot('no-model.png');
    await user.press('Choose Model');

    await user.pick("The editor's models");
    await user
      .notification('offers no models')
      .getByRole('button', { name: 'Choose Model' })
      .click();

    await user.page.getByText('Built-in model').waitFor();
    await user.screenshot('choose-model.png');
    await user.pick('Custom endpoint…');
    await user.answer('base URL', model.baseUrl);
    await user.answer('Key for', 'right-key');
    await user.pick('scripted');
    await user.button('scripted').waitFor();
    assert.equal(model.requests.length, 1);

    await user.runCommand('GRPO: Set Key');
    await user.answer('Key for', 'wrong-key');
    await user.press('Try Again');
    await user.press('Set Key');
    await user.answer('Key for', 'right-key');
    assert.equal(model.requests.length, 1);

    await user.runCommand('GRPO: Check Setup');
    await user.seesHeading('Ready to solve');
    await user.findsItSound();
    await user.screenshot('setup.png');
    assert.match(user.log(), /The model is now scripted/);
    assert.doesNotMatch(user.log(), /right-key|wrong-key/);
  });
});

describe('with two folders open', () => {
  const { shop, notes, model, user } = inTwoFolders({
    settingsFor: ({ baseUrl }) => ({
      'grpo.model.baseUrl': baseUrl,
      'grpo.model.name': 'scripted',
    }),
  });

  async function turnsToFolder(name: string) {
    await user.runCommand('GRPO: Choose Folder');
    await user.pick(name);
    await user.openSidebar();
    await user.button(name).waitFor();
  }

  beforeEach(() => {
    for (const folder of [shop, notes]) folder.git('clean', '--quiet', '-dfx');
  });

  it('says what to do first, and creates no file', async () => {
    await turnsToFolder('shop');
    const advice = [
      'Describe a change',
      'No lessons yet',
      'None has been tried',
      'Nothing to show',
    ];
    for (const [index, tab] of TABS.entries()) {
      await user.turnsTo(tab);
      await user.sees(advice[index]);
      await user.findsItSound();
    }
    assert.equal(shop.git('status', '--porcelain', '--ignored'), '');
  });

  it("turns to the active editor's folder, asks for its test command, and says when a verdict rests on an exit code", async () => {
    await turnsToFolder('shop');
    await user.openFile('notes.txt');
    await user.page.getByText(/No.tests.here/).waitFor();
    await user.runCommand('GRPO: Solve with Lessons');
    await user.answer('Describe the task for notes', 'Tidy the notes');
    await user.press('Set Test Command');
    await user.answer('Test Command for notes', 'node check.js');
    await eventually(() => assert.match(notes.read('.vscode/settings.json'), /node check\.js/));

    notes.write({ 'check.js': "process.exit(require('fs').existsSync('tidy.txt') ? 0 : 1);\n" });
    model.willReply('tidy.txt\n<<<<<<< SEARCH\n=======\nTidy.\n>>>>>>> REPLACE\n');
    await user.press('Try Again');
    await user.seesHeading('Solved, by exit code only');
    await user.sees('+Tidy.');
    await user.screenshot('exit-code.png');
    await user.waitsForTheEnd();
  });

  it('keeps a library, and a half-typed lesson, for each folder', async () => {
    await turnsToFolder('notes');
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
    await user.press('Cancel');
  });
});
