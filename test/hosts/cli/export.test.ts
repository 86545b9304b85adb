import assert from 'node:assert/strict';
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { check } from 'prettier';
import { parse } from 'yaml';
import { wordingOf } from '../../../src/library/lessons/trials';
import { closeModels, developer } from '../../support/cli';
import { temporaryFolder, writeFiles } from '../../support/repository';
import { sampleGroup } from '../../support/store-samples';
import { files, RIGHT } from './calculator';

const ALL = ['--to', 'agents-md,claude,copilot', '--to', 'cursor,cline,skill'];
const GUIDE = '\uFEFF# Ours\r\n\r\nBe brief.';
const CENTS = 'Keep all money in whole cents.';
const SCOPED = 'Export each function by name.';
const UNTRIED = 'Prefer addition to subtraction.';

const LESSONS = {
  '.grpo/lessons/cents.md': CENTS,
  '.grpo/lessons/names.md': `---\npaths: [src, "*.{js,ts}"]\n---\n${SCOPED}`,
  '.grpo/lessons/untried.md': `---\nstatus: trial\n---\n${UNTRIED}`,
};

const pathsOf = ({ changes }) => changes.map(({ path }) => path);

describe('grpo export', () => {
  afterEach(closeModels);

  it('writes every format, catches drift, and comes out again without a trace', async () => {
    const user = await developer({
      ...files,
      ...LESSONS,
      'AGENTS.md': GUIDE,
      '.claude/rules/team.md': 'Ours.\n',
      '.grpo/lessons/awkward.md': '---\n---\n---\npaths: x\n---\n<!-- grpo:end -->\nSee @docs/a.md',
      '.grpo/lessons/gone.md': '---\npaths: [gone/**]\n---\nAbout a folder that is gone.',
    });
    symlinkSync('AGENTS.md', join(user.root, 'CLAUDE.md'));
    user.commit();

    const preview = await user.grpo('export', ...ALL, '--dry-run');
    assert.match(
      preview.stdout,
      /^\+- Keep all money[^]*Left out gone\. It is stale[^]*Would change 11 files/m,
    );
    assert.equal(user.status(), '');

    const { formats } = await user.json('export', ...ALL);
    const [agents, claude, copilot, cursor, cline, skill] = formats.map((one) =>
      one.files.map(user.read),
    );
    const head = (text) => parse(text.split('---\n')[1]);
    for (const { lessons } of formats) assert.deepEqual(lessons, ['awkward', 'cents', 'names']);
    assert.equal(
      agents[0],
      GUIDE +
        `

<!-- grpo:begin version=1 budget=8000 -->
<!-- Written by \`grpo export\`, which replaces this block. Edit .grpo/lessons/ instead. -->

## Lessons learned in this repository

When fixing a bug or a test: Find the root cause of the failure, and make the smallest change that removes it.

- --- paths: x --- &lt;!-- grpo:end --> See \`@docs/a.md\`
- ${CENTS}

### In \`**/*.{js,ts}\`, \`src/**\`

- ${SCOPED}

<!-- grpo:end -->`.replaceAll('\n', '\r\n'),
    );
    assert.ok(
      claude[0].includes(CENTS) && !claude[0].includes(SCOPED) && claude[1].includes(SCOPED),
    );
    assert.deepEqual(head(claude[1]), { paths: ['**/*.{js,ts}', 'src/**'] });
    assert.deepEqual(cline, claude);
    assert.deepEqual(copilot.map(head), [{ applyTo: '**' }, { applyTo: '**/*.js,**/*.ts,src/**' }]);
    assert.equal(head(cursor[0]).alwaysApply, true);
    assert.match(cursor[1], /^globs: \*\*\/\*\.js,\*\*\/\*\.ts,src\/\*\*\nalwaysApply: false$/m);
    assert.deepEqual(
      skill.map((text) => head(text).name),
      ['grpo-lessons', 'grpo-lessons'],
    );
    for (const text of [...claude, ...copilot, ...skill]) {
      assert.ok(await check(text, { parser: 'markdown' }), `Prettier would change:\n${text}`);
    }

    user.write({ 'AGENTS.md': `${agents[0]}\r\n\r\nTyped later.\r\n` });
    assert.equal((await user.grpo('export', '--check')).exitCode, 0);

    rmSync(join(user.root, '.grpo/lessons/names.md'));
    const drift = await user.json('export', '--check');
    assert.equal(drift.exitCode, 1);
    assert.deepEqual(pathsOf(await user.json('export')), pathsOf(drift));
    assert.deepEqual(readdirSync(join(user.root, '.claude/rules')), ['grpo-lessons.md', 'team.md']);

    await user.grpo('export', '--remove');
    assert.equal(user.read('AGENTS.md'), `${GUIDE}\r\n\r\nTyped later.\r\n`);
    assert.equal(user.status(), ' D .grpo/lessons/names.md\n M AGENTS.md\n');
    assert.ok(
      !readdirSync(user.root).some((name) => /^\.(agents|cursor|github|clinerules)$/.test(name)),
    );
  });

  it('counts only shared evidence, so that a clone agrees', async () => {
    const proof = ['a', 'b', 'c', 'd', 'e', 'f'].map((id) => {
      const { candidates, ...group } = sampleGroup(id);
      return {
        ...group,
        task: id,
        trials: ['untried'],
        wordings: { untried: wordingOf(UNTRIED) },
        candidates: [candidates[0], { ...candidates[1], lessons: ['untried'] }],
      };
    });
    const user = await developer({
      '.grpo/lessons/untried.md': LESSONS['.grpo/lessons/untried.md'],
      '.grpo/local/.gitignore': '*\n',
      '.grpo/local/evidence/2026-03-a.json': JSON.stringify({ version: 1, events: proof }),
    });
    const { stdout, exitCode } = await user.grpo('export', '--to', 'claude');
    assert.match(stdout, /nothing to export[^]*grpo lessons approve[^]*run `grpo share`/);
    assert.deepEqual([exitCode, user.status()], [0, '']);

    await user.grpo('share');
    await user.grpo('export', '--to', 'claude', '--budget', '500', '--no-instruction');
    assert.match(user.read('.claude/rules/grpo-lessons.md'), /repository\n\n- Prefer addition/);

    user.write({ '.grpo/lessons/long.md': 'Many words. '.repeat(30) });
    user.commit();
    const clone = temporaryFolder('clone');
    user.git('clone', '--config', 'core.autocrlf=true', '.', clone);
    const checked = await user.json('export', '--check', '--root', clone);
    assert.deepEqual([checked.exitCode, checked.changes], [0, []]);
    assert.match(checked.formats[0].leftOut[0].reason, /budget of 500 bytes/);
  });

  it("follows the team's links, and keeps a legacy file's bytes", async () => {
    const legacy = Buffer.from('Caf\xe9 rules.\n', 'latin1');
    const user = await developer({
      ...files,
      ...LESSONS,
      'docs/guide.md': legacy,
      '.clinerules': 'Old form.\n',
    });
    symlinkSync('docs/guide.md', join(user.root, 'AGENTS.md'));
    user.write({ '.gitignore': '.agents/\n', '.agents/skills/other/SKILL.md': 'Theirs.' });
    mkdirSync(join(user.root, '.claude'));
    symlinkSync('../.agents/skills', join(user.root, '.claude/skills'));
    user.commit();

    const result = await user.json('export', '--to', 'agents-md,cline,skill');
    assert.deepEqual(pathsOf(result), [
      'docs/guide.md',
      '.clinerules',
      '.agents/skills/grpo-lessons/SKILL.md',
    ]);
    assert.match(result.notes.join(), /Git ignores \.agents/);
    assert.ok(lstatSync(join(user.root, 'AGENTS.md')).isSymbolicLink());
    assert.ok(
      readFileSync(join(user.root, 'AGENTS.md'), 'latin1').startsWith('Caf\xe9 rules.\n\n<!--'),
    );

    await user.grpo('export', '--remove');
    assert.equal(user.status(), '');
  });

  it('writes nothing at all when one file must be refused', async () => {
    const user = await developer({ ...files, ...LESSONS });
    const outside = temporaryFolder();
    writeFiles(outside, { 'AGENTS.md': 'Elsewhere.\n' });
    const link = (target) => () => symlinkSync(target, join(user.root, 'AGENTS.md'));
    const write = (path, text) => () => user.write({ [path]: text });

    for (const [arrange, complaint] of [
      [write('.cursor/rules/grpo-lessons.mdc', 'Mine.'), /not written by an export/],
      [write('AGENTS.md', 'a\n<!-- grpo:begin -->\nMine.'), /AGENTS\.md:2 has an opening marker/],
      [link('CLAUDE.md'), /link that leads nowhere/],
      [link(join(outside, 'AGENTS.md')), /link that leaves the workspace/],
      [write('.grpo/lessons/torn.md', '<<<<<<< HEAD\n'), /torn\.md:1 cannot be read/],
    ] as const) {
      arrange();
      const before = user.status();
      const { exitCode, stderr } = await user.grpo('export', ...ALL);
      assert.match(stderr, complaint);
      assert.deepEqual([exitCode, user.status()], [2, before]);
      user.git('clean', '-fd');
    }
  });

  it('reaches no candidate, and no slot with a file of its own', async () => {
    const probe = `require('node:test').test('sees no export', () => {
      const paths = require('node:fs').readdirSync('.', { recursive: true });
      require('node:assert').deepEqual(paths.filter((path) => path.includes('grpo-lessons')), []);
    });`;
    const user = await developer({
      ...files,
      ...LESSONS,
      'AGENTS.md': GUIDE,
      'test/probe.test.js': probe,
      '.github/workflows/grpo-check.yml': 'run: grpo export --check\n',
    });
    const { formats } = await user.json('export', ...ALL);
    const reads = formats.flatMap((format) => `READ ${format.files[0]}`);
    const lookups = [
      ...reads,
      'FIND whole cents',
      'FIND each function',
      'READ .github/workflows/grpo-check.yml',
    ];
    user.configure({ lessons: { enabled: false } });
    user.recast({ candidates: [[lookups.join('\n'), RIGHT]] });

    const { verdict, plan } = await user.solve('--candidates', '1', '--no-learn');
    assert.deepEqual([verdict, plan.setAside, plan.targets.length], ['solved', [], 1]);
    const { text } = user.attempts().at(-1);
    assert.match(text, /Be brief[^]*Be brief[^]*No line holds "whole cents"[^]*run: grpo export/);
    for (const secret of [CENTS, SCOPED, 'Lessons learned in this'])
      assert.ok(!text.includes(secret), secret);
  });
});
