import assert from 'node:assert/strict';
import { makeRepository } from '../../../../support/repository';
import { block } from '../../../../support/scripted-model';
import { eventually } from '../support/eventually';
import { LESSON, SHOP, startShopModel, type ShopModel } from '../support/shop';
import { inWindow } from './user';

const TASK = 'Add express(amount) to shipping: the usual fee plus ten';
const FEE = SHOP['src/shipping.js'].trim();
const EXPRESS = block(
  'src/shipping.js',
  FEE,
  `${FEE}\nexports.express = (amount) => exports.fee(amount) + 10;`,
);

const DRAFT_PATH = 'test/shipping.test.js';
const OLD_TESTS = SHOP[DRAFT_PATH].replace('fee(50)', 'fee(51)');
const DRAFT = `${OLD_TESTS}
const shipping = require('../src/shipping');
test('express adds ten', () => assert.equal(shipping.express(20), 15));
`;
const ADDED = "test('express is never free', () => assert.equal(shipping.express(99), 10));";

const tokensIn = (text: string) =>
  [...text.matchAll(/([\d.]+)(K?) tokens/g)].map(
    ([, amount, K]) => Number(amount) * (K ? 1000 : 1),
  );

const proposal = (text: string) => `---\nstatus: trial\nsupersedes: [cents]\n---\n${text}\n`;

describe('adding a feature to a project whose tests all pass', () => {
  const shop = makeRepository({
    'package.json': SHOP['package.json'],
    'src/shipping.js': SHOP['src/shipping.js'],
    [DRAFT_PATH]: OLD_TESTS,
    '.grpo/config.json': '{ "candidates": 2, "repairs": 0 }',
  });
  let model: ShopModel;

  const user = inWindow(async () => {
    model = await startShopModel();
    model.willReply(EXPRESS);
    model.willDraft(`${DRAFT_PATH}\n\`\`\`js\n${DRAFT}\`\`\`\n`);
    const settings = { 'grpo.model.baseUrl': model.baseUrl, 'grpo.model.name': 'scripted' };
    return { open: shop.root, settings };
  });
  after(() => model.close());

  const draftTab = () => user.page.getByRole('tab', { name: /shipping\.test\.js \(drafted/ });

  it('offers to draft tests before any tokens are spent', async () => {
    await user.openSidebar();
    await user.solves(TASK);
    await user.seesHeading('No failing test for this task');
    assert.equal(model.requests.length, 0);
    await user.findsItSound();
    await user.screenshot('offer.png');
  });

  it('is unverified when the draft is declined', async () => {
    await user.press('Draft Tests');
    await draftTab().waitFor();
    await user.press('Decline');
    await user.seesHeading('Unverified');
    await user.sees('You declined the drafted tests, so the verdict is unverified');
    await user.sees(/tokens · cost unknown/);
    await draftTab().waitFor({ state: 'detached' });
  });

  it('shows how the draft fails, and lets it be edited outside the tree', async () => {
    await user.solves(TASK);
    await user.press('Draft Tests');
    await user.sees(/shipping\.express is not a function/);
    await user.page
      .locator('.editor-instance')
      .getByText(/express.adds.ten/)
      .click();
    await user.page.keyboard.press('ControlOrMeta+End');
    await user.page.keyboard.insertText(ADDED);
    await user.page.locator('.tab.dirty').waitFor();
    await user.findsItSound();
    await user.screenshot('draft.png');
    assert.doesNotMatch(shop.status(), /test/);
  });

  it("counts the draft's tokens with the candidates', and judges by it as edited", async () => {
    const release = model.hold();
    await user.press('Approve and Solve');
    await eventually(async () => {
      const [total, ...each] = tokensIn(await user.sidebar.getByRole('tabpanel').innerText());
      assert.equal(each.length, 2);
      assert.ok(total > each[0] + each[1] + 200, `${total} in all, for ${each}`);
    });
    release();
    await user.seesHeading('Solved');
    await user.sees('The tests that you approved are applied with the winner');
    assert.match(await user.row('winner').innerText(), /2 fixed/);
    await user.waitsForTheEnd();
    await user.screenshot('draft-solved.png');
    assert.doesNotMatch(shop.status(), /test/);
  });

  it('applies nothing over a conflicting edit', async () => {
    const mine = 'exports.fee = () => 7;\n';
    shop.write({ 'src/shipping.js': mine });
    await user.press('Apply');
    await user
      .notification('src/shipping.js')
      .getByRole('button', { name: 'Show Changes' })
      .waitFor();
    assert.equal(shop.read('src/shipping.js'), mine);
    assert.doesNotMatch(shop.status(), /test/);
  });

  it('applies the tests with the winner', async () => {
    shop.write({ 'src/shipping.js': SHOP['src/shipping.js'] });
    await user.press('Apply');
    await user.sees('was applied to 2 files');
    assert.equal(shop.read(DRAFT_PATH), DRAFT + ADDED);
  });

  it('flags a stale lesson, and lets proposals be retired and approved', async () => {
    shop.write({
      '.grpo/lessons/cents.md': `${LESSON}\n`,
      '.grpo/lessons/old.md': '---\npaths: [legacy/**]\n---\nLeave the old importer alone.\n',
      '.grpo/lessons/worse.md': proposal('When summing, hope.'),
      '.grpo/lessons/better.md': proposal('When summing, use whole cents.'),
    });
    await user.turnsTo('Lessons');
    await user.row('old importer').getByText('stale', { exact: true }).waitFor();
    await user.row('whole cents').getByText(LESSON).waitFor();
    await user.screenshot('proposals.png');

    await user.pressInRow('hope', 'Retire');
    await user.button('Retired (1)').waitFor();
    await user.pressInRow('whole cents', 'Approve');
    await user.button('Retired (2)').waitFor();
    assert.match(shop.read('.grpo/lessons/better.md'), /status: approved/);
  });

  it('pins one instruction and retires another', async () => {
    await user.turnsTo('Instructions');
    await user.pressInRow('Follow the code nearby', 'Pin');
    await user.row('Follow the code nearby').getByText('pinned', { exact: true }).waitFor();
    await user.pressInRow('Trace the failing test', 'Retire');
    await user.press('Retired (1)');
    await user.row(/Trace the failing test[^]*retired/).waitFor();
    await user.screenshot('pinned.png');
  });

  it('lets the tests reach a local service once that is allowed', async function () {
    const plan = user.sidebar.getByRole('region', { name: 'Plan' });
    await user.turnsTo('Solve');
    if ((await plan.innerText()).includes('Unconfined')) this.skip();

    shop.write({
      'src/shipping.js': SHOP['src/shipping.js'],
      'test/service.test.js': `require('node:test')('the service answers', () => fetch('${model.baseUrl}/models'));\n`,
    });
    await user.solves(TASK);
    await user.press('Continue with 2 targets');
    await user.seesHeading('Solved');
    await user.press('Allow Network');
    await user.dialog('reach the network').getByRole('button', { name: 'Allow' }).click();
    await eventually(() => assert.match(user.log(), /may reach the network/));

    await user.solves(TASK);
    await user.press('Continue with 2 targets');
    await plan.getByText('2 targets, 2 passing tests').waitFor();
    await user.waitsForTheEnd();
    assert.equal(await user.button('Allow Network').count(), 0);
    await user.screenshot('network.png');
  });
});
