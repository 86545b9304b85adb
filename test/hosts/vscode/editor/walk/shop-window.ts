/** One window on the shop, put back in order before each test, so that its tests stand alone. */
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { makeRepository, writeFiles } from '../../../../support/repository';
import { eventually } from '../support/eventually';
import type { Profile } from '../support/profile';
import { LESSON, REPLIES, SHOP, startShopModel, type ShopModel } from '../support/shop';
import { typeThrough } from '../support/typing';
import { inWindow } from './user';

export const CONFIG = { candidates: 2, repairs: 0, instructions: { enabled: false } };

/** Its one failing test is the cart's. */
const FILES = {
  ...SHOP,
  'test/shipping.test.js': SHOP['test/shipping.test.js'].replace('fee(50)', 'fee(51)'),
  'notes.txt': '',
  '.grpo/config.json': JSON.stringify(CONFIG),
};

interface ShopOptions {
  /** In place of the usual ones. */
  files?: Record<string, string>;
  settings?: Record<string, unknown>;
  env?: Record<string, string>;
}

export function inShop({ files = FILES, settings = {}, env = {} }: ShopOptions = {}) {
  const shop = makeRepository(files);
  const model = {} as ShopModel;
  let profile: Profile;

  const user = inWindow(async () => {
    Object.assign(model, await startShopModel());
    return {
      open: shop.root,
      env,
      settings: {
        'editor.quickSuggestions': { other: 'off' },
        'grpo.model.baseUrl': model.baseUrl,
        'grpo.model.name': 'scripted',
        ...settings,
      },
      furnish: (made) => (profile = made),
    };
  });
  after(() => model.close());

  /** The model's name shows in the sidebar, which tells that the editor has read the file. */
  async function useSettings(name: string, others: object) {
    const text = JSON.stringify({ ...profile.settings, ...others, 'grpo.model.name': name });
    writeFiles(profile.data, { 'User/settings.json': text, 'Machine/settings.json': text });
    await user.button(name).waitFor();
  }

  before(() => user.openSidebar());

  beforeEach(async () => {
    await user.turnsTo('Solve');
    // In one step, since a job that is ending may take its button away between a look and a click.
    await user.button('Cancel').evaluateAll((buttons) => buttons.forEach((one) => one.click()));
    await user.waitsForTheEnd();
    if ((await user.button('scripted').count()) === 0) await useSettings('scripted', {});
    await user.field('Task').fill('');
    if ((await user.page.locator('.tab.dirty').count()) > 0) {
      await user.runCommand('File: Save All Files');
      await user.page.locator('.tab.dirty').first().waitFor({ state: 'detached' });
    }
    if ((await user.page.locator('.editor-group-container .tab').count()) > 0) {
      await user.runCommand('View: Close All Editors');
    }

    shop.git('checkout', '.');
    shop.git('clean', '-fdq', '--exclude=.grpo/local');
    rmSync(join(shop.root, '.grpo/local/applied'), { recursive: true, force: true });
    model.hold()();
    model.willBeSilentTo(null);
    model.willTeach(LESSON);
    model.willReply(REPLIES.right);
  });

  return {
    shop,
    model,
    user,

    /** User settings for this test alone. */
    sets: (others: object) => useSettings('scripted-otherwise', others),

    /** Waits for the run that was just started, where the screen still shows the one before. */
    async seesVerdict(task: string, heading: string) {
      await user.sidebar.locator('p.clamped').getByText(task).waitFor();
      await user.seesHeading(heading);
      await user.waitsForTheEnd();
    },

    /** Where the user types while something happens. Each checks that every word arrived. */
    places: {
      'a file': {
        prepare: () => user.openFile('notes.txt'),
        async typeThrough(happen: () => Promise<unknown>) {
          await user.page.locator('.editor-instance .view-lines').first().click();
          const text = await typeThrough(user.page, happen);
          await user.page.keyboard.press('ControlOrMeta+S');
          await eventually(() => assert.equal(shop.read('notes.txt'), text));
        },
      },
      'the Task box': {
        prepare: () => Promise.resolve(),
        async typeThrough(happen: () => Promise<unknown>) {
          await user.field('Task').click();
          const text = await typeThrough(user.page, happen);
          assert.equal(await user.field('Task').inputValue(), text);
        },
      },
    },
  };
}
