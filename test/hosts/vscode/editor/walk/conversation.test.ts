import assert from 'node:assert/strict';
import { block } from '../../../../support/scripted-model';
import { FIXED_SUM, MARKUP, REPLIES } from '../support/shop';
import { inShop } from './shop-window';

const LABEL = "  return '$' + amount.toFixed(2);";
const IN_DOLLARS = block('src/cart.js', LABEL, `${LABEL}\n  // Dollars only.`);
const OLD_TEST = "test('an empty cart costs nothing', () => assert.equal(cart.total([]), 0));";
const NEW_TEST = "test('three prices', () => assert.equal(cart.total([0.7, 0.1, 0.1]), 0.9));";

describe('a conversation about a result', () => {
  const { user, shop, model } = inShop();

  async function replies(text: string, button: string) {
    await user.sidebar.getByRole('textbox', { name: 'Reply' }).fill(text);
    await user.press(button);
  }

  it('shows why the winner won, compares it with another, and takes a follow-up', async () => {
    const rounded = REPLIES.right.replace(
      FIXED_SUM,
      '  return Math.min(prices.reduce((sum, price) => sum + price, 0), 0.3);',
    );
    const tested = REPLIES.right + block('test/cart.test.js', OLD_TEST, `${OLD_TEST}\n${NEW_TEST}`);
    model.willReply(`It sums in cents. I left the label alone. ${MARKUP}\n\n${tested}`, rounded);
    await user.solves('Fix the rounding in the total');
    await user.sees(`I left the label alone. ${MARKUP}`);
    await user.sees(/Against candidate \d: it fails candidate \d's .*three prices/);
    await user.sees(/Candidate \d wrote and passes what candidate \d fails/);
    await user.waitsForTheEnd();
    await user.findsItSound();
    await user.screenshot('why-it-won.png');

    await user.press('Compare with the Winner');
    await user.page.locator('.multiDiffEditor').getByText('min').first().waitFor();
    await user.screenshot('compared.png');

    await user.press('Apply');
    await user.button('Take It Back').waitFor();
    model.willReply(IN_DOLLARS);
    await replies('Also say that labels are in dollars', 'Follow Up');
    await user.sees('no test of yours proves the follow-up');
    await user.waitsForTheEnd();
    assert.match(model.prompts[0].text, /Fix the rounding[^]*sums in cents[^]*in dollars/);
    await user.screenshot('follow-up.png');

    await user.press('Apply');
    await user.button('Take It Back').waitFor();
    assert.match(shop.read('src/cart.js'), /toCents\(price\)[^]*Dollars only/);
    assert.ok(shop.read('test/cart.test.js').includes(NEW_TEST));
  });

  it('shows a question, and goes on with the answer', async () => {
    model.willReply(`QUESTION: Round each price, or only the total? ${MARKUP}`);
    await user.solves('Fix the rounding in the total');
    await user.seesHeading('A question for you');
    await user.sees(`or only the total? ${MARKUP}`);
    await user.waitsForTheEnd();
    assert.equal(await user.sidebar.getByRole('heading', { name: 'Not solved' }).count(), 0);
    await user.findsItSound();
    await user.screenshot('question.png');

    model.willReply(REPLIES.right);
    await replies('Each price', 'Answer');
    await user.seesHeading('Solved');
    assert.match(model.prompts[0].text, /Round each price, or[^]*now says:\nEach price/);
  });
});
