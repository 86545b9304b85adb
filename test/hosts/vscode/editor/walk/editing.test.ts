import assert from 'node:assert/strict';
import { makeRepository } from '../../../../support/repository';
import { LESSON, MARKUP, SHOP } from '../support/shop';
import { inWindow } from './user';

const CENTS = '.grpo/lessons/cents.md';

const proposal = (text: string) => `---\nstatus: trial\nsupersedes: [cents]\n---\n${text}\n`;

describe('editing a young library', () => {
  const shop = makeRepository({ ...SHOP, [CENTS]: `---\ndomain: money\n---\n${LESSON}\n` });
  const user = inWindow(() => ({ open: shop.root }));

  before(() => user.openSidebar());

  beforeEach(async () => {
    shop.git('checkout', '.');
    shop.git('clean', '--quiet', '-dfx');
    await user.turnsTo('Lessons');
    await user.seesHeading('1 lesson');
    await user.row(LESSON).getByText('money').waitFor();
  });

  it('keeps a half-typed edit while hidden and while the file changes', async () => {
    await user.pressInRow(LESSON, 'Edit');
    await user.field('Lesson').fill(`${LESSON} Divide once, at`);
    await user.runCommand('View: Show Explorer');
    await user.openSidebar();
    shop.write({ [CENTS]: shop.read(CENTS).replace('money', 'billing') });
    await user.sees('This lesson changed on disk');
    await user.findsItSound();
    await user.screenshot('editing.png');

    await user.field('Lesson').press('ControlOrMeta+End');
    await user.field('Lesson').pressSequentially(' the end.');
    await user.press('Save');
    await user.row('Divide once, at the end.').getByText('billing').waitFor();
    assert.match(shop.read(CENTS), /domain: billing[^]*Divide once, at the end\./);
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

  it('flags a stale lesson, and lets proposals be retired and approved', async () => {
    shop.write({
      '.grpo/lessons/old.md': '---\npaths: [legacy/**]\n---\nLeave the old importer alone.\n',
      '.grpo/lessons/worse.md': proposal('When summing, hope.'),
      '.grpo/lessons/better.md': proposal('When summing, use whole cents.'),
    });
    await user.row('old importer').getByText('stale', { exact: true }).waitFor();
    await user.row('whole cents').getByText(LESSON).waitFor();
    await user.screenshot('proposals.png');

    await user.pressInRow('hope', 'Retire');
    await user.button('Retired (1)').waitFor();
    await user.pressInRow('whole cents', 'Approve');
    await user.button('Retired (2)').waitFor();
    assert.match(shop.read('.grpo/lessons/better.md'), /status: approved/);
  });

  it('shows the instructions, reached by keyboard', async () => {
    await user.sidebar.getByRole('tab', { name: 'Lessons' }).press('ArrowRight');
    await user
      .row(/share \d+%/)
      .first()
      .waitFor();
    await user.screenshot('instructions.png');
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
});
