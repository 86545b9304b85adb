import assert from 'node:assert/strict';
import { block } from '../../../../support/scripted-model';
import { eventually } from '../support/eventually';
import { CART, FIXED_SUM, MARKUP, REPLIES, SHOP, SUM } from '../support/shop';
import { inShop } from './shop-window';

const FIXED_CART = CART.replace(/ {2}return prices.*/, FIXED_SUM);

const FEE = SHOP['src/shipping.js'].trim();
const withExpress = (extra: number) =>
  `${FEE}\nexports.express = (amount) => exports.fee(amount) + ${extra};`;
const express = (extra: number) => block('src/shipping.js', FEE, withExpress(extra));

const DRAFT_PATH = 'test/express.test.js';
const DRAFT = `const assert = require('node:assert/strict');
const { test } = require('node:test');
const shipping = require('../src/shipping');

test('express adds ten', () => assert.equal(shipping.express(20), 15));
`;
const ADDED = "test('express is never free', () => assert.equal(shipping.express(99), 10));";

describe('typing, cancelling, reloading and trying again', () => {
  const { shop, model, user, places, sets, seesVerdict } = inShop();

  const draftTab = () => user.page.getByRole('tab', { name: /express\.test\.js/ });
  const drafts = () => model.requests.filter(({ text }) => text.startsWith('You write tests'));
  const callout = (name: string) => user.sidebar.getByRole('status', { name, exact: true });

  /** Drafts are kept by their task, so each test has a task of its own. */
  async function asksForDraft(task: string) {
    shop.write({ 'src/cart.js': FIXED_CART });
    model.willDraft(`${DRAFT_PATH}\n\`\`\`js\n${DRAFT}\`\`\`\n`);
    await user.solves(task);
    await user.press('Draft Tests');
  }

  async function addsToDraft(text: string) {
    await user.button('Approve and Solve').waitFor();
    await user.page
      .locator('.editor-instance')
      .getByText(/express.adds.ten/)
      .click();
    await user.page.keyboard.press('ControlOrMeta+End');
    await user.page.keyboard.insertText(text);
    await user.page.locator('.tab.dirty').waitFor();
  }

  it("shows a candidate's steps, tokens and cost as it works, and then its transcript", async () => {
    const call = (name: string, input = {}) => ({ name, arguments: input });
    const steps = [
      [
        call('read', { path: 'src/cart.js' }),
        call('bash', { command: `echo '${MARKUP}'; exit 3` }),
      ],
      [
        call('edit', { path: 'src/cart.js', old_text: SUM, new_text: FIXED_SUM }),
        call('run_tests'),
      ],
    ];
    let finish: (summary: string) => void;
    const summary = new Promise<string>((resolve) => (finish = resolve));
    model.willFollow(({ body }) => {
      const calls = steps[body.messages.filter(({ role }) => role === 'assistant').length];
      return calls ? { calls } : summary;
    });
    await sets({
      'grpo.solve.candidates': 1,
      'grpo.model.prices': { 'scripted-otherwise': { input: 30, output: 150 } },
    });
    const task = 'Fix the rounding, step by step';
    await user.solves(task);

    const candidate = user.sidebar.getByRole('listitem', { name: 'Candidate 1' });
    const shown = candidate.getByRole('list', { name: 'Steps' }).getByRole('listitem');
    await shown.getByText('4 passed, 0 failed').waitFor();
    assert.deepEqual(await shown.allTextContents(), [
      `echo '${MARKUP}'; exit 3exit code 3`,
      'src/cart.js+1 -1',
      'all4 passed, 0 failed',
    ]);
    assert.match(await candidate.innerText(), /\d steps\s+~?[\d.]+K tokens · \$0\.\d\d/);
    await user.findsItSound();
    await user.screenshot('steps.png');

    finish('It added prices as floats.');
    await seesVerdict(task, 'Solved');
    await candidate.getByRole('button', { expanded: false }).click();
    await eventually(async () => assert.equal(await shown.count(), 4));
    await user.pressInRow('winner', 'Open Transcript');
    const editor = user.page.locator('.editor-instance');
    await editor.getByText(/────.system.────/).click();
    await user.page.keyboard.press('ControlOrMeta+End');
    await editor.getByText(/→.run_tests/).waitFor();
    await editor.getByText(/It.added.prices.as.floats/).waitFor();
    await user.screenshot('transcript.png');
  });

  for (const [name, place] of Object.entries(places)) {
    it(`keeps every word typed in ${name} while a solve finishes`, async () => {
      model.willReply(REPLIES.right, REPLIES.useless);
      const release = model.hold();
      const task = `Fix the rounding, as I type in ${name}`;
      await place.prepare();
      await user.solves(task);
      await eventually(() => assert.ok(model.open() > 0));

      await place.typeThrough(() => {
        release();
        return seesVerdict(task, 'Solved');
      });
    });

    it(`keeps every word typed in ${name} while a drafted test opens and closes`, async () => {
      model.willReply(express(10));
      const release = model.hold();
      const task = `Add express(amount) to shipping, as I type in ${name}`;
      await place.prepare();
      await asksForDraft(task);

      await place.typeThrough(async () => {
        release();
        await draftTab().waitFor();
        await user.button('Approve and Solve').waitFor();
        await user.screenshot(`draft-while-typing-in-${name.replace(/\W/g, '-')}.png`);
        // With no pointer, which would move the keyboard itself.
        await user.button('Approve and Solve').dispatchEvent('click');
        await draftTab().waitFor({ state: 'detached' });
        await seesVerdict(task, 'Solved');
      });
      await user.press('Apply');
      await eventually(() => assert.equal(shop.read(DRAFT_PATH), DRAFT));
    });
  }

  it('keeps approved tests for Try Again, with a hint too, and for Learn from My Fix', async () => {
    const task = 'Add express(amount) to shipping, which is hard';
    const targets = user.sidebar.getByRole('region', { name: 'Plan' }).getByText('2 targets');
    model.willReply(express(1));
    await asksForDraft(task);
    await addsToDraft(ADDED);
    await user.press('Approve and Solve');
    await seesVerdict(task, 'Not solved');
    const drafted = drafts().length;

    model.willReply(express(2));
    await user.field('Task').fill('It costs ten more.');
    await user.screenshot('hint.png');
    await user.press('Try Again');
    await seesVerdict('It costs ten more.', 'Not solved');
    await targets.waitFor();
    assert.match(model.prompts[0].text, /which is hard\s+It costs ten more\.[^]*never free/);

    model.willReply(express(3));
    await user.press('Try Again');
    await eventually(() => assert.equal(model.prompts.length, 2));
    await seesVerdict('It costs ten more.', 'Not solved');
    assert.match(model.prompts[0].text, /never free/);
    assert.equal(drafts().length, drafted);

    // This passes the drafted test, and not the one that the user added.
    shop.write({ 'src/shipping.js': `${FEE}\nexports.express = () => 15;\n` });
    await user.press('Learn from My Fix');
    await user.sees(/still do not pass: test\/express\.test\.js > express is never free\./);
    await user.screenshot('fix-refused.png');

    const taught = 'When a fee in shipping.js builds on another, call that fee and add to it.';
    model.willTeach(taught);
    shop.write({ 'src/shipping.js': `${withExpress(10)}\n` });
    await user.press('Learn from My Fix');
    await user.row(taught).getByRole('button', { name: 'Approve' }).waitFor();
    assert.doesNotMatch(shop.status(), /express/);
  });

  it('returns a broken edit of a draft to the review, before any candidate starts', async () => {
    const task = 'Add express(amount) to shipping, with a slip';
    model.willReply(express(10));
    await asksForDraft(task);
    await addsToDraft(ADDED.replace('(99),', '(99)'));
    await user.press('Approve and Solve');
    await user.sees(`${DRAFT_PATH} has a syntax error`);
    assert.equal(model.prompts.length, 0);
    await user.findsItSound();
    await user.screenshot('broken-draft.png');

    await user.page
      .locator('.editor-instance')
      .getByText(/never.free/)
      .click();
    await user.page.keyboard.press('End');
    await user.page.keyboard.press('Shift+Home');
    await user.page.keyboard.insertText(ADDED);
    await user.page.locator('.tab.dirty').waitFor();
    await user.press('Approve and Solve');
    await seesVerdict(task, 'Solved');
    assert.match(await user.row('winner').innerText(), /2 fixed/);
  });

  it("keeps a draft's edits through a reload, and through a Cancel of Edit the Tests", async () => {
    const task = 'Add express(amount) to shipping, in several sittings';
    const plan = user.sidebar.getByRole('region', { name: 'Plan' });
    model.willReply(express(1));
    await asksForDraft(task);
    await addsToDraft(ADDED);
    const drafted = drafts().length;
    await user.page.keyboard.press('ControlOrMeta+S');
    await user.page.locator('.tab.dirty').waitFor({ state: 'detached' });

    await user.reload();
    await user.seesHeading('Interrupted');
    await user.press('Try Again');
    await user.press('Approve and Solve');
    await seesVerdict(task, 'Not solved');
    await plan.getByText('2 targets').waitFor();

    await user.press('Edit the Tests');
    await addsToDraft(`\n${ADDED.replace('never free', 'dear').replace('99', '80')}`);
    await user.press('Cancel');
    await user.seesHeading('Cancelled');
    await user.press('Try Again');
    await user.press('Approve and Solve');
    await plan.getByText('3 targets').waitFor();
    assert.equal(drafts().length, drafted);
  });

  it('tries again with the files that the form unlocks, and the targets that were ticked', async () => {
    const task = 'Make all the failing tests pass';
    shop.write({ 'test/shipping.test.js': SHOP['test/shipping.test.js'] });
    model.willReply(REPLIES.tampering);
    await user.solves(task);
    await user.sidebar.getByRole('form', { name: 'Targets' }).getByText('from fifty').click();
    await user.press('Continue with 1 target');
    await seesVerdict(task, 'Not solved');
    await user.sees('Its change to test/cart.test.js was withheld');

    await user.press('Unlock protected files');
    await user.field('Files to unlock').fill('test/cart.test.js');
    await user.press('Try Again');
    await user.press('Continue with 1 target');
    await user.sees('With test/cart.test.js unlocked.');
    await user.waitsForTheEnd();
    assert.equal(await user.sidebar.getByText('was withheld').count(), 0);
    await user.screenshot('unlocked.png');
  });

  it('asks before it applies a loser, names it, and swaps it for the winner', async () => {
    const task = 'Fix the rounding, one way or another';
    model.willReply(REPLIES.right, REPLIES.breaking);
    await user.solves(task);
    await seesVerdict(task, 'Solved');
    const loser = await user.row('1 broken').getAttribute('aria-label');
    const winner = await user.row('winner').getAttribute('aria-label');

    await user.pressInRow('1 broken', 'Apply This Candidate');
    const question = user.dialog(/did not solve the task.*breaks 1 test: .*an empty cart/);
    await question.waitFor();
    assert.equal(shop.read('src/cart.js'), CART);
    await question.getByRole('button', { name: 'Apply Anyway' }).click();
    await user.sees(`${loser} was applied to src/cart.js`);
    await user.seesHeading(`${winner} won, and is not applied`);

    await user.pressInRow('winner', 'Apply This Candidate');
    await user.sees(`${winner} was applied to src/cart.js`);
    assert.equal(shop.read('src/cart.js'), FIXED_CART);

    shop.git('restore', 'src/cart.js');
    await user.button('Apply').waitFor();
    assert.equal(await callout('Applied').count(), 0);
  });

  it('says Cancelled before any reply, and Interrupted after a reload, and keeps the next task', async () => {
    const task = 'Fix the rounding, some day';
    model.hold();
    await user.solves(task);
    await eventually(() => assert.ok(model.open() > 0));
    await user.press('Cancel');
    await callout('Cancelled').getByText('before any candidate was scored').waitFor();
    assert.equal(await user.sidebar.getByRole('alert').count(), 0);
    await eventually(() => assert.equal(model.open(), 0));

    await user.press('Try Again');
    await eventually(() => assert.ok(model.open() > 0));
    await user.field('Task').fill('The next task, half typed');
    await user.reload();
    await callout('Interrupted').getByText('before any candidate was scored').waitFor();
    await user.sees(task);
    assert.equal(await user.sidebar.getByRole('alert').count(), 0);
    assert.equal(await user.field('Task').inputValue(), 'The next task, half typed');
    await eventually(() => assert.equal(model.open(), 0));
  });

  it('keeps the winner when the learning is cancelled, and says so', async () => {
    model.willReply(REPLIES.right, REPLIES.useless);
    const release = model.hold();
    await user.solves('Fix the rounding, and never mind the lesson');
    await eventually(() => assert.equal(model.prompts.length, 1));
    model.willBeSilentTo('"operations"');
    release();
    await user.seesHeading('Learning…');
    await user.press('Cancel');
    await user.sees('Learning was stopped before it had finished');
    await user.seesHeading('Solved');
    await user.press('Apply');
    await eventually(() => assert.equal(shop.read('src/cart.js'), FIXED_CART));
  });

  it('shows the clock and the tries for a silent endpoint, and gives up as a group', async () => {
    await sets({ 'grpo.model.requestTimeoutSeconds': 2, 'grpo.solve.candidates': 4 });
    model.willBeSilentTo('');
    const before = model.requests.length;
    await user.solves('Fix the rounding, if anyone is there');

    await user.row(/waiting for the model, try 2 of 4/).waitFor();
    await user
      .row(/waiting for its turn[^]*tokens([5-9]|1\d) s/)
      .first()
      .waitFor();
    await user.screenshot('silent.png');
    await user.seesHeading('Could not run');
    assert.equal(model.requests.length - before, 4);
    await user.findsItSound();
    await user.screenshot('silent-end.png');
  });

  it('leaves the keyboard alone in Check Setup and Learn from My Fix, which Cancel stops', async () => {
    const task = 'Fix the rounding, or I will';
    model.willReply(REPLIES.useless);
    await places['a file'].prepare();
    await user.solves(task);
    await seesVerdict(task, 'Not solved');
    shop.write({ 'src/cart.js': FIXED_CART });

    model.willBeSilentTo('');
    for (const command of ['Check Setup', 'Learn from My Fix']) {
      const before = model.requests.length;
      await user.runCommand(`GRPO: ${command}`);
      await eventually(() => assert.ok(model.requests.length > before));
      await user.press('Cancel');
      await callout('Cancelled').getByText(command).waitFor();
      await user.screenshot(`cancelled-${command.replace(/\W/g, '-')}.png`);
      await user.seesHeading('Not solved');
    }

    model.willBeSilentTo(null);
    const taught = 'When adding money in cart.js, work in whole cents and divide at the end.';
    model.willTeach(taught);
    await places['a file'].typeThrough(async () => {
      await user.button('Learn from My Fix').dispatchEvent('click');
      await user.row(taught).waitFor();
    });
    await user.runCommand('GRPO: Check Setup');
    await places['the Task box'].typeThrough(() => user.seesHeading('Ready to solve'));
  });
});
