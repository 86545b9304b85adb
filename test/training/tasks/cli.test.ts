import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { closeModels, developer } from '../../support/cli';
import { PROJECTS } from '../../support/projects';
import { temporaryFolder } from '../../support/repository';
import { atTerminal } from '../../support/terminal';
import { SHOP } from './shop';

const lines = (...tasks) => tasks.map((task) => `${JSON.stringify(task)}\n`).join('');

describe('grpo tasks', function () {
  this.timeout(600_000);
  afterEach(closeModels);

  it('takes its progress off a terminal before it prints the result', async () => {
    const user = await developer(SHOP);
    const { screen } = await atTerminal(user, ['tasks', 'mine', '--count', '1'], {
      reply: () => '',
    });
    const lastWritten = screen.split('\n').map((line) => line.split('\r\x1b[K').at(-1));
    assert.match(screen, /Mining tasks[^]*1 task:/);
    assert.doesNotMatch(lastWritten.join('\n'), /Mining tasks/);
  });

  it('mines the same tasks in two clones, though one is interrupted, and tries nothing twice', async () => {
    const user = await developer({
      ...SHOP,
      'src/shop.js': SHOP['src/shop.js'].replace('name.trim()', 'name'),
      'test/shop.test.js': SHOP['test/shop.test.js'].replace("' pen '", "'pen'"),
    });
    user.write(SHOP);
    user.commit(
      'Drop the spaces around labels (#7)\n\nIt now does `name.trim()`.\nScanners add them.\n\nSigned-off-by: test <test@example.invalid>',
    );
    const clone = temporaryFolder('clone');
    user.git('clone', '--quiet', '.', clone);

    const mine = ['tasks', 'mine', '--source', 'commit,blank,mutation'];
    const mined = await user.json(...mine);
    assert.equal(mined.ending, 'exhausted');
    assert.deepEqual(
      mined.tasks.map(({ source }) => source),
      ['blank', 'blank', 'blank', 'commit', 'mutation', 'mutation'],
    );
    const [isFree, label, , commit, mutation] = mined.tasks;
    assert.deepEqual(Object.keys(commit), ['id', 'source', 'split', 'request', 'targets']);
    assert.deepEqual(isFree.targets, ['test/shop.test.js > ships free from fifty']);
    assert.equal(commit.request, 'Drop the spaces around labels\n\nScanners add them.');
    assert.equal(commit.split, label.split);
    assert.match(mutation.request, /^Something has regressed: ".+" used to pass/);
    const { tried, kept, rejected } = mined.sources.find(({ source }) => source === 'blank');
    assert.deepEqual([tried, kept, rejected], [4, 3, { unnoticed: 1 }]);
    assert.equal(user.status(), '');
    assert.equal(user.model.requests.length, 0);

    const again = await user.grpo(...mine);
    assert.match(again.stdout, /^6 tasks: .* Added 0 in .* There is nothing more to try\.$/);
    assert.deepEqual(await user.json('tasks', 'list'), mined.tasks);

    const first = user.start([...mine, '--count', '8'], { cwd: clone });
    first.stderr.on(
      'data',
      (text) => /Mining tasks [1-9]/.test(text) && !first.killed && first.kill('SIGINT'),
    );
    assert.equal((await first).exitCode, 130);
    const early = readdirSync(join(clone, '.grpo/local/tasks')).length;
    const resumed = JSON.parse((await user.start([...mine, '--json'], { cwd: clone })).stdout);
    const triedIn = ({ sources }) => sources.reduce((sum, source) => sum + source.tried, 0);
    assert.deepEqual(resumed.tasks, mined.tasks);
    assert.ok(early > 0);
    assert.equal(triedIn(resumed), triedIn(mined) - early);
  });

  it('makes a training task of a solved run, once it is applied', async () => {
    const { files, source, buggy, fixed, target } = PROJECTS.node;
    const edit = `${source}\n<<<<<<< SEARCH\n  return ${buggy};\n=======\n  return ${fixed};\n>>>>>>> REPLACE`;
    const user = await developer(files, { candidates: [edit] });
    await user.solve('--candidates', '1', '--no-learn');
    const before = await user.json('tasks', 'mine', '--source', 'run');
    assert.deepEqual([before.tasks, before.exitCode], [[], 1]);

    await user.grpo('apply');
    const [{ id, ...task }] = (await user.json('tasks', 'mine', '--source', 'run')).tasks;
    assert.match(id, /^run-/);
    assert.deepEqual(task, {
      source: 'run',
      split: 'train',
      request: 'Make add add.',
      targets: [target],
    });
  });

  it("takes the user's own tasks, and names the line of each that is wrong", async () => {
    const user = await developer(SHOP);
    const setup = (find, replace) => [{ path: 'src/shop.js', find, replace }];
    const good = { request: 'Fifty ships free.', setup: setup('>= 50', '> 50'), split: 'sealed' };
    const unfit = lines(
      good,
      { request: 'Gone.', setup: setup('no such text', '') },
      { request: 'Unnoticed.', setup: setup('amount + 1', 'amount') },
      { request: 'Unfetched.', commit: 'abcdef1' },
    );
    user.write({
      '.grpo/tasks.jsonl': `${unfit}\n{oops\n${lines({ ...good, tragets: [] }, good)}`,
    });

    const { problems, exitCode } = await user.json('check');
    assert.equal(exitCode, 1);
    assert.deepEqual(
      problems.map(({ line, severity }) => `${line} ${severity}`),
      ['2 warning', '4 warning', '6 error', '7 error', '8 error'],
    );
    assert.match(problems[3].message, /Did you mean "targets"/);
    const refused = await user.grpo('tasks', 'mine');
    assert.equal(refused.exitCode, 2);
    assert.match(refused.stderr, /\.grpo\/tasks\.jsonl:6: This is no JSON object/);

    user.write({ '.grpo/tasks.jsonl': unfit });
    const { stdout, stderr } = await user.grpo('tasks', 'mine', '--count', '1', '--json');
    assert.match(stderr, /tasks\.jsonl:2: .* is not in src\/shop\.js exactly once/);
    assert.match(stderr, /tasks\.jsonl:3: .* failed no test/);
    assert.deepEqual(
      JSON.parse(stdout).tasks.map(({ source, split, targets }) => [source, split, targets]),
      [['user', 'sealed', ['test/shop.test.js > ships free from fifty']]],
    );
  });

  it('says why it cannot mine, and stops at the time cap', async () => {
    const user = await developer(PROJECTS['exit-code'].files);
    const messageOf = async (...flags) => (await user.json('tasks', 'mine', ...flags)).message;
    assert.match(await messageOf(), /need per-test results/);
    assert.match(await messageOf('--count', '0'), /Ask for 1 to 1000/);
    assert.match(await messageOf('--source', 'blank,typo'), /Choose from replay, run, commit/);
    assert.equal((await user.json('tasks', 'mine', '--max-time', '0.001')).ending, 'out-of-time');
  });
});
