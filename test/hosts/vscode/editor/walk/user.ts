/** What a user sees and does in the sidebar, in their words. */
import assert from 'node:assert/strict';
import { violationsIn } from '../support/accessibility';
import { PLAIN_TEXT } from '../support/profile';
import { launchWorkbench, type Workbench, type WorkbenchOptions } from '../support/workbench';

export const TABS = ['Solve', 'Lessons', 'Instructions', 'Progress'];

export type User = Workbench & ReturnType<typeof inSidebar>;

/**
 * Opens one window for the tests of a `describe`, since that takes longer than most of them. Each
 * test sets up what it needs, and can be run alone. A failure prints the extension's log.
 */
export function inWindow(prepare: () => WorkbenchOptions | Promise<WorkbenchOptions>): User {
  const user = {} as User;

  before(async () => {
    const options = await prepare();
    const settings = { ...PLAIN_TEXT, ...options.settings };
    const workbench = await launchWorkbench({ ...options, settings });
    Object.assign(user, workbench, inSidebar(workbench));
  });

  afterEach(async function () {
    if (this.currentTest?.state !== 'failed') return;
    const name = this.currentTest.title.replace(/\W+/g, '-');
    console.error(`The extension's log:\n${user.log()}`);
    console.error(`The window: ${await user.screenshot(`failed-${name}.png`)}`);
    // A dialog or a list that was left open would fail the next test too.
    await user.page.keyboard.press('Escape');
  });

  after(() => user.close?.());
  return user;
}

function inSidebar({ sidebar }: Workbench) {
  const button = (name: string) => sidebar.getByRole('button', { name, exact: true });
  const field = (name: string) => sidebar.getByRole('textbox', { name, exact: true });

  const row = (text: string | RegExp) => sidebar.locator('.rows > li').filter({ hasText: text });

  return {
    button,
    field,
    press: (name: string) => button(name).click(),
    sees: (text: string | RegExp) => sidebar.getByText(text).first().waitFor(),
    seesHeading: (name: string) => sidebar.getByRole('heading', { name, exact: true }).waitFor(),
    /** By keyboard, since the tooltips of the view's title bar fall over the tabs. */
    turnsTo: (tab: string) => sidebar.getByRole('tab', { name: tab }).press('Enter'),
    row,
    pressInRow: (text: string | RegExp, name: string) =>
      row(text).getByRole('button', { name, exact: true }).click(),
    /** Axe finds nothing serious, nothing reaches past the view's edge, and no text became markup. */
    async findsItSound() {
      assert.deepEqual(await violationsIn(sidebar), []);
      const overflow = sidebar
        .locator('html')
        .evaluate((page) => page.scrollWidth - page.clientWidth);
      assert.equal(await overflow, 0);
      assert.equal(await sidebar.locator('main :is(img, b, a)').count(), 0);
    },
    /** The button is back once the run and its learning are over. */
    waitsForTheEnd: () => button('Solve with Lessons').waitFor(),
    async solves(task: string) {
      await button('Solve with Lessons').waitFor();
      await field('Task').fill(task);
      await field('Task').press('ControlOrMeta+Enter');
    },
  };
}
