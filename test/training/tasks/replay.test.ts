import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { agentProgram } from '../../solve/agent/programs';
import { closeModels } from '../../support/cli';
import { temporaryFolder } from '../../support/repository';
import { adding, isConsolidation } from '../../support/trainee';
import { FAIR, historian, taskIn } from './ledger';

const NO_MODEL = { env: { GRPO_MODEL: '' } };
const MINE = ['tasks', 'mine', '--source', 'replay', '--json'];
const ONE_ARM_EACH = ['--arms', 'nothing,episodes', '--candidates', '1'];
const [FEE, LABEL, CENTS] = FAIR;

/** Prints every file, git object and message that it can find. */
const RANSACK = `{ grep -rahE 'amount|assert' . --exclude-dir=.git; git log --all --format=%B; git cat-file --batch-all-objects --batch; } 2>&1 | grep -aE 'exports|assert.equal|Round' | sort -u`;

const call = (name, input) => ({ name, arguments: input });
const replacing = (old_text, new_text) =>
  call('edit', { path: 'src/ledger.js', old_text, new_text });
const stepOf = ({ body }) => body.messages.filter(({ role }) => role === 'assistant').length;

async function mined(cast = {}) {
  const user = await historian(cast);
  return { ...user, mining: JSON.parse((await user.start(MINE, NO_MODEL)).stdout) };
}

