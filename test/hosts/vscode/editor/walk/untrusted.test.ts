import assert from 'node:assert/strict';
import { makeRepository } from '../../../../support/repository';
import { LESSON, SHOP } from '../support/shop';
import { inWindow, TABS } from './user';

describe('in a workspace that is not trusted', () => {
  const shop = makeRepository({
    ...SHOP,
    '.grpo/lessons/cents.md': `---\npaths: [legacy/**]\n---\n${LESSON}\n`,
  });
  // The banner arrives late, and moves the window from under the pointer.
  const settings = { 'security.workspace.trust.banner': 'never' };
  const user = inWindow(() => ({ open: shop.root, trusted: false, settings }));

  it('shows the lessons, with no way to change them', async () => {
    await user.openSidebar();
    await user.turnsTo('Lessons');
    await user.row(LESSON).waitFor();
    await user.button('Manage Trust').waitFor();
    // Finding that it is stale would run git in this folder.
    await user.row(LESSON).getByText('unproven').waitFor();
    await user.screenshot('untrusted.png');

    const changing = /^(Add|Edit|Delete|Retire|Pin|Evolve|Practice|Measure|Solve)/;
    for (const tab of TABS) {
      await user.turnsTo(tab);
      await user.findsItSound();
      assert.equal(await user.sidebar.getByRole('button', { name: changing }).count(), 0);
    }
  });

  it('runs nothing, and says why', async () => {
    for (const command of [
      'Solve with Lessons',
      'Measure Lessons',
      'Check Setup',
      'Apply the Winner',
    ]) {
      await user.runCommand(`GRPO: ${command}`);
      await user
        .notification('not trusted')
        .getByRole('button', { name: 'Manage Trust' })
        .waitFor();
      await user.runCommand('Notifications: Clear All Notifications');
      await user.notification('not trusted').waitFor({ state: 'detached' });
    }
    assert.equal(shop.git('status', '--porcelain', '--ignored'), '');
  });
});

describe('when the folder is closed', () => {
  const user = inWindow(() => ({ open: makeRepository(SHOP).root }));

  it('asks for another', async () => {
    await user.openSidebar();
    await user.reload('Workspaces: Close Workspace');
    await user.runCommand('GRPO: Solve with Lessons');
    await user
      .notification('No folder is open')
      .getByRole('button', { name: 'Open Folder' })
      .waitFor();
    await user.openSidebar();
    await user.button('Open Folder').waitFor();
  });
});
