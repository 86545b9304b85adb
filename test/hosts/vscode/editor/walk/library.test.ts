import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepository } from '../../../../support/repository';
import { eventually } from '../support/eventually';
import { CHILD, seasonedLibrary } from '../support/seasoned';
import { SHOP } from '../support/shop';
import { inWindow, TABS } from './user';

const THEMES = ['Light Modern', 'Dark High Contrast'];

describe('tending a library that a team has used for months', () => {
  const shop = makeRepository({ ...SHOP, ...seasonedLibrary() });
  const user = inWindow(() => ({ open: shop.root }));

  const choose = (name: string, option: string) =>
    user.sidebar.getByRole('combobox', { name }).selectOption(option);
  const listed = () => user.sidebar.locator('.rows > li').allInnerTexts();
  const focused = (text: string) => user.sidebar.locator('li:focus', { hasText: text }).waitFor();

  before(() => user.openSidebar());

  beforeEach(async () => {
    shop.git('switch', '--quiet', '--force', 'main');
    shop.git('clean', '--quiet', '-dfx');
    await user.turnsTo('Lessons');
    await user.seesHeading('4 lessons');
  });

  it("shows each lesson's effect and where it came from", async () => {
    assert.match(
      await user.row('comparing amounts').innerText(),
      /\+\d+ points \(\+\d+ to \+\d+\)\s+saves about 4 steps\s+\d+ trials\s+\d+ uses\s+Learned by example-model[^]*helps/,
    );
    assert.match(await user.row('two decimals').innerText(), /not measured[^]*Written by hand/);
    await user.screenshot('lesson-effects.png');

    await user.row('comparing amounts').getByTitle('Show the run').click();
    await user.notification('That run is not kept here').waitFor();
  });

  it('searches, and filters by domain, standing and status', async () => {
    await user.field('Search lessons').fill('TOCENT floats');
    await user.seesHeading('1 of 5 lessons');
    await user.field('Search lessons').press('Escape');
    await user.press('Filters');
    await choose('Domain', 'money');
    await user.seesHeading('2 of 5 lessons');
    await choose('Standing', 'hurts');
    await user.sees('No lesson matches');
    await choose('Domain', 'all');
    await user.row('catch the error').waitFor();
    assert.equal((await listed()).length, 1);

    await user.press('Clear Filters');
    await choose('Status', 'retired');
    await user.row('semicolons').waitFor();
    await user.findsItSound();
    await user.press('Clear Filters');
  });

  it('is worked by keyboard, which stays in the list when its button goes', async () => {
    await user.row('comparing amounts').getByRole('button', { name: 'Approve' }).press('Enter');
    await focused('approved');
    await user.page.keyboard.press('ArrowDown');
    await focused('catch the error');
    await user.row('catch the error').getByRole('button', { name: 'Retire' }).press('Space');
    await user.button('Retired (2)').waitFor();
    await focused('threshold');
  });

  it('asks before it deletes', async () => {
    const file = join(shop.root, '.grpo/lessons/fees.md');
    const answer = (name: string) =>
      user.dialog('Delete this lesson?').getByRole('button', { name, exact: true }).click();

    await user.pressInRow('threshold', 'Delete');
    await answer('Cancel');
    await user.pressInRow('threshold', 'Open File');
    await user.page.getByRole('tab', { name: /fees\.md/ }).waitFor();
    assert.ok(existsSync(file));

    await user.pressInRow('threshold', 'Delete');
    await answer('Delete');
    await user.row('threshold').waitFor({ state: 'detached' });
    assert.ok(!existsSync(file));
  });

  it('keeps an edit in sight through a branch with 500 other lessons, and without this one', async () => {
    await user.pressInRow('two decimals', 'Edit');
    await user.field('Lesson').fill('Labels show the currency');
    shop.git('switch', '--quiet', '--create', 'large');
    rmSync(join(shop.root, '.grpo/lessons/labels.md'));
    for (let index = 0; index < 500; index++) {
      shop.write({ [`.grpo/lessons/rule-${index}.md`]: `Rule number ${index} holds.\n` });
    }
    shop.commit();

    await user.seesHeading('503 lessons');
    await user.sees("This lesson's file is gone");
    await user.press('Show More (453 left)');
    await user.button('Show More (403 left)').waitFor();
    await user.field('Search lessons').fill('number 499');
    await user.row('Rule number 499').waitFor();

    shop.git('switch', '--quiet', 'main');
    await user.seesHeading('0 of 5 lessons');
    await user.press('Clear Filters');
    await user.press('Save');
    await eventually(() => assert.match(shop.read('.grpo/lessons/labels.md'), /the currency/));
  });

  it("shows an instruction's gate, lineage and diff, and never offers to retire the original", async () => {
    await user.turnsTo('Instructions');
    const child = user.row(CHILD.text);
    await child.getByText('Gate: promoted, at +18 points against its parent on 20 tasks').waitFor();
    await user.pressInRow(CHILD.text, 'Generation 2');
    assert.deepEqual(await child.locator('del').allInnerTexts(), ['by hand', 'first place']);
    assert.deepEqual(await child.locator('ins').allInnerTexts(), [
      'with its real inputs',
      'earliest line',
    ]);
    assert.equal(await user.row('root cause').getByRole('button', { name: 'Retire' }).count(), 0);
  });

  it('keeps a half-typed instruction while its file is away', async () => {
    await user.turnsTo('Instructions');
    const file = `.grpo/instructions/${CHILD.id}.md`;
    await user.pressInRow(CHILD.text, 'Edit');
    await user.field('Instruction').fill('Half a thought');
    rmSync(join(shop.root, file));
    await user.sees('gone from this branch');
    assert.equal(await user.field('Unsaved instruction').inputValue(), 'Half a thought');

    await user.press('Discard');
    shop.git('checkout', '--', file);
    await user.row(CHILD.text).waitFor();
  });

  it('edits an instruction into a child, and rolls that back', async () => {
    await user.turnsTo('Instructions');
    await user.pressInRow(CHILD.text, 'Edit');
    await user.field('Instruction').fill(' ');
    await user.press('Save');
    await user.sees('The instruction is empty');
    await user.field('Instruction').fill('Start from the assertion.');
    await user.field('Instruction').press('ControlOrMeta+Enter');
    await user.button('Generation 3').waitFor();
    await user.row(CHILD.text).waitFor({ state: 'detached' });

    await user.pressInRow('Start from the assertion', 'Roll Back to Its Parent');
    await user.row(CHILD.text).waitFor();
  });

  it('charts the progress, in words and tables too', async () => {
    await user.turnsTo('Progress');
    await user.sees(/points \(.* to .*\), with a 90% interval, on 38 tasks/);
    await user.sidebar
      .getByRole('img', { name: /With what was learned: from \d+% to \d+%\. Without: from/ })
      .waitFor();
    await user.sidebar.getByRole('button', { name: /pass rate.*Show as table/ }).click();
    const latest = await user.sidebar.getByRole('row').last().innerText();
    assert.match(latest, /#120[^]*%\s+\d+ of 147[^]*%\s+\d+ of 13/);
  });

  for (const theme of THEMES) {
    it(`is sound in ${theme}`, async () => {
      await user.chooseTheme(theme);
      for (const tab of TABS) {
        await user.turnsTo(tab);
        await user.findsItSound();
        await user.screenshot(`${theme} ${tab}.png`);
      }
    });
  }
});
