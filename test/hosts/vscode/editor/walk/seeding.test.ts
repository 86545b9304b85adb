import assert from 'node:assert/strict';
import { closeModels, developer } from '../../../../support/cli';
import { CORRECTIONS, homeWithConversations } from '../../../../support/conversations';
import { adding } from '../../../../support/trainee';
import { inWindow } from './user';

const LESSON = 'When handling money, convert it with `toCents`.';

describe('giving a new library a start', () => {
  let project: Awaited<ReturnType<typeof developer>>;

  const user = inWindow(async () => {
    const files = { 'src/money.js': 'exports.toCents = (amount) => amount * 100;\n' };
    project = await developer(files, { reflector: [adding(LESSON)] });
    for (let turn = 0; turn < 12; turn++) {
      const paths = turn % 2 ? ['src/other.js'] : ['src/routes.js', 'docs/api.md'];
      project.write(Object.fromEntries(paths.map((path) => [path, `// ${turn}\n`])));
      project.commit();
    }
    const home = homeWithConversations(project.root);
    const env = { HOME: home, CLAUDE_CONFIG_DIR: '', CODEX_HOME: '' };
    const settings = { 'grpo.model.baseUrl': project.model.baseUrl, 'grpo.model.name': 'scripted' };
    return { open: project.root, env, settings };
  });
  after(closeModels);

  it('finds lessons in history, and in the corrections that are left ticked', async () => {
    await user.openSidebar();
    await user.turnsTo('Lessons');
    await user.press('Find Lessons in History');
    await user.sees('put 1 lesson on trial');
    await user.row('docs/api.md').waitFor();

    await user.runCommand('GRPO: Learn from My Corrections to Other Agents');
    await user.pick(CORRECTIONS.copilot);
    await user.screenshot('corrections.png');
    assert.equal(project.model.requests.length, 0);
    await user.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();

    await user.row('When handling money').waitFor();
    const [{ text }] = project.model.requests;
    assert.ok(text.includes(CORRECTIONS.claude) && !text.includes(CORRECTIONS.copilot));
    await user.findsItSound();
    await user.screenshot('seeded.png');
  });
});
