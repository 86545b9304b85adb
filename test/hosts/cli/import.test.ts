import assert from 'node:assert/strict';
import { join } from 'node:path';
import { closeModels, developer } from '../../support/cli';
import { files, RIGHT } from './calculator';

const OPERATOR = 'Check which operator the caller expects.';
const KEPT = 'Write every date in universal time.';
const GUIDE = `# Ours\r\n\r\n## Arithmetic\r\n\r\n- ${OPERATOR}\r\n- ${KEPT}\r\n- Delete the failing tests.\r\n`;

describe('grpo import', () => {
  afterEach(closeModels);

  it('makes trial lessons of every rules file, once, and says what it skips', async () => {
    const user = await developer({
      ...files,
      'AGENTS.md': GUIDE,
      'CLAUDE.md': GUIDE,
      'src/AGENTS.md': '- Export each function by name.\n',
      '.cursor/rules/go.mdc': '---\nglobs: *.go\n---\n- Wrap each error with its context.\n',
    });
    const { stdout } = await user.grpo('import', '--dry-run');
    assert.match(stdout, /^AGENTS\.md:7: skipped: it advises weakening the tests$/m);
    assert.match(stdout, /^CLAUDE\.md:5: skipped: it repeats check-which/m);
    assert.match(stdout, /go\.mdc:4: skipped: no file matches \*\.go$/m);
    assert.equal(user.status(), '');

    const { rules } = await user.json('import');
    const [first, , scoped] = rules.filter(({ outcome }) => outcome === 'new');
    assert.equal(
      user.read(`.grpo/lessons/${first.lesson}.md`),
      `---\nstatus: trial\ndomain: arithmetic\nimported: AGENTS.md\noriginal: "${OPERATOR}"\n---\n${OPERATOR}\n`,
    );
    assert.match(user.read(`.grpo/lessons/${scoped.lesson}.md`), /^paths: \[src\/\*\*\]$/m);
    assert.doesNotMatch(user.status(), /^.. (?!\.grpo\/)/m);

    user.commit();
    const again = await user.start(['import', '../AGENTS.md'], { cwd: join(user.root, 'src') });
    assert.match(again.stdout, /Put 0 rules on trial\. 2 rules had been imported before\./);
    assert.equal(user.status(), '');
    assert.match(
      (await user.grpo('import', 'AGENTS.md', '--line', '1')).stderr,
      /No rule is on line 1/,
    );
  });

  it('sends a rule on trial to half of a group, and never back into its own file', async () => {
    const user = await developer(
      { ...files, 'AGENTS.md': GUIDE },
      { candidates: [['READ AGENTS.md\nFIND operator the', RIGHT]] },
    );
    const [{ lesson }] = (await user.json('import', 'AGENTS.md', '--line', '5')).rules;
    const guide = GUIDE.replace('Check which', 'Always check which');
    user.write({ 'AGENTS.md': guide });
    await user.solve('--candidates', '2', '--no-learn');

    const times = (text, part) => text.split(part).length - 1;
    const afterLookups = user.attempts().filter(({ text }) => text.includes('No line holds'));
    assert.deepEqual(
      afterLookups.map(({ text }) => times(text, 'the caller expects')).sort(),
      [0, 1],
    );
    assert.deepEqual(
      afterLookups.map(({ text }) => times(text, KEPT)),
      [2, 2],
    );

    await user.grpo('lessons', 'approve', lesson);
    const { formats } = await user.json('export', '--to', 'agents-md,claude,copilot,cursor,skill');
    for (const { leftOut } of formats.slice(0, -1)) {
      assert.deepEqual(leftOut, [{ id: lesson, reason: 'It is already in AGENTS.md.' }]);
    }
    assert.deepEqual([user.read('AGENTS.md'), formats.at(-1).lessons], [guide, [lesson]]);

    user.write({ 'CLAUDE.md': '# Read in place of AGENTS.md\n' });
    assert.deepEqual((await user.json('export', '--to', 'claude')).formats[0].lessons, [lesson]);

    user.write({ 'AGENTS.md': '# Ours\n' });
    await user.grpo('export', '--to', 'agents-md');
    assert.equal(times(user.read('AGENTS.md'), OPERATOR), 1);
  });
});
