import assert from 'node:assert/strict';
import { join } from 'node:path';
import { DEFAULT_CONFIG } from '../../src/library/config';
import { openEpisodeStore } from '../../src/library/episodes/episode-store';
import { openMemory } from '../../src/library/episodes/memory';
import { seedFromCommits } from '../../src/library/episodes/seed';
import { openHistory } from '../../src/workspace/history';
import { git, makeRepository, temporaryFolder } from '../support/repository';

const { signal } = new AbortController();
const common = { config: { ...DEFAULT_CONFIG.episodes, minEpisodes: 1 }, now: () => new Date() };

const seed = (root: string) =>
  seedFromCommits({
    ...common,
    history: openHistory({ root }),
    store: openEpisodeStore({ root }),
    signal,
  });

describe('seeding from commits', () => {
  let repository: ReturnType<typeof makeRepository>;
  let root: string;

  before(() => {
    repository = makeRepository({ 'app/src/é price.js': 'float\n' });
    root = join(repository.root, 'app');
    const commits = {
      'Sum prices in cents\n\nSigned-off-by: test': {
        'app/src/é price.js': 'cents\n',
        'app/test/price.test.js': 'expected\n',
        'app/.env': 'PRIVATE=1\n',
      },
      'Rewrite it all': { 'app/src/big.js': 'line\n'.repeat(100) },
      'Describe it': { 'app/README.md': 'Words\n' },
      'Add a logo': { 'app/logo.png': '\0' },
      'Change another package': { 'other/a.js': 'a\n' },
      'chore: bump': { 'app/src/version.js': '2\n' },
    };
    for (const [message, files] of Object.entries(commits)) {
      repository.write(files);
      repository.commit(message);
    }
    repository.git('config', 'diff.noprefix', 'true');
    repository.git('config', 'color.ui', 'always');
  });

  it('keeps the source part of small commits in the workspace, once', async () => {
    assert.deepEqual(await seed(root), { found: 1, added: 1 });
    assert.deepEqual(await seed(root), { found: 1, added: 0 });

    const [{ situation, diff }] = (await openEpisodeStore({ root }).load()).catalogue.all();
    assert.deepEqual(situation, {
      task: 'Sum prices in cents',
      targets: ['test/price.test.js'],
      files: ['src/é price.js'],
      failure: '',
    });
    assert.match(diff, /^--- "?a\/src\/.*\n.*\n@@.*\n-float\n\+cents\n$/);
    assert.equal(repository.status(), '');
  });

  it('shows them to real tasks, and never to a practice task', async () => {
    await seed(root);
    const memory = await openMemory({
      ...common,
      store: openEpisodeStore({ root }),
      onNotice: assert.fail,
    });
    const situation = { task: 'Sum prices in cents', targets: [], files: [], failure: '' };
    const options = { promoted: [], alreadyShown: [], signal };

    assert.equal((await memory.recall(situation, options)).length, 1);
    assert.deepEqual(
      await memory.recall(situation, { ...options, secret: { key: 'any', reference: [] } }),
      [],
    );
  });

  it("reads the workspace's commits when a hook has pointed git at another repository", async () => {
    process.env.GIT_DIR = join(makeRepository({ 'a.js': 'a\n' }).root, '.git');
    try {
      assert.equal((await seed(root)).found, 1);
    } finally {
      delete process.env.GIT_DIR;
    }
  });

  it('finds nothing before the first commit, and says so outside a repository', async () => {
    const folder = temporaryFolder();
    await assert.rejects(seed(folder), { name: 'Fault', message: /Past commits cannot be read/ });
    git(folder, 'init', '--quiet');
    assert.deepEqual(await seed(folder), { found: 0, added: 0 });
  });
});
