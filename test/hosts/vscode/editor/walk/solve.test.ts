import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/eventually';
import {
  CART,
  DIAGNOSIS,
  FIXED_SUM,
  INSTRUCTION,
  LESSON,
  MARKUP,
  REPLIES,
  SHOP,
} from '../support/shop';
import { inShop } from './shop-window';

const TASK = `Fix all the failing tests ${MARKUP}`;
const TOTAL = 'Make "total has no rounding error" pass';
const MIXED = [REPLIES.useless, REPLIES.right, REPLIES.breaking, REPLIES.tampering];
const GIVING_UP = 'GIVE UP: I cannot find the fee.';

describe('solving a task', () => {
  const { shop, model, user } = inShop({
    files: {
      ...SHOP,
      'test/shipping.test.js': SHOP['test/shipping.test.js'].replace('fifty', `fifty ${MARKUP}`),
    },
    settings: { 'grpo.model.prices': { scripted: { input: 3, output: 15 } } },
  });

  const lessonFile = () => `.grpo/lessons/${readdirSync(join(shop.root, '.grpo/lessons'))[0]}`;

  /** A whole run of a task that names its one target. */
  async function runs(task: string, { replies, verdict }: { replies: string[]; verdict: string }) {
    shop.write({ '.grpo/config.json': JSON.stringify({ candidates: replies.length }) });
    model.willReply(...replies);
    await user.solves(task);
    await user.press('Continue with 1 target');
    await user.seesHeading(verdict);
    await user.waitsForTheEnd();
  }

  it('asks for targets, shows the work and the winner, and learns a lesson that git can see', async () => {
    model.willReply(...MIXED);
    const release = model.hold();
    await user.runCommand('GRPO: Solve with Lessons');
    await user.answer('Describe the task', TASK);

    await user.button('Continue with 2 targets').waitFor();
    assert.equal(model.prompts.length, 0);
    await user.sidebar.getByText(`shipping is free from fifty ${MARKUP}`).click();
    await user.findsItSound();
    await user.screenshot('targets.png');
    await user.press('Continue with 1 target');

    await user.row('waiting for the model').first().waitFor();
    await eventually(async () => assert.equal(await user.row('waiting').count(), 4));
    const plan = await user.sidebar.getByRole('region', { name: 'Plan' }).innerText();
    assert.match(plan, /Targets\s+test\/cart\.test\.js > total has no rounding error/);
    assert.match(plan, /shipping is free from fifty <img.* \(already failing\)/);
    assert.match(plan, /Sent to scripted[^]*src\/cart\.js/);
    assert.match(plan, /Confined|Unconfined/);
    await user.sees(TASK);
    await user.findsItSound();
    await user.screenshot('candidates.png');

    release();
    await user.seesHeading('Solved');
    assert.match(
      await user.row('winner').innerText(),
      /reward 1\.00\s+1 fixed\s+0 broken\s+\+1 −1\s+\S+ tokens · <?\$0\.\d\d\s+(\d+ min )?\d+ s/,
    );
    await user.row('1 broken').waitFor();
    await user.sees('Its change to test/cart.test.js was withheld');
    await user.sees(`+${FIXED_SUM}`);
    await user.pressInRow('winner', 'Open Diff');
    await user.page.locator('.multiDiffEntry').getByText('cart.js').first().waitFor();
    await user.page
      .locator('.multiDiffEntry')
      .getByText(/toCents\(price\)/)
      .first()
      .waitFor();
    assert.equal(shop.read('src/cart.js'), CART);

    await user.sees(LESSON);
    await user.sees(DIAGNOSIS);
    await user.waitsForTheEnd();
    assert.match(shop.status(), /\.grpo\/lessons\/.*\.md/);
    await user.findsItSound();
    await user.screenshot('solved.png');
  });

  it('lets what was just learned be edited, retired and approved on the spot, and lists its origin', async () => {
    await runs(TOTAL, { replies: [REPLIES.useless, REPLIES.right], verdict: 'Solved' });
    await user.pressInRow(LESSON, 'Edit');
    await user.field('Paths').fill('src/**');
    await user.press('Save');
    await user.pressInRow(LESSON, 'Retire');
    await user.row(LESSON).getByText('retired', { exact: true }).waitFor();
    assert.match(shop.read(lessonFile()), /status: retired[^]*src\/\*\*/);

    await user.pressInRow(LESSON, 'Restore');
    await user.pressInRow(LESSON, 'Approve');
    await user.row(LESSON).getByText('approved', { exact: true }).waitFor();

    await user.turnsTo('Lessons');
    assert.match(
      await user.row(LESSON).innerText(),
      /money[^]*0 uses\s+Learned by scripted on[^]*approved\s+unproven/,
    );

    await user.pressInRow(LESSON, 'Retire');
    await user.press('Retired (1)');
    assert.match(shop.read(lessonFile()), /status: retired/);
    await user.pressInRow(LESSON, 'Restore');
    await user.pressInRow(LESSON, 'Approve');
    await user.row(/approved/).waitFor();
    assert.match(shop.read(lessonFile()), /status: approved/);
  });

  it("opens a loser's test output and transcript", async () => {
    await runs(TOTAL, { replies: [REPLIES.breaking, REPLIES.right], verdict: 'Solved' });
    const editor = user.page.locator('.editor-instance');
    await user.pressInRow('1 broken', 'Open Test Output');
    await user.page.getByRole('tab', { name: /test output/ }).waitFor();
    await editor
      .getByText(/an.empty.cart.costs.nothing/)
      .first()
      .waitFor();
    await user.pressInRow('1 broken', 'Open Transcript');
    await editor.getByText(/────.system.────/).waitFor();
  });

  it('applies the winner, and can undo it after a reload', async () => {
    await runs(TOTAL, { replies: [REPLIES.right], verdict: 'Solved' });
    await user.press('Apply');
    await user.sees('was applied to src/cart.js');
    assert.ok(shop.read('src/cart.js').includes(FIXED_SUM));

    await user.reload();
    await user.seesHeading('Solved');
    await user.press('Undo');
    await user.button('Apply').waitFor();
    assert.equal(shop.read('src/cart.js'), CART);
  });

  it('gives a lesson to the candidates, and stops them at Cancel', async () => {
    // Now and then a candidate is given nothing learned, which would make this test a gamble.
    shop.write({
      '.grpo/config.json': '{ "lessons": { "controlShare": 0 } }',
      '.grpo/lessons/cents.md': `${LESSON} Divide once, at the end.\n`,
    });
    model.willReply(REPLIES.right);
    const release = model.hold();
    await user.solves(TOTAL);
    await user.press('Continue with 1 target');
    await eventually(() => assert.ok(model.open() > 0));
    assert.ok(model.prompts.every(({ text }) => text.includes('Divide once, at the end.')));

    const first = user.sidebar.getByRole('listitem', { name: 'Candidate 1' });
    await first.getByRole('button', { expanded: false }).click();
    await first.getByRole('list', { name: 'Lessons it had' }).getByText('Divide once').waitFor();
    await first.getByRole('list', { name: 'Instruction it had' }).waitFor();

    await user.press('Cancel');
    await user.seesHeading('Cancelled');
    await user.sees('It was cancelled before any candidate was scored.');
    await user.screenshot('cancelled.png');
    await eventually(() => assert.equal(model.open(), 0));
    assert.equal(shop.read('src/cart.js'), CART);
    release();
  });

  it('learns from my fix after a run that failed', async () => {
    const taught =
      'When a fee in shipping.js has a threshold, the threshold itself already qualifies.';
    await runs('Make "shipping is free from fifty" pass', {
      replies: [GIVING_UP],
      verdict: 'Not solved',
    });
    await user.screenshot('unsolved.png');

    model.willTeach(taught);
    shop.write({ 'src/shipping.js': SHOP['src/shipping.js'].replace('> 50', '>= 50') });
    await user.press('Learn from My Fix');
    await user.row(taught).getByRole('button', { name: 'Approve' }).waitFor();
  });

  it('turns to an earlier run, and applies a candidate that did not win', async () => {
    const earlier = `${TOTAL}, as before`;
    await runs(earlier, { replies: [REPLIES.breaking, REPLIES.right], verdict: 'Solved' });
    await runs(TOTAL, { replies: [GIVING_UP], verdict: 'Not solved' });

    await user.press('Earlier runs');
    await user.row(earlier).getByRole('button').click();
    await user.seesHeading('Solved');
    await user.findsItSound();
    await user.pressInRow('1 broken', 'Apply This Candidate');
    const question = user.dialog(/did not solve the task.*breaks 1 test: .*an empty cart/);
    await question.getByRole('button', { name: 'Cancel' }).click();
    assert.equal(shop.read('src/cart.js'), CART);

    await user.pressInRow('1 broken', 'Apply This Candidate');
    await question.getByRole('button', { name: 'Apply Anyway' }).click();
    const name = await user.row('1 broken').getAttribute('aria-label');
    await user.sees(`${name} was applied to src/cart.js`);
    await user.sees(`${name} fixes 1 of 1 target and breaks 1 test`);
    await user.sees(/Candidate \d won, and is not applied/);
    await user.findsItSound();
    await user.screenshot('loser-applied.png');
    assert.match(shop.read('src/cart.js'), /prices\.map\(toCents\)/);

    await user.press('Back to the Latest Run');
    await user.seesHeading('Not solved');
    await user.press('Undo');
    await eventually(() => assert.equal(shop.read('src/cart.js'), CART));
  });

  it('evolves an instruction from the failures so far', async () => {
    const replies = [REPLIES.useless, REPLIES.breaking, REPLIES.tampering, GIVING_UP];
    await runs(TOTAL, { replies, verdict: 'Not solved' });
    await user.turnsTo('Instructions');
    await user.press('Evolve Now');
    await user.seesHeading('Evolution');
    await user.row(INSTRUCTION).getByText('Gate: inconclusive').waitFor();
    await user.findsItSound();
  });

  it('tries again with a file that I have unlocked', async () => {
    await runs(TOTAL, { replies: [REPLIES.tampering], verdict: 'Not solved' });
    await user.button('Unlock').first().click();
    await user.press('Try Again');
    await user.press('Continue with 1 target');
    await user.waitsForTheEnd();
    await user
      .row(/reward/)
      .first()
      .waitFor();
    assert.equal(await user.sidebar.getByText('was withheld').count(), 0);
  });

  it('refuses an empty task', async () => {
    await user.solves('  ');
    await user.sees('The task is empty');
  });

  it('asks before a download, with its size, and takes no for an answer', async () => {
    // With weights on disk only the runtime is missing, so no hub is asked for a size.
    shop.write({ 'weights.gguf': 'GGUF' });
    await user.press('scripted');
    await user.pick('Custom endpoint…');
    await user.answer('base URL', model.baseUrl);
    await user.pick('Another name…');
    await user.answer("model's name", `local:${join(shop.root, 'weights.gguf')}`);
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
