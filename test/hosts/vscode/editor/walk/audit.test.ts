import assert from 'node:assert/strict';
import { GUIDE, ruleKeeper, TRIMMED } from '../../../../support/audited';
import { closeModels } from '../../../../support/cli';
import { eventually } from '../support/eventually';
import { inWindow } from './user';

const AUDIT_MS = 240_000;

describe('auditing a rule file', function () {
  this.timeout(2 * AUDIT_MS);
  let project: Awaited<ReturnType<typeof ruleKeeper>>;

  const user = inWindow(async () => {
    project = await ruleKeeper();
    // An audit that a cap stopped keeps its seed, so the verdicts below are always the same.
    await project.grpo('audit', '--seed', '1', '--max-tokens', '9000');
    const { baseUrl } = project.model;
    const settings = { 'grpo.model.baseUrl': baseUrl, 'grpo.model.name': 'scripted' };
    return { open: project.root, settings };
  });
  after(closeModels);

  const line = (text: string) => user.page.locator('.view-line').filter({ hasText: text });

  it('states the cost, shows each verdict beside its rule, and cuts only when told to', async () => {
    const spent = project.model.requests.length;
    await user.runCommand('GRPO: Audit Rule File');
    await user.sees(/Expect up to \d+ rollouts: roughly/);
    await user.press('Not Now');
    await user.seesHeading('Unfinished audit');
    await user.screenshot('audit-unfinished.png');
    assert.equal(project.model.requests.length, spent);

    await user.press('Resume Audit');
    await user.press('Start');
    await user.sidebar.getByText('AGENTS.md helps: on 7 tasks').waitFor({ timeout: AUDIT_MS });
    await line('+100 points').waitFor();
    await line('untested').waitFor();
    await user.page.locator('.squiggly-warning').first().waitFor();
    await user.findsItSound();
    await user.screenshot('audit-result.png');

    await user.page.locator('.view-line').getByText('no measurable effect').hover();
    await user.page.locator('.monaco-hover').getByText('Could have shown').waitFor();
    await user.screenshot('audit-hover.png');
    await user.page.keyboard.press('Escape');

    await user.page.getByText('Review 3 cuts').click();
    await user.page.locator('.multiDiffEditor').getByText('stocktake').first().waitFor();
    await user.screenshot('audit-diff.png');
    await user.pick('Cancel');
    await line('untested').waitFor();
    assert.equal(project.read('AGENTS.md'), GUIDE);

    await user.press('Review Proposed Diff');
    await user.pick('Apply');
    await eventually(() => assert.equal(project.read('AGENTS.md'), TRIMMED));
    await user.button('Review Proposed Diff').waitFor({ state: 'detached' });
    await user.page.locator('.squiggly-warning').first().waitFor({ state: 'detached' });
    await line('no measurable effect').waitFor();

    await user.page.getByText('Audit: AGENTS.md helps').waitFor();
    await user.press('Open Report');
    await user.report.getByRole('heading', { name: 'What is AGENTS.md worth?' }).waitFor();
    assert.equal(await user.report.locator('main b').count(), 0);
    await user.screenshot('audit-report.png');
  });
});
