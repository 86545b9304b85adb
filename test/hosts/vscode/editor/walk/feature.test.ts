import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { block } from '../../../../support/scripted-model';
import { eventually } from '../support/eventually';
import { SHOP } from '../support/shop';
import { inShop } from './shop-window';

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
test('express adds ten', () => assert.equal(shipping.express(20), 15));
`;
const ADDED = "test('express is never free', () => assert.equal(shipping.express(99), 10));";

const tokensIn = (text: string) =>
  [...text.matchAll(/([\d.]+)(K?) tokens/g)].map(
    ([, amount, K]) => Number(amount) * (K ? 1000 : 1),
  );

describe('adding a feature to a project whose tests all pass', () => {
  const { shop, model, user } = inShop({
    files: {
      'package.json': SHOP['package.json'],
      'src/shipping.js': SHOP['src/shipping.js'],
      [DRAFT_PATH]: OLD_TESTS,
      '.grpo/config.json': '{ "candidates": 2, "repairs": 0 }',
    },
  });

  beforeEach(() => {
    rmSync(join(shop.root, '.grpo/local/drafts.json'), { force: true });
    model.requests.length = 0;
    model.willReply(EXPRESS);
    model.willDraft(`${DRAFT_PATH}\n\`\`\`js\n${DRAFT}\`\`\`\n`);
  });

  const draftTab = () => user.page.getByRole('tab', { name: /shipping\.test\.js \(drafted/ });

  it('offers to draft tests before any tokens are spent, and is unverified when the draft is declined', async () => {
    await user.solves(TASK);
    await user.seesHeading('No failing test for this task');
    assert.equal(model.requests.length, 0);
    await user.findsItSound();
    await user.screenshot('offer.png');

    await user.press('Draft Tests');
    await draftTab().waitFor();
    await user.press('Decline');
    await user.seesHeading('Unverified');
    await user.sees('You declined the drafted tests, so the verdict is unverified');
    await user.sees(/tokens · cost unknown/);
    await draftTab().waitFor({ state: 'detached' });
  });

  it('judges by a draft as edited outside the tree, and applies it with the winner unless that conflicts', async () => {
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

    const mine = 'exports.fee = () => 7;\n';
    shop.write({ 'src/shipping.js': mine });
    await user.press('Apply');
    await user
      .notification('src/shipping.js')
      .getByRole('button', { name: 'Show Changes' })
      .waitFor();
    assert.equal(shop.read('src/shipping.js'), mine);
    assert.doesNotMatch(shop.status(), /test/);

    shop.write({ 'src/shipping.js': SHOP['src/shipping.js'] });
    await user.press('Apply');
    await user.sees('was applied to 2 files');
    assert.equal(shop.read(DRAFT_PATH), DRAFT + ADDED);
  });

  it('lets the tests reach a local service once that is allowed', async function () {
    const plan = user.sidebar.getByRole('region', { name: 'Plan' });
    shop.write({
      [DRAFT_PATH]: DRAFT + ADDED,
      'test/service.test.js': `require('node:test')('the service answers', () => fetch('${model.baseUrl}/models'));\n`,
    });
    await user.solves(TASK);
    await user.press('Continue with 2 targets');
    await user.seesHeading('Solved');
    if ((await plan.innerText()).includes('Unconfined')) this.skip();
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
