import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { BUILT_IN } from '../../../../../src/library/instructions/built-in';
import { makeRepository, temporaryFolder } from '../../../../support/repository';
import { eventually } from '../support/eventually';
import { packageExtension } from '../support/extension';
import { CENTS, measuredLesson } from '../support/measured-lesson';
import { SHOP, startShopModel, type ShopModel } from '../support/shop';
import { inWindow } from './user';

const FEES = '.grpo/lessons/fees.md';
const TEXT = 'Fees are in whole cents.';
const lesson = (paths: string, text = TEXT) =>
  `---\ndomain: money\npaths: [${paths}]\n---\n${text}\n`;

describe('writing lessons beside a team, and sharing them', () => {
  const shop = makeRepository({ ...SHOP, [FEES]: lesson('src/**') });
  const start = shop.git('rev-parse', 'HEAD').trim();
  let model: ShopModel;
  const user = inWindow(async () => {
    model = await startShopModel();
    const settings = {
      'grpo.model.baseUrl': model.baseUrl,
      'grpo.model.name': 'scripted',
      'git.enabled': true,
      'grpo.tests.confirm': false,
    };
    return { open: shop.root, settings };
  });
  after(() => model.close());

  const stage = () => user.runCommand('GRPO: Stage Lessons for Commit');
  const commitBox = () => user.page.locator('.scm-editor .view-lines');
  const commitMessage = async () => (await commitBox().innerText()).replace(/\s/g, ' ').trim();

  beforeEach(async () => {
    shop.git('reset', '--quiet', '--hard', start);
    shop.git('clean', '--quiet', '-dfx');
    await user.runCommand('Notifications: Clear All Notifications');
  });

  async function turnsToLessons() {
    await user.openSidebar();
    await user.turnsTo('Lessons');
    await user.field('Search lessons').fill('');
    await user.seesHeading('1 lesson');
  }

  async function typesCommitMessage(text: string) {
    await user.runCommand('Source Control: Focus on Changes View');
    await commitBox().click();
    await user.page.keyboard.press('ControlOrMeta+A');
    await user.page.keyboard.press('Delete');
    await user.page.keyboard.type(text);
  }

  /** As after practice: the lesson is committed, and its proof is only in this clone. */
  function provesALessonHere() {
    const { [CENTS]: page, ...evidence } = measuredLesson();
    shop.write({ [CENTS]: page });
    shop.commit();
    shop.write({
      '.grpo/local/.gitignore': '*\n',
      '.grpo/local/evidence/2026-03-a.json': Object.values(evidence)[0],
    });
  }

  it('says that a lesson exists, keeps what was typed, and changes it only when told to', async () => {
    await turnsToLessons();
    await user.press('Add Lesson');
    await user.field('Lesson').fill(TEXT);
    await user.field('Paths').fill('test/**');
    await user.press('Save');
    await user.sees('The library has this lesson already.');
    assert.deepEqual([await user.field('Paths').inputValue(), shop.status()], ['test/**', '']);
    await user.findsItSound();
    await user.screenshot('known-lesson.png');

    await user.press('Add My Paths to It');
    await user.field('Lesson').waitFor({ state: 'detached' });
    assert.match(shop.read(FEES), /domain: money\npaths:[^]*src\/\*\*[^]*test\/\*\*/);
  });

  it('shows a lesson that was added under a search that it does not match', async () => {
    await turnsToLessons();
    await user.field('Search lessons').fill('fees');
    await user.press('Add Lesson');
    await user.field('Lesson').fill('Dates are in universal time.');
    await user.press('Save');
    await user.row('universal time').getByText('does not match your search').waitFor();
    await user.screenshot('added-under-search.png');

    await user.field('Search lessons').fill('whole');
    await user.row('universal time').waitFor({ state: 'detached' });
  });

  it('says which fields a teammate changed, and shows them unless they were typed in', async () => {
    await turnsToLessons();
    await user.pressInRow(TEXT, 'Edit');
    await user.field('Lesson').fill('Fees are in cents, rounded up.');
    shop.write({ [FEES]: lesson('test/**') });
    await user.sees('Its paths are now test/**');
    assert.equal(await user.field('Paths').inputValue(), 'test/**');
    assert.equal(await user.sidebar.getByText(/It now reads|Saving replaces/).count(), 0);

    shop.write({ [FEES]: lesson('test/**', 'Fees are integers.') });
    await user.sees(/It now reads Fees are integers\. Saving replaces/);
    await user.findsItSound();
    await user.screenshot('changed-by-teammate.png');
    await user.press('Save');
    await eventually(() => assert.match(shop.read(FEES), /test\/\*\*[^]*rounded up/));
  });

  it('moves the pin with an edit, and refuses the words of another instruction', async () => {
    const [, first, second] = BUILT_IN;
    await user.openSidebar();
    await user.turnsTo('Instructions');
    await user.pressInRow(first.text, 'Pin');
    await user.row(first.text).getByRole('button', { name: 'Unpin' }).waitFor();
    await user.pressInRow(first.text, 'Edit');
    await user.field('Instruction').fill(second.text);
    await user.press('Save');
    await user.sees('says this already');

    await user.field('Instruction').fill('Start from the assertion.');
    await user.press('Save');
    await user.row('Start from the assertion').getByRole('button', { name: 'Unpin' }).waitFor();
    assert.equal(await user.button('Unpin').count(), 1);
  });

  it("stages the evidence, so that a teammate's clone shows the same, under the user's message", async () => {
    provesALessonHere();
    await typesCommitMessage('Mine');
    await stage();
    await eventually(() => assert.match(shop.status(), /^A {2}\.grpo\/evidence\//m));
    await user.page.getByText('Staged Changes').waitFor();
    assert.equal(await commitMessage(), 'Mine');

    shop.git('commit', '--quiet', '--message', 'Mine');
    const clone = temporaryFolder('clone');
    shop.git('clone', '--quiet', '.', clone);
    const cli = join(packageExtension().folder, 'dist', 'cli.js');
    const env = { ...process.env, XDG_CACHE_HOME: temporaryFolder('cache') };
    const listing = execFileSync(process.execPath, [cli, 'lessons', '--json'], { cwd: clone, env });
    const { standing, uses } = JSON.parse(String(listing)).find(({ id }) => id === 'cents');
    assert.deepEqual([standing, uses], ['helps', 12]);
  });

  it('names the other files that are staged, and does not put its message on them', async () => {
    shop.write({ [FEES]: lesson('test/**'), 'src/money.js': '', 'src/cart.js': '' });
    shop.git('add', 'src');
    await typesCommitMessage('');
    await stage();
    await user.notification('would also hold src/cart.js, src/money.js').waitFor();
    await user.screenshot('other-files-staged.png');
    assert.equal(await commitMessage(), '');
    assert.match(shop.status(), /^M {2}\.grpo\/lessons\/fees\.md/m);
  });

  it('stages nothing during a conflict, and names the file', async () => {
    shop.git('switch', '--quiet', '--force-create', 'theirs');
    shop.write({ [FEES]: lesson('src/**', 'Theirs.') });
    shop.commit();
    shop.git('switch', '--quiet', 'main');
    shop.write({ [FEES]: lesson('src/**', 'Ours.') });
    shop.commit();
    assert.throws(() => shop.git('merge', 'theirs'));

    await stage();
    await user.notification(`unresolved conflicts in ${FEES}`).waitFor();
    await user.screenshot('conflict-not-staged.png');
    assert.equal(shop.status(), `UU ${FEES}\n`);
  });

  it('names the rule that makes git ignore the lessons, and opens it', async () => {
    shop.write({ '.gitignore': 'dist/\n.grpo/\n', '.grpo/lessons/dates.md': 'Dates are UTC.\n' });
    await stage();
    const warning = user.notification('The rule ".grpo/" on line 2 of .gitignore');
    await warning.waitFor();
    await user.screenshot('ignored-lessons.png');
    await warning.getByRole('button', { name: 'Open the Rule' }).click();
    await user.page.getByRole('tab', { name: /\.gitignore/ }).waitFor();
  });

  it('shares the evidence on the way to an export', async () => {
    provesALessonHere();
    await user.runCommand('GRPO: Export Lessons to Other Agents');
    await user.pick('AGENTS.md');
    await user.page.getByText('Export Without It').waitFor();
    await user.screenshot('share-and-export.png');
    await user.pick('Share Evidence and Export');
    await user.pick('Export');
    await user.notification('Exported to AGENTS.md.').waitFor();
    assert.match(shop.read('AGENTS.md'), /toCents/);
    assert.match(shop.status(), /\.grpo\/evidence\//);
  });

  it('has a button for the first export, and for importing another file', async () => {
    await user.runCommand('GRPO: Export Lessons to Other Agents');
    await user.pick('Update All Exports');
    await user
      .notification('Nothing has been exported here yet')
      .getByRole('button', { name: 'Export Lessons' })
      .click();
    await user.page.getByText('Remove All Exports').waitFor();
    await user.page.keyboard.press('Escape');

    shop.write({ 'style.md': '- Write every date in universal time.\n' });
    await user.runCommand('GRPO: Import Rules as Lessons');
    await user.notification('no AGENTS.md').getByRole('button', { name: 'Import a File' }).click();
    await user.pick('style.md');
    await user.pick('Write every date in universal time.');
    await user.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await user.notification('Put 1 rule on trial.').waitFor();
  });

  it('has a button to mine more tasks when there are too few to measure', async () => {
    const test = (check: string) => `require('node:test').test('fees', () => ${check});\n`;
    shop.git('rm', '--quiet', '-r', 'src', 'test');
    shop.write({ 'test/fee.test.js': test('{}') });
    await user.runCommand('GRPO: Measure Lessons');
    await user.sees('0 practice tasks');
    await user.screenshot('mine-more.png');

    shop.write({
      'src/fee.js':
        'function fee(amount) {\n  if (amount > 50) return 0;\n  return 5;\n}\nmodule.exports = { fee };\n',
      'test/fee.test.js': test("require('node:assert').equal(require('../src/fee').fee(60), 0)"),
    });
    await user.press('Mine More Tasks');
    await user.sees(/Added [1-9]/);
    await user.screenshot('mined.png');
  });
});
