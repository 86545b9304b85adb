import assert from 'node:assert/strict';
import { join } from 'node:path';
import { makeRepository, temporaryFolder, writeFiles } from '../../../../support/repository';
import { eventually, WAIT_MS } from '../support/eventually';
import { measuredLesson } from '../support/measured-lesson';
import { REPLIES, SHOP, startShopModel, type ShopModel } from '../support/shop';
import { inWindow } from './user';

const NEW_LESSON =
  'Fees in shipping.js are free from a threshold that is inclusive; compare with >=.';
const MARKUP = '<b>Free</b> $(zap) [shipping](command:workbench.action.quit) starts at fifty.';

function inUntrustedFolders() {
  const parent = temporaryFolder('workspace');
  const temporary = temporaryFolder('temporary');
  const shop = makeRepository(
    {
      ...SHOP,
      ...measuredLesson({ model: '![scripted](command:quit)' }),
      '.grpo/config.json': '{\n  "candidates": 2,\n  "repairs": 0\n}\n',
    },
    join(parent, 'shop'),
  );
  const depot = makeRepository(
    {
      'src/crates.js': '// Crates.\n',
      '.grpo/lessons/free.md': `---\npaths: [src]\n---\n${MARKUP}\n`,
    },
    join(parent, 'depot'),
  );
  const model = {} as ShopModel;

  const user = inWindow(async () => {
    Object.assign(model, await startShopModel());
    const folders = [{ path: shop.root }, { path: depot.root }];
    writeFiles(parent, { 'both.code-workspace': JSON.stringify({ folders }) });
    return {
      open: join(parent, 'both.code-workspace'),
      trusted: false,
      settings: {
        'grpo.tests.confirm': true,
        'git.enabled': true,
        'workbench.editor.useModal': 'off',
      },
      env: { TMPDIR: temporary },
    };
  });
  after(() => model.close());

  const lens = (title: string) => user.page.locator('.codelens-decoration').getByText(title);
  return { shop, depot, model, user, lens };
}

describe('reading files in two folders that are not trusted yet', () => {
  const { depot, user, lens } = inUntrustedFolders();

  it("shows a lesson's evidence on a hover, with no trust and no command", async () => {
    await user.openFile('cents.md');
    const hover = user.page.locator('.monaco-hover').filter({ hasText: '12 trials' });
    await eventually(async () => {
      await user.page.mouse.move(0, 0);
      await user.page
        .locator('.view-line')
        .getByText(/When.summing/)
        .hover();
      await hover.waitFor({ timeout: 3000 });
    });
    await hover.getByText('with ![scripted](command:quit).').waitFor();
    assert.equal(await hover.locator('.hover-contents :is(a, img)').count(), 0);
    await user.screenshot('hover.png');
  });

  it("lists a file's lessons from its own folder, as plain text, and follows the disk", async () => {
    await user.openFile('crates.js');
    await lens('1 lesson applies').waitFor();
    depot.write({ '.grpo/lessons/pulled.md': '---\npaths: src/crates.js\n---\nStack by size.' });
    await lens('2 lessons apply').click();
    await user.page.locator('.quick-input-widget').getByText('$(zap) [shipping]').waitFor();
    await user.screenshot('lesson-lens.png');
    await user.pick('Stack by size.');
    await user.page.locator('.tab.active').getByText('pulled.md').waitFor();

    // The depot's lesson for all of src/ does not count in the shop.
    await user.openFile('cart.js');
    await lens('1 lesson applies').waitFor();
  });
});