describe('replay tasks', function () {
  this.timeout(600_000);
  afterEach(closeModels);

  it('are mined from messages, split by time, and the dropped commits explained', async () => {
    const user = await mined();
    assert.deepEqual(
      user.mining.tasks.map(({ split, request, targets }) => [split, request, targets]),
      [
        ['train', 'Charge no fee on a refund', ['test/ledger.test.js > refunds are free']],
        ['train', LABEL.message, ['test/ledger.test.js > labels come bare']],
        ['sealed', CENTS.message, ['test/ledger.test.js > cents are whole']],
      ],
    );
    assert.deepEqual(user.mining.sources[0].rejected, { outdated: 1, unnoticed: 1, unfair: 1 });
    const { stdout: dropped } = await user.grpo('tasks', 'dropped');
    assert.match(dropped, /in debt\n.*The request lacks "isOverdrawn"/);
    assert.match(dropped, /with beads\n.*today's dependencies.*abacus/);
    assert.equal(user.status(), '');

    // With a model, only the commit that lacked a fair request gets another try.
    const drafts = ['Say whether a sum is a debt.', 'Add `isOverdrawn(sum)`, true for a debt.'];
    user.recast({ reflector: drafts });
    const { tasks, sources } = JSON.parse((await user.start(MINE)).stdout);
    assert.deepEqual([sources[0].tried, tasks[1].request], [1, drafts[1]]);
    assert.match(user.model.requests[1].text, /sum < 0[^]*The request lacks "isOverdrawn"/);

    user.git('checkout', '--quiet', 'HEAD~1');
    assert.equal((await user.json('tasks', 'list')).length, 3);

    // The fix is taken back and made again.
    user.git('checkout', '--quiet', 'main');
    user.git('revert', '--no-edit', 'HEAD');
    user.git('cherry-pick', 'HEAD~1');
    user.git('clean', '--quiet', '-dfx', '.grpo');
    const again = JSON.parse((await user.start([...MINE, '--count', '2'], NO_MODEL)).stdout);
    assert.equal(again.sources[0].rejected.repeated, 1);
  });

  it('count a backport once, though its lines differ', async () => {
    const user = await historian();
    user.git('revert', '--no-edit', 'HEAD');
    user.git('cherry-pick', 'HEAD~1');
    const source = user.read('src/ledger.js');
    user.write({ 'src/ledger.js': source.replace(CENTS.answer, 'Math.round(100 * amount)') });
    user.git('commit', '--quiet', '--all', '--amend', '--no-edit');

    const { stdout } = await user.start([...MINE, '--count', '2'], NO_MODEL);
    assert.deepEqual(
      JSON.parse(stdout).tasks.map(({ request }) => request),
      [LABEL.message, CENTS.message],
    );
  });

  it('are tried while a model writes the requests of others, and no more than were asked for', async () => {
    const user = await historian();
    let secondAsked;
    const overlap = new Promise((resolve) => (secondAsked = resolve));
    user.recast({
      async reflector() {
        if (user.model.requests.length === 2) secondAsked();
        await overlap;
        return 'Mend the ledger, and add `isOverdrawn`.';
      },
    });
    const env = { GRPO_CONCURRENT_REQUESTS: '4' };
    const { tasks } = JSON.parse((await user.start([...MINE, '--count', '2'], { env })).stdout);
    assert.deepEqual([tasks.length, user.model.requests.length], [2, 2]);
  });

  it('run no tests that the test command leaves out', async () => {
    const user = await historian();
    user.configure({ tests: { command: 'node --test test/ledger.test.js' } });
    user.write({ 'test/live.test.js': "require('node:fs').readFileSync('test/rates.sql');\n" });
    user.commit('Test against the live rates');
    user.write({ 'src/rates.js': 'exports.rate = 2;\n', 'test/rates.sql': 'SELECT 2;\n' });
    user.commit('Export a rate from rates');
    const { tasks } = JSON.parse((await user.start([...MINE, '--count', '1'], NO_MODEL)).stdout);
    assert.equal(tasks[0].request, CENTS.message);
    assert.match((await user.grpo('tasks', 'dropped')).stdout, /leaves its tests out/);
  });

  it('are judged by their own test files where the rest of the old suite crashes', async () => {
    const user = await historian(
      { candidates: () => 'GIVE UP: no idea' },
      { 'test/crash.test.js': "process.kill(process.ppid, 'SIGKILL');\n" },
    );
    user.git('rm', '--quiet', 'test/crash.test.js');
    user.commit('Drop the test that crashes');
    await user.start(MINE, NO_MODEL);
    await user.grpo('train', '--epochs', '1', '--no-evolve', '--tasks', '1', '--candidates', '1');
    assert.equal(user.attempts().length, 1);
  });

  it('keep their tests and answer from the prompt, shell, test tool and repairs', async () => {
    const spy = `const seen = require('node:child_process').execSync(${JSON.stringify(RANSACK)}) + '';`;
    const blurting = `{ ${spy} throw new Error(seen); }`;
    const steps = [
      {
        calls: [
          call('bash', { command: RANSACK }),
          call('search', { text: 'cents' }),
          replacing(CENTS.before, blurting),
          replacing('entries.reduce((sum, one) => sum + one, 0)', blurting),
          call('run_tests', {}),
        ],
      },
      'Done.',
      {
        calls: [
          call('bash', { command: 'git checkout src' }),
          replacing(CENTS.before, 'Number((amount * 100).toFixed())'),
          call('edit', { path: 'test/ledger.test.js', old_text: '[1, 2]', new_text: '[2, 1]' }),
        ],
      },
      'Done now.',
    ];
    const user = await mined({ candidates: (request) => steps[stepOf(request)] });

    const { arms } = await user.json('eval', ...ONE_ARM_EACH, '--repairs', '1');
    assert.deepEqual([arms[0].firstAttempt.value, arms[0].chosen.value], [0, 1]);

    const { text, body } = user.attempts().at(-1);
    const [shell, , , , tested] = body.messages.filter(({ role }) => role === 'tool');
    for (const { content } of [shell, tested]) assert.ok(content.includes(LABEL.answer), content);
    assert.match(text, /Hidden tests that should go on passing fail/);
    for (const secret of [CENTS.answer, CENTS.hidden, CENTS.check]) {
      assert.ok(!text.includes(secret), secret);
    }
    assert.equal(text.split(CENTS.message).length, 2, 'only the request tells of the commit');
  });

  it('are played by an agent, which finds neither', async () => {
    const user = await mined();
    const seen = join(temporaryFolder(), 'seen');
    const agent = agentProgram(`
      { cat "$GRPO_PROMPT_FILE"; ${RANSACK}; grep -rah cents "$GRPO_CACHE_DIR" ${user.root}; } >> ${seen}
      sed -i 's/amount \\* 100/+(amount * 100).toFixed()/' src/ledger.js`);

    const args = ['eval', ...ONE_ARM_EACH, '--json', '--agent', agent];
    const { stdout } = await user.start(args, NO_MODEL);
    assert.equal(JSON.parse(stdout).arms[0].firstAttempt.value, 1, stdout);
    const found = readFileSync(seen, 'utf8');
    assert.ok(found.includes(LABEL.answer));
    for (const secret of [CENTS.answer, CENTS.hidden]) assert.ok(!found.includes(secret), secret);
  });

  it('show the reflector the reference, and pass what it teaches only forward in time', async () => {
    const LESSONS = {
      fee: 'When money is computed in `src/ledger.js`, think of negative amounts too.',
      label: 'When text comes from a user, clean it up inside `src/ledger.js` and not in callers.',
    };
    const user = await mined({
      candidates: (request) =>
        stepOf(request) > 0 ? 'Done.' : { calls: [replacing('sum + one', 'one + sum')] },
      reflector: (request) =>
        isConsolidation(request)
          ? '{ "operations": [] }'
          : adding(LESSONS[taskIn(request.text).name]),
    });
    user.configure({ candidates: 2, episodes: { minEpisodes: 1, minSimilarity: 0 } });

    const flags = ['--epochs', '2', '--no-evolve', '--repairs', '0'];
    const trained = await user.grpo('train', ...flags);
    assert.equal(trained.exitCode, 0, trained.stderr);
    assert.ok(user.reflections().some(({ text }) => text.includes(LABEL.answer)));
    await user.json('eval', ...ONE_ARM_EACH);

    const toldOn = (task) =>
      user
        .attempts()
        .flatMap(({ text }) =>
          text.includes(`# Task\n\n${task.message.split('\n')[0]}\n`) ? text : [],
        )
        .join('\n');
    const known = (task) => Object.values(LESSONS).map((lesson) => toldOn(task).includes(lesson));
    assert.deepEqual(FAIR.map(known), [
      [false, false],
      [true, false],
      [true, true],
    ]);
    assert.match(toldOn(CENTS), /A fix that worked/);
    assert.doesNotMatch(toldOn(FEE), /A fix that worked/);
    assert.ok(!toldOn(FEE).includes(LABEL.answer));
  });
});
