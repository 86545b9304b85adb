import { buildSync } from 'esbuild';
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { seededRandom } from '../../src/base/random';
import { openEpisodeStore } from '../../src/library/episodes/episode-store';
import { openStore } from '../../src/library/store';
import { makeRepository, temporaryFolder } from '../support/repository';
import { sampleGroup } from '../support/store-samples';

const KILLS_PER_WRITER = Number(process.env.GRPO_TEST_KILLS ?? 8);

describe('several processes', () => {
  let script: string;

  // Bundled once, since each of the many processes would otherwise spend its life compiling.
  before(() => {
    script = join(temporaryFolder(), 'writer.mjs');
    buildSync({
      entryPoints: [fileURLToPath(new URL('../support/store-writer.ts', import.meta.url))],
      outfile: script,
      bundle: true,
      platform: 'node',
      format: 'esm',
      mainFields: ['module', 'main'],
      banner: {
        js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);",
      },
    });
  });

  const setUp = () => makeRepository({ '.grpo/lessons/counter.md': '0\n' });

  function startWriter(root: string, name: string, rounds: string) {
    const child = spawn(process.execPath, [script, root, name, rounds], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    let output = '';
    child.stdout.on('data', (chunk) => (output += chunk));
    const ended = once(child, 'close').then(([code]) => {
      assert.ok(!code, `${name} failed`);
      return output.split('\n').slice(0, -1);
    });
    return { child, ended, started: Promise.race([once(child.stdout, 'data'), ended]) };
  }

  /** Returns how many edits the counter lesson has had. */
  async function assertIntact({ root, status }: ReturnType<typeof setUp>, confirmed: string[]) {
    const { evidence, lessons, problems } = await openStore({ root }).library();
    const stored = await openEpisodeStore({ root }).load();
    assert.deepEqual([...problems, ...stored.problems], []);

    for (const id of confirmed) {
      assert.ok(
        evidence.some((event) => event.id === id),
        `event ${id}`,
      );
      assert.ok(
        stored.catalogue.all().some(({ run }) => run === id),
        `episode ${id}`,
      );
      assert.equal(
        lessons.some(({ text }) => text === id),
        /[02468]$/.test(id),
        `lesson ${id}`,
      );
    }
    const counts = evidence.map((event) => (event.type === 'group' ? event.tokens : -1));
    assert.deepEqual(
      counts.sort((a, b) => a - b),
      [...evidence.keys()],
    );

    for (const line of status().trimEnd().split('\n')) {
      assert.match(line, /^.. \.grpo\/(lessons\/[\w-]+\.md|evidence\/[\d-]+\/[\w-]+\.json)$/);
    }
    return Number(lessons.find(({ id }) => id === 'counter')?.text);
  }

  it('lose nothing when they write at once', async () => {
    const repository = setUp();
    const writers = ['a', 'b', 'c', 'd'].map((name) => startWriter(repository.root, name, '10'));
    const confirmed = (await Promise.all(writers.map(({ ended }) => ended))).flat();
    assert.equal(await assertIntact(repository, confirmed), 40);
  });

  it('lose and corrupt nothing when killed at random points', async () => {
    const repository = setUp();
    const confirmed: string[] = [];

    async function killRepeatedly(name: string) {
      const random = seededRandom(name);
      for (let life = 0; life < KILLS_PER_WRITER; life++) {
        const { child, started, ended } = startWriter(repository.root, `${name}${life}`, '1000');
        await started;
        await sleep(random() * 100);
        child.kill('SIGKILL');
        confirmed.push(...(await ended));
      }
    }
    await Promise.all(['a', 'b', 'c'].map(killRepeatedly));

    const edits = await assertIntact(repository, confirmed);
    assert.ok(edits >= confirmed.length && edits <= confirmed.length + 3 * KILLS_PER_WRITER);
  });

  it('wait for a live holder of the lock, and pass a dead one', async () => {
    const { root } = setUp();
    const { child, started, ended } = startWriter(root, 'holder', 'hold');
    await started;

    const change = openStore({ root }).change(() => ({ events: [sampleGroup('a')] }));
    const raceFor = (ms: number) =>
      Promise.race([change.then(() => 'done'), sleep(ms, 'waiting', { ref: false })]);
    const whileAlive = await raceFor(300);
    child.kill('SIGKILL');
    await ended;

    assert.equal(whileAlive, 'waiting');
    // Well short of the silence after which any claim lapses.
    assert.equal(await raceFor(10_000), 'done');
  });

  it("clear another machine's silent claim, and what a killed writer left", async () => {
    const { root, write } = setUp();
    const leftovers = ['.grpo/local/locks/library/abcdef-1-abcdef', '.grpo/local/scratch/a.tmp'];
    for (const file of leftovers) {
      write({ [file]: '' });
      utimesSync(join(root, file), 1e9, 1e9);
    }
    await openStore({ root }).change(() => ({ events: [sampleGroup('a')] }));
    for (const file of leftovers) assert.deepEqual(readdirSync(join(root, file, '..')), []);
  });
});