describe('the first five minutes', () => {
  const { shop, model, user, lens } = inUntrustedFolders();

  const status = (text: string) => user.page.locator('.statusbar-item').getByText(text);
  const answer = (dialog: RegExp, name: string) =>
    user.dialog(dialog).getByRole('button', { name, exact: true }).click();

  const step = (id: string) => user.page.locator(`.getting-started-step[data-step-id$="#${id}"]`);
  const isDone = (id: string) => step(id).locator('.codicon.complete');
  async function pressInStep(id: string, name: string) {
    await eventually(async () => {
      await user.runCommand('GRPO: Get Started');
      await step(id).waitFor({ timeout: 5000 });
    });
    await step(id).locator('.step-title').click();
    assert.equal(await isDone(id).count(), 0, `${id} was ticked before it was done`);
    await step(id).locator('.monaco-button').getByText(name).click();
  }

  async function trustsAndChoosesAModel() {
    await user.runCommand('Workspaces: Manage Workspace Trust');
    await user.page
      .getByRole('button', { name: /^Trust/ })
      .first()
      .click();
    await user.page.getByText('You trust this workspace').waitFor();

    await pressInStep('model', 'Choose Model');
    await user.pick('Custom endpoint…');
    await user.answer('base URL', model.baseUrl);
    await user.pick('scripted');
    await isDone('model').waitFor();
  }

  async function refusesThenConfirmsTheTests() {
    await user.runCommand('GRPO: Choose Folder');
    await user.pick('shop');
    await pressInStep('tests', 'Confirm Test Command');
    await answer(/Allow the test command of shop/, 'Cancel');

    await pressInStep('tests', 'Confirm Test Command');
    await user.dialog(/\$ npm test\s*→ node --test/).waitFor();
    await user.screenshot('consent.png');
    await answer(/Allow the test command of shop/, 'Allow');
    await isDone('tests').waitFor();
    await user.screenshot('walkthrough.png');
  }

  async function solvesFromASelection() {
    model.willReply(REPLIES.right, REPLIES.useless);
    model.willTeach(NEW_LESSON);
    const release = model.hold();

    await user.openFile('cart.js');
    await lens('1 lesson applies').waitFor();
    const line = user.page.locator('.view-line').getByText(/prices\.reduce/);
    await line.click({ clickCount: 3 });
    await line.click({ button: 'right' });
    await user.page.getByRole('menuitem', { name: 'Solve with Lessons' }).hover();
    await user.page.keyboard.press('Enter');
    await user.answer('Describe the task for shop', 'Fix the rounding error here');

    await status('GRPO: Choose the targets').waitFor();
    await user.runCommand('View: Show Explorer');
    await status('GRPO: Choose the targets').click();
    await user.press('Continue with 1 target');
    await status('GRPO: Trying candidates… 0/2').waitFor();
    await user.screenshot('status-bar.png');
    release();
    await user.seesHeading('Solved');
    await status('GRPO:').waitFor({ state: 'hidden' });
    assert.match(model.prompts[0].text, /error here \(src\/cart\.js:4\)/);
  }

  async function isAskedAgainForAChangedScript() {
    shop.write({ 'package.json': '{ "scripts": { "test": "node --test --no-warnings" } }' });
    await user.openFile('shipping.test.js');
    await lens('Solve with Lessons').waitFor();
    await user.screenshot('test-lens.png');

    const before = model.requests.length;
    await lens('Solve with Lessons').click();
    await user.sees('shop is tested has changed');
    await user.sees('--no-warnings');
    await user.screenshot('consent-changed.png');
    await user.press('Decline');
    await user.sees('The test command was not allowed');
    assert.equal(model.requests.length, before);
  }

  async function commitsTheLessonsAlone() {
    await pressInStep('commit', 'Stage Lessons for Commit');
    await isDone('solve').waitFor();
    await user.page.getByText(/Share.what.GRPO.Lessons.learned/).waitFor();
    assert.match(shop.status(), /^A {2}\.grpo\/lessons\/fees-/m);
    assert.match(shop.status(), /^ M package\.json/m);
    assert.equal(await isDone('commit').count(), 0);

    shop.git('commit', '--message', 'Share lessons');
    await isDone('commit').waitFor();
  }

  async function opensTheSample() {
    const opening = user.page.context().waitForEvent('page');
    await pressInStep('sample', 'Open the Sample Project');
    const window = await opening;
    await isDone('sample').waitFor();
    await window
      .locator('.notification-list-item')
      .filter({ hasText: 'applyDiscount must reject' })
      .getByRole('button', { name: 'Solve with Lessons' })
      .waitFor({ timeout: WAIT_MS });
    await window.close();
  }

  it('follows the walkthrough, which ticks each step only once it is done', async () => {
    await trustsAndChoosesAModel();
    await refusesThenConfirmsTheTests();
    await solvesFromASelection();
    await isAskedAgainForAChangedScript();
    await commitsTheLessonsAlone();
    await opensTheSample();
  });
});
