import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { coChangeSeeds } from '../../src/learning/seeding/co-changes';
import { closeModels, developer } from '../support/cli';
import { CORRECTIONS, homeWithConversations, SECRET } from '../support/conversations';

/** Oldest first. Each line is a commit's files. */
function seedsOf(commits: string[], { gone = [] } = {}) {
  const history = commits.map((line, at) => ({ id: `c${at + 1}`, paths: line.split(' ') }));
  const files = [...new Set(history.flatMap(({ paths }) => paths))];
  return coChangeSeeds(
    history.toReversed(),
    files.filter((path) => !gone.includes(path)),
  );
}

const times = (amount: number, line: string) => Array<string>(amount).fill(line);
const OTHER_WORK = times(40, 'src/other.js');

describe('files that change together', () => {
  it('give one lesson for a pair, dated to the commit with which the habit showed', () => {
    assert.deepEqual(seedsOf([...times(7, 'src/routes.js src/menu.js'), ...OTHER_WORK]), [
      {
        text: 'When you change `src/routes.js`, check `src/menu.js`: it usually changes too.',
        domain: 'change-together',
        paths: ['src/routes.js'],
        commit: 'c5',
      },
    ]);
  });

  it('give a lesson for everywhere when a changelog follows every change of behaviour', () => {
    const commits = ['a', 'b', 'c'].flatMap((name) =>
      times(5, `src/${name}.js test/${name}.test.js CHANGES.md`),
    );
    assert.deepEqual(
      seedsOf([...commits, ...OTHER_WORK]).map(({ text, paths }) => [text, paths]),
      [['When you change behaviour, check `CHANGES.md`: it usually changes too.', []]],
    );
  });

  const IDLE = {
    'a few commits': times(4, 'src/a.js docs/a.md'),
    "a file's own test": times(9, 'src/cart.js test/cart.test.js'),
    'a habit that has lapsed': [...times(60, 'src/a.js docs/a.md'), ...times(20, 'src/a.js')],
    'a file that is in most commits': [
      ...times(6, 'src/a.js src/core.js'),
      ...times(90, 'src/core.js'),
    ],
    'a secret file': times(9, 'src/a.js .env'),
    'a file that is gone': times(9, 'src/a.js docs/gone.md'),
  };
  for (const [what, commits] of Object.entries(IDLE)) {
    it(`give none for ${what}`, () => {
      assert.deepEqual(seedsOf([...commits, ...OTHER_WORK], { gone: ['docs/gone.md'] }), []);
    });
  }
});

describe('grpo lessons seed', () => {
  afterEach(closeModels);
  const FILES = { 'src/money.js': 'exports.toCents = (amount) => amount * 100;\n' };

  it('puts what history shows on trial, once, without a model', async () => {
    const user = await developer(FILES);
    assert.match((await user.grpo('lessons', 'seed')).stdout, /found no new lesson/);
    assert.ok(!existsSync(join(user.root, '.grpo')));

    for (let turn = 0; turn < 12; turn++) {
      const paths = turn % 2 ? ['src/money.js'] : ['src/routes.js', 'docs/api.md'];
      user.write(Object.fromEntries(paths.map((path) => [path, `// ${turn}\n`])));
      user.commit();
    }
    const { lessons } = await user.json('lessons', 'seed');
    assert.deepEqual(
      lessons.map(({ status, paths }) => [status, paths]),
      [['trial', ['src/routes.js']]],
    );
    assert.match(lessons[0].text, /check `docs\/api\.md`/);

    await user.grpo('lessons', 'retire', lessons[0].id);
    assert.deepEqual((await user.json('lessons', 'seed')).lessons, []);
    assert.equal(user.model.requests.length, 0);
  });

  it("reads this folder's corrections only when asked, and commits none of their words", async () => {
    const drafts = [
      'When handling money, convert it with `toCents`.',
      'When formatting dates, call `prettyDate`.',
      `When in doubt: ${CORRECTIONS.codex}`,
    ];
    const reflector = [JSON.stringify({ operations: drafts.map((text) => ({ op: 'add', text })) })];
    const user = await developer(FILES, { reflector });
    const env = { HOME: homeWithConversations(user.root), CLAUDE_CONFIG_DIR: '', CODEX_HOME: '' };
    const seed = async (...flags) =>
      JSON.parse((await user.start(['lessons', 'seed', '--json', ...flags], { env })).stdout);

    await seed();
    const listed = await seed('--conversations', '--list');
    assert.deepEqual(
      listed.map(({ text }) => text).sort(),
      Object.values(CORRECTIONS)
        .map((text) => text.replace(SECRET, '[redacted]'))
        .sort(),
    );
    assert.deepEqual([user.model.requests, existsSync(join(user.root, '.grpo'))], [[], false]);

    const { lessons } = await seed('--conversations');
    assert.deepEqual(
      lessons.map(({ text, status }) => [text, status]),
      [[drafts[0], 'trial']],
    );
    const [{ text: sent }] = user.model.requests;
    assert.ok(sent.includes(CORRECTIONS.codex) && sent.includes('I edited src/money.js.'));
    for (const text of [sent, user.read('.grpo/local/corrections.json')]) {
      assert.ok(!text.includes(SECRET) && !text.includes('another project'));
    }
    user.commit();
    assert.throws(() => user.git('grep', '--fixed-strings', 'in floats', 'HEAD'));

    assert.match((await seed('--conversations')).message, /No new correction/);
    assert.equal(user.model.requests.length, 1);
  });
});
