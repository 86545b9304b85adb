import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { openCheckStore } from '../../src/app/consult/check-store';
import { openReplayStore } from '../../src/learning/evolution/replay-buffer';
import { openEpisodeStore } from '../../src/library/episodes/episode-store';
import { closeModels, developer } from '../support/cli';
import { block } from '../support/scripted-model';

const FIXTURE = 'test/fixtures/94f9d13';
const BROKEN = 'exports.add = (a, b) => a - b;';
const PRINTED = JSON.parse(readFileSync(`${FIXTURE}/printed.json`, 'utf8'));

/** The figures that may differ by CHANGELOG.md's "A task counts once as evidence". */
const RECOUNTED = {
  'lessons list': ['trials', 'utility', 'interval'],
  'instructions list': ['weight', 'share'],
};

async function upgrader(cast = {}) {
  const user = await developer({}, cast);
  cpSync(`${FIXTURE}/project`, user.root, { recursive: true });
  renameSync(join(user.root, '.grpo/local/gitignore'), join(user.root, '.grpo/local/.gitignore'));
  user.commit();

  async function printsAsBefore(command: string) {
    const { stdout, exitCode } = await user.grpo(...command.split(' '), '--json');
    assert.equal(exitCode, 0, stdout);
    const comparable = (json: string) =>
      JSON.parse(json, (key, value) => (RECOUNTED[command]?.includes(key) ? typeof value : value));
    const before = comparable(JSON.stringify(PRINTED[command]));
    const today = comparable(stdout.replaceAll(user.root, '<root>'));
    assert.deepEqual(keysOf(before, today), before);
  }
  return { ...user, printsAsBefore };
}

/** Today's value without what a release may add: keys, and sentences at the end of a message. */
function keysOf(old, today, key?: string) {
  if (key === 'message' && today.startsWith(`${old} `)) return old;
  if (!(old instanceof Object && today instanceof Object)) return today;
  if (Array.isArray(today)) return today.map((item, index) => keysOf(old[index], item));
  return Object.fromEntries(
    Object.keys(old).map((key) => [key, keysOf(old[key], today[key], key)]),
  );
}

function contentsOf(root: string) {
  const files = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((file) => !file.startsWith(join(root, '.git/')));
  return Object.fromEntries(files.map((file) => [file, readFileSync(file, 'latin1')]));
}

describe('a .grpo/ that commit 94f9d13 wrote', () => {
  afterEach(closeModels);

  const reading = [
    'check',
    'lessons list',
    'lessons search crates',
    'instructions list',
    'tasks list',
    'runs',
    'show',
    'show --candidate 1 --transcript --output',
    'report',
    'export --check',
  ];
  for (const command of reading) {
    it(`gives "${command}" what it gave then, and keeps every byte`, async () => {
      const user = await upgrader();
      const before = contentsOf(user.root);
      await user.printsAsBefore(command);
      const after = contentsOf(user.root);
      // The one purpose of `report` is to draw that page again.
      const page = join(user.root, '.grpo/local/report.html');
      if (command === 'report') after[page] = before[page];
      assert.deepEqual(after, before);
    });
  }

  it('has all its episodes, replayed failures and checks, which no command lists', async () => {
    const { root, read } = await upgrader();
    const stored = (path: string) => JSON.parse(read(`.grpo/local/${path}`));
    const byId = (a, b) => a.id.localeCompare(b.id);

    const { catalogue, problems } = await openEpisodeStore({ root }).load();
    const episodes = catalogue.all();
    const written = readdirSync(join(root, '.grpo/local/episodes'))
      .flatMap((name) => stored(`episodes/${name}`).episodes)
      .sort(byId);
    assert.deepEqual(problems, []);
    assert.deepEqual(keysOf(written, episodes.toSorted(byId)), written);

    const { failures, tasks } = stored('replay.json');
    const replay = await openReplayStore({ root }).read();
    assert.deepEqual(keysOf({ failures, tasks }, replay), { failures, tasks });

    const { reds, recovery } = await openCheckStore({ root }).read();
    assert.deepEqual(
      reds.map(({ task, patch }) => [task, Buffer.from(patch[0].after).toString()]),
      [['Make add add.', 'exports.add = (a, b) => a % b;\n']],
    );
    assert.equal(recovery.statement.task, 'Make add add.');
  });

  it('has its run undone and applied again', async () => {
    const user = await upgrader();
    await user.printsAsBefore('undo');
    assert.equal(user.read('src/add.js'), `${BROKEN}\n`);
    await user.printsAsBefore('apply');
    assert.equal(user.status(), '');
  });

  it('has its shard joined', async () => {
    await (await upgrader()).printsAsBefore('join');
  });

  it('shares the evidence that was waiting', async () => {
    const user = await upgrader();
    const eventsIn = (folder: string) => {
      const files = Object.values(contentsOf(join(user.root, '.grpo', folder)));
      return files.flatMap((text) => JSON.parse(text).events);
    };
    const shared = eventsIn('evidence').map(({ id }) => id);
    const isWaiting = ({ id }) => !shared.includes(id);
    const waiting = eventsIn('local/evidence').filter(isWaiting);

    assert.deepEqual([waiting.length, (await user.json('share')).shared], [1, 1]);
    assert.deepEqual(new Set(eventsIn('evidence').filter(isWaiting)), new Set(waiting));
  });

  it('gives a new solve its settings and lessons', async () => {
    const fix = block('src/add.js', BROKEN, BROKEN.replace('-', '+'));
    const user = await upgrader({ candidates: [fix] });
    await user.grpo('undo');

    const solved = await user.solve('--apply');
    assert.deepEqual([solved.verdict, solved.candidates.length], ['solved', 2]);
    assert.deepEqual(solved.notices, []);
    assert.match(user.attempts()[0].text, /Count in whole crates/);
    await user.printsAsBefore('check');
  });
});
