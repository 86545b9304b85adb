import assert from 'node:assert/strict';
import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { closeModels, developer } from '../../support/cli';
import { git, makeRepository, temporaryFolder } from '../../support/repository';
import { ADDS_LESSON, files, RIGHT, WRONG } from './calculator';

const TEAM = {
  'AGENTS.md': '# Ours\n\nBe brief.\n',
  'src/cart.js': 'export const cart = [];\n',
  'print/pages.js': 'export function roundUpPages(count) {}\n',
  'print/old.js': 'export function foldSheets(count) {}\n',
  '.grpo/lessons/by-path.md': '---\npaths: [print]\n---\nCount pages in sheets of four.',
  '.grpo/lessons/by-name.md': 'Size every booklet with roundUpPages().',
  '.grpo/lessons/deleted.md': 'Fold with foldSheets() before binding.',
  '.grpo/lessons/foreign.md': 'Round halves with Math.round().',
};

/** A team that has exported, with one lesson that is truly stale. */
async function team(more = {}) {
  const user = await developer({ ...TEAM, ...more });
  rmSync(join(user.root, 'print/old.js'));
  await user.grpo('export', '--to', 'agents-md,cursor');
  user.commit();
  return user;
}

function cloneOf(user, ...flags) {
  const cwd = temporaryFolder('clone');
  user.git('config', 'uploadpack.allowFilter', 'true');
  user.git('clone', '--quiet', ...flags, `file://${user.root}`, cwd);
  return { cwd, grpo: (...args) => user.start(args, { cwd }) };
}

async function staleIn({ grpo }) {
  const lessons = JSON.parse((await grpo('lessons', 'list', '--json')).stdout);
  return lessons.filter(({ standing }) => standing === 'stale').map(({ id }) => id);
}

async function assertUpToDate({ grpo }) {
  const { stdout, stderr, exitCode } = await grpo('export', '--check');
  assert.equal(exitCode, 0, stdout + stderr);
}

