import assert from 'node:assert/strict';
import { makeRepository } from '../../../../support/repository';
import { inWindow } from './user';

describe('stopping one export', () => {
  const shop = makeRepository({ '.grpo/lessons/fees.md': 'Shipping fees are in whole cents.\n' });
  const user = inWindow(() => ({ open: shop.root }));

  it('removes its files, and leaves a note that it was meant', async () => {
    await user.runCommand('GRPO: Export Lessons to Other Agents');
    await user.pick('Cursor');
    await user.page.getByText('Changes .cursor').waitFor();
    await user.pick('Export');
    await user.notification('Exported to').waitFor();
    shop.commit();

    await user.runCommand('GRPO: Export Lessons to Other Agents');
    await user.pick('Stop Exporting to One Agent…');
    await user.page.getByPlaceholder('Which export should be removed?').waitFor();
    await user.pick('Cursor');
    await user.page.locator('.multiDiffEditor').getByText('no longer exported').waitFor();
    await user.screenshot('stop-export.png');
    await user.pick('Remove');
    await user.notification('Removed the export from').waitFor();
    assert.equal(
      shop.status(),
      ' D .cursor/rules/grpo-lessons.mdc\n?? .grpo/stopped-exports/cursor\n',
    );
  });
});
