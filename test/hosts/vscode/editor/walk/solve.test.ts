import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepository } from '../../../../support/repository';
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
  startShopModel,
  type ShopModel,
} from '../support/shop';
import { inWindow, TABS } from './user';

const TASK = `Fix all the failing tests ${MARKUP}`;

describe('solving a task, from the first command to the next solve', () => {
  const shop = makeRepository({
    ...SHOP,
    'test/shipping.test.js': SHOP['test/shipping.test.js'].replace('fifty', `fifty ${MARKUP}`),
  });
  let model: ShopModel;
  let release: () => void;

  const user = inWindow(async () => {
    model = await startShopModel();
    const settings = {
      'grpo.model.baseUrl': model.baseUrl,
      'grpo.model.name': 'scripted',
      'grpo.model.prices': { scripted: { input: 3, output: 15 } },
    };
    return { open: shop.root, settings };
  });
  after(() => model.close());

  const lessonFile = () => `.grpo/lessons/${readdirSync(join(shop.root, '.grpo/lessons'))[0]}`;

  it('says what to do first, and creates no file', async () => {
    await user.openSidebar();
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

  it('asks for the task, then for its targets, before any tokens are spent', async () => {
    model.willReply(REPLIES.useless, REPLIES.right, REPLIES.breaking, REPLIES.tampering);
    release = model.hold();
    await user.runCommand('GRPO: Solve with Lessons');
    await user.answer('Describe the task', TASK);

    await user.button('Continue with 2 targets').waitFor();
    assert.equal(model.prompts.length, 0);
    await user.sidebar.getByText(`shipping is free from fifty ${MARKUP}`).click();
    await user.findsItSound();
    await user.screenshot('targets.png');
    await user.press('Continue with 1 target');
  });

  it('shows the plan, and four candidates at work', async () => {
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
  });

  it('gives the verdict and shows the winner, with the code untouched', async () => {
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
  });

  it('learns a lesson that git can see', async () => {
    await user.sees(LESSON);
    await user.sees(DIAGNOSIS);
    await user.waitsForTheEnd();
    assert.match(shop.status(), /\.grpo\/lessons\/.*\.md/);
    await user.findsItSound();
    await user.screenshot('solved.png');
  });

  it('lets what was just learned be edited, retired and approved on the spot', async () => {
    await user.pressInRow(LESSON, 'Edit');
    await user.field('Paths').fill('src/**');
    await user.press('Save');
    await user.pressInRow(LESSON, 'Retire');
    await user.row(LESSON).getByText('retired', { exact: true }).waitFor();
    assert.match(shop.read(lessonFile()), /status: retired[^]*src\/\*\*/);

    await user.pressInRow(LESSON, 'Restore');
    await user.pressInRow(LESSON, 'Approve');
    await user.row(LESSON).getByText('approved', { exact: true }).waitFor();
  });

  it("opens a loser's test output and transcript", async () => {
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
    await user.press('Apply');
    await user.sees('was applied to src/cart.js');
    assert.ok(shop.read('src/cart.js').includes(FIXED_SUM));

    await user.reload();
    await user.seesHeading('Solved');
    await user.press('Undo');
    await user.button('Apply').waitFor();
    assert.equal(shop.read('src/cart.js'), CART);
  });

  it('lists the lesson with its origin, and retires, restores and approves it', async () => {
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

  it('keeps a half-typed edit while hidden and while the file changes', async () => {
    await user.pressInRow(LESSON, 'Edit');
    await user.field('Lesson').fill(`${LESSON} Divide once, at`);
    await user.runCommand('View: Show Explorer');
    await user.openSidebar();
    shop.write({ [lessonFile()]: shop.read(lessonFile()).replace('money', 'billing') });
    await user.sees('This lesson changed on disk');
    await user.findsItSound();
    await user.screenshot('editing.png');

    await user.field('Lesson').press('ControlOrMeta+End');
    await user.field('Lesson').pressSequentially(' the end.');
    await user.press('Save');
    await user.row('Divide once, at the end.').getByText('billing').waitFor();
    assert.match(shop.read(lessonFile()), /domain: billing[^]*Divide once, at the end\./);
  });

  it('adds a lesson, and shows its markup as text', async () => {
    await user.press('Add Lesson');
    await user.field('Lesson').fill(`When pricing, ${MARKUP} and \`<b>code</b>\``);
    await user.field('Paths').fill('docs/**, src/{a,b}.js');
    await user.press('Save');
    await user.row(MARKUP).getByText('docs/**, src/{a,b}.js').waitFor();
    assert.equal(await user.row(MARKUP).locator('code').innerText(), '<b>code</b>');
    await user.findsItSound();
  });

  it('points to the line of a broken lesson file', async () => {
    const conflict = 'When in doubt,\n<<<<<<< ours\nround.\n=======\nfloor.\n>>>>>>> theirs\n';
    shop.write({ '.grpo/lessons/merged.md': conflict });
    await user.press('.grpo/lessons/merged.md:2');
    await user.page.getByRole('tab', { name: /merged\.md/ }).waitFor();
    await user.findsItSound();
    await user.screenshot('lessons.png');
  });

  it('shows the instructions, reached by keyboard', async () => {
    await user.sidebar.getByRole('tab', { name: 'Lessons' }).press('ArrowRight');
    await user
      .row(/share \d+%.*weight/)
      .first()
      .waitFor();
    await user.screenshot('instructions.png');
  });

  it('gives the lesson to the next solve, which Cancel stops', async () => {
    // Now and then a candidate is given nothing learned, which would make this test a gamble.
    shop.write({ '.grpo/config.json': '{ "lessons": { "controlShare": 0 } }' });
    model.willReply(REPLIES.right);
    release = model.hold();
    await user.turnsTo('Solve');
    await user.solves('Make "total has no rounding error" pass');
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
    const taught = 'When a fee has a threshold, the threshold itself already qualifies.';
    model.willReply('GIVE UP: I cannot find the fee.');
    await user.solves('Make "shipping is free from fifty" pass');
    await user.press('Continue with 1 target');
    await user.seesHeading('Not solved');
    await user.waitsForTheEnd();
    await user.screenshot('unsolved.png');

    model.willTeach(taught);
    shop.write({ 'src/shipping.js': SHOP['src/shipping.js'].replace('> 50', '>= 50') });
    await user.press('Learn from My Fix');
    await user.row(taught).getByRole('button', { name: 'Approve' }).waitFor();
  });

  it('turns to an earlier run, and applies a candidate that did not win', async () => {
    await user.press('Earlier runs');
    await user.row(TASK).getByRole('button').click();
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
    await user.turnsTo('Instructions');
    await user.press('Evolve Now');
    await user.seesHeading('Evolution');
    await user.row(INSTRUCTION).getByText('Gate: inconclusive').waitFor();
    await user.findsItSound();
  });

  it('tries again with a file that I have unlocked', async () => {
    shop.write({ 'src/shipping.js': SHOP['src/shipping.js'] });
    model.willReply(REPLIES.tampering);
    await user.turnsTo('Solve');
    await user.solves('Make "total has no rounding error" pass');
    await user.press('Continue with 1 target');
    await user.seesHeading('Not solved');
    await user.waitsForTheEnd();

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
});