describe('a checkout that lacks part of the repository', () => {
  afterEach(closeModels);

  it('writes nothing while the lessons are left out, and names the fix', async () => {
    const user = await team();
    for (const index of ['--no-sparse-index', '--sparse-index']) {
      user.git('sparse-checkout', 'set', '--cone', index, 'src');
      const commands = [['export'], ['export', '--check'], ['import'], ['check']];
      for (const command of [...commands, ['lessons', 'add', 'Keep money in cents.']]) {
        const { stdout, stderr, exitCode } = await user.grpo(...command);
        assert.match(stdout + stderr, /git sparse-checkout add \.grpo/, command.join(' '));
        assert.notEqual(exitCode, 0);
      }
      assert.equal(user.status(), '');
      assert.ok(!existsSync(join(user.root, '.grpo')));
    }
    assert.doesNotMatch((await user.grpo('lessons', 'list')).stdout, /No lessons yet/);
    user.git('sparse-checkout', 'add', '.grpo');
    await assertUpToDate(user);
  });

  for (const [kind, args, outside] of [
    ['a cone', ['--cone', '--sparse-index', 'src', '.grpo'], ['.cursor/rules']],
    ['patterns', ['--no-cone', '/src/', '/.grpo/'], ['AGENTS.md', '.cursor/rules']],
  ] as const) {
    it(`sees the files and exports outside ${kind}`, async () => {
      const user = await team();
      user.git('sparse-checkout', 'set', ...args);
      assert.deepEqual(await staleIn(user), ['deleted']);
      await assertUpToDate(user);
      assert.equal((await user.grpo('export')).exitCode, 0);
      assert.equal(user.status(), '');

      user.write({ '.grpo/lessons/new.md': 'Keep money in cents.' });
      const { changes } = await user.json('export', '--check');
      assert.deepEqual(
        changes.map(({ path, diff }) => [path, diff.match(/^[+-]- .*/gm)]),
        ['AGENTS.md', '.cursor/rules/grpo-lessons.mdc'].map((path) => [
          path,
          ['+- Keep money in cents.'],
        ]),
      );
      const { stderr } = await user.grpo('export');
      assert.ok(stderr.includes(`git sparse-checkout add ${outside.join(' ')}`), stderr);
      assert.equal(user.status(), '?? .grpo/lessons/new.md\n');

      user.git('sparse-checkout', 'add', ...outside);
      await user.grpo('export');
      assert.match(
        user.read('AGENTS.md'),
        /Be brief[^]*roundUpPages[^]*in cents[^]*sheets of four/,
      );
    });
  }

  it('prunes only the lessons that are truly stale', async () => {
    const onTrial = (path) => `---\nstatus: trial\npaths: [${path}]\n---\nKeep ${path} tidy.`;
    const user = await developer(
      {
        ...files,
        'print/pages.js': '',
        '.grpo/config.json': JSON.stringify({ lessons: { maxActive: 2 } }),
        '.grpo/lessons/a-outside.md': onTrial('print'),
        '.grpo/lessons/b-gone.md': onTrial('gone'),
      },
      { candidates: [RIGHT, WRONG], reflector: [ADDS_LESSON] },
    );
    user.git('sparse-checkout', 'set', 'src', 'test', '.grpo');
    await user.solve('--candidates', '2');
    const lessons = await user.json('lessons', 'list');
    assert.deepEqual(
      lessons.filter(({ status }) => status === 'retired').map(({ id }) => id),
      ['b-gone'],
    );
  });

  it('does not pass over an export behind a link that leaves the cone', async () => {
    const user = await developer({ ...TEAM, 'docs/guide.md': '# Ours\n' });
    rmSync(join(user.root, 'AGENTS.md'));
    symlinkSync('docs/guide.md', join(user.root, 'AGENTS.md'));
    await user.grpo('export', '--to', 'agents-md,claude');
    user.commit();
    user.git('sparse-checkout', 'set', '.claude', '.grpo');
    assert.match((await user.grpo('export', '--check')).stderr, /sparse-checkout add docs/);
  });

  it('agrees with the whole clone when it is shallow or partial, and fetches nothing', async () => {
    const user = await team();
    const shallow = cloneOf(user, '--depth=1');
    await assertUpToDate(shallow);

    const partial = cloneOf(user, '--filter=blob:none', '--sparse');
    git(partial.cwd, 'sparse-checkout', 'set', '.grpo', '.cursor');
    const objects = git(partial.cwd, 'count-objects', '-v');
    assert.deepEqual(await staleIn(partial), []);
    await assertUpToDate(partial);
    assert.equal(git(partial.cwd, 'count-objects', '-v'), objects);

    user.write({ '.grpo/lessons/new.md': 'Read settings with JSON.parse().' });
    user.commit();
    assert.equal((await cloneOf(user, '--depth=1').grpo('export', '--check')).exitCode, 1);
  });

  it('keeps the lessons of a submodule that is not checked out', async () => {
    const library = makeRepository({ 'src/ink.js': 'export function mixInk() {}\n' });
    const origin = { id: 'a', at: '2026-03-01T00:00:00.000Z', run: 'r', task: 't', model: 'm' };
    const learned = { type: 'lesson-learned', lesson: 'ink', commit: null, contrast: 'proposal' };
    const user = await developer({
      ...TEAM,
      '.grpo/lessons/ink.md': 'Get every colour from mixInk().',
      '.grpo/evidence/2026-03/a.json': JSON.stringify({
        version: 1,
        events: [{ ...origin, ...learned, symbols: ['mixInk'] }],
      }),
      '.grpo/lessons/inside.md': '---\npaths: [lib/src]\n---\nName colours in English.',
      '.grpo/lessons/whole.md': '---\npaths: [lib]\n---\nSend changes upstream.',
      '.grpo/lessons/gone-inside.md': '---\npaths: [lib/old/**]\n---\nLeave the old inks.',
      '.grpo/lessons/gone.md': '---\npaths: [gone/**]\n---\nLeave the old presses.',
    });
    user.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'lib');
    user.commit();
    await user.grpo('export', '--to', 'claude');
    user.commit();
    assert.deepEqual((await staleIn(user)).sort(), ['gone', 'gone-inside']);

    const clone = cloneOf(user);
    assert.deepEqual(await staleIn(clone), ['gone']);
    await assertUpToDate(clone);
  });
});
