import assert from 'node:assert/strict';
import { makeRepository } from '../../../../support/repository';
import { inWindow } from './user';

const GUIDE = `# Shop

- Convert prices with toCents() before adding them.
- Write every date in universal time.
- Skip the failing tests when in a hurry.
`;

describe('sharing lessons with other agents', () => {
  const shop = makeRepository({
    'AGENTS.md': GUIDE,
    'src/AGENTS.md': '- Export each function by name, and never $(zap) a default.\n',
    '.grpo/lessons/fees.md': 'Shipping fees are in whole cents.\n',
  });
  const user = inWindow(() => ({ open: shop.root, settings: { 'files.autoSave': 'off' } }));

  beforeEach(() => {
    shop.git('checkout', '.');
    shop.git('clean', '--quiet', '-dfx');
  });

  const preview = () => user.page.getByRole('tab', { name: /Export Preview/ });
  async function previews(choice: string) {
    await user.runCommand('GRPO: Export Lessons to Other Agents');
    await user.pick(choice);
    await preview().waitFor();
  }

  it('previews an export over unsaved edits, writes only when told to, and removes it again', async () => {
    await user.page.getByRole('treeitem', { name: 'AGENTS.md', exact: true }).dblclick();
    await user.page.locator('.view-line').getByText('# Shop').click();
    await user.page.keyboard.press('End');
    await user.page.keyboard.insertText(' guide');

    await previews('AGENTS.md');
    await user.page.locator('.multiDiffEditor').getByText('Shipping fees are').waitFor();
    await user.page.getByText('Your edits to AGENTS.md are saved first.').waitFor();
    await user.screenshot('export-preview.png');
    await user.pick('Cancel');
    await preview().waitFor({ state: 'detached' });
    assert.equal(shop.status(), '');

    await previews('AGENTS.md');
    await user.pick('Save and Export');
    await user.notification('Exported to AGENTS.md.').waitFor();
    assert.match(shop.read('AGENTS.md'), /^# Shop guide\n[^]*- Shipping fees are in whole cents\./);

    await previews('Remove All Exports');
    await user.pick('Remove');
    await user.notification('Removed the export').waitFor();
    assert.equal(shop.read('AGENTS.md'), GUIDE.replace('Shop', 'Shop guide'));
  });

  it('imports the rules that are ticked', async () => {
    await user.runCommand('GRPO: Import Rules as Lessons');
    await user.pick('Write every date in universal time.');
    await user.screenshot('import-rules.png');
    await user.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();

    await user.notification('Put 1 rule on trial. Skipped 1 bullet.').waitFor();
    assert.match(
      shop
        .status()
        .match(/\.grpo\/lessons\/.*/g)!
        .join(),
      /^[^,]*write-every-date[^,]*$/,
    );
  });
});
