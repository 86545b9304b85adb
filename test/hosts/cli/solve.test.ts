import assert from 'node:assert/strict';
import { join } from 'node:path';
import { closeModels, developer } from '../../support/cli';
import { block, sendJson } from '../../support/scripted-model';
import * as calculator from './calculator';

const { files, source, test, target, passing, RIGHT, RIGHT_BUT_LONG, WRONG, REPAIR, BREAKING } =
  calculator;

describe('grpo solve', () => {
  afterEach(closeModels);

  it('picks the smallest patch that solves the task, which apply writes and undo takes back', async () => {
    const user = await developer(files, { candidates: [WRONG, RIGHT_BUT_LONG, BREAKING, RIGHT] });
    const run = await user.solve('--repairs', '0');

    assert.equal(run.verdict, 'solved');
    assert.equal(run.exitCode, 0);
    assert.deepEqual(run.candidates.map(({ reward }) => reward).sort(), [0, 0.1, 1, 1]);
    assert.deepEqual(
      run.candidates.flatMap(({ broken }) => broken),
      [passing],
    );
    assert.deepEqual(run.candidates[run.winner].fixed, [target]);
    assert.match(run.candidates[run.winner].diff, /^\+ {2}return a \+ b;$/m);
    assert.ok(run.usage.inputTokens > 0 && run.usage.outputTokens > 0);
    assert.equal(user.status(), '');

    assert.equal((await user.start(['apply'], { cwd: join(user.root, 'src') })).exitCode, 0);
    assert.equal(user.read(source), files[source].replace('a - b', 'a + b'));
    assert.equal((await user.grpo('undo')).exitCode, 0);
    assert.equal(user.status(), '');

    const loser = run.candidates.findIndex(({ broken }) => broken.length > 0) + 1;
    const { stdout } = await user.grpo('apply', '--candidate', `${loser}`);
    assert.ok(
      stdout.includes(
        `unsolved: Candidate ${loser} fixes 1 of 1 target and breaks 1 test: ${passing}`,
      ),
    );
    assert.doesNotMatch(stdout, /\bsolved/);
  });

  it('tells a person the plan, each candidate, the diff and the next step', async () => {
    const user = await developer(files, { candidates: [RIGHT] });
    const { stdout, stderr } = await user.grpo('solve', 'Make add add.', '--candidates', '1');

    assert.match(stderr, /Targets +test\/calc.test.js > adds\n[^]*Sending +src\/calc.js/);
    assert.match(stderr, /Candidate 1: reward 1.00, 1 fixed, 0 broken, \+1 -1/);
    assert.match(
      stdout,
      /\+ {2}return a \+ b;[^]*solved: Candidate 1 fixes the target[^]*grpo apply/,
    );
    assert.match((await user.grpo('runs')).stdout, /solved +Make add add\./);
    assert.match((await user.grpo('show', '--transcript')).stdout, /── user ──[^]*function double/);

    const [{ run }] = await user.json('runs');
    assert.match((await user.grpo('show', run.slice(0, 8))).stdout, /\+ {2}return a \+ b;/);
    assert.match((await user.grpo('show', '19')).stderr, /No run has the id "19".*grpo runs/);
  });

  it('shows a failing candidate its failures, and tests its repair', async () => {
    const user = await developer(files, { candidates: [[WRONG, REPAIR]] });
    const run = await user.solve('--candidates', '1', '--apply');

    assert.deepEqual([run.verdict, run.candidates[0].firstReward], ['solved', 0]);
    assert.match(user.attempts()[1].body.messages.at(-1).content, /6 !== 5/);
    assert.match(user.read(source), /a \+ b/);
  });

  it('answers READ and FIND, and says why an edit was refused', async () => {
    const miss = block(source, 'no such line', 'x');
    const user = await developer(
      { ...files, 'notes/rule.txt': 'Sums are plain.\n' },
      { candidates: [['READ notes/rule.txt\nFIND double', miss, RIGHT]] },
    );
    assert.equal((await user.solve('--candidates', '1', '--repairs', '0')).verdict, 'solved');

    const told = user.attempts().map(({ body }) => body.messages.at(-1).content);
    assert.match(told[1], /Sums are plain[^]*src\/calc.js/);
    assert.match(told[2], /Nothing in your last reply was applied/);
  });

  it('applies nothing, and exits 1, unless the task is solved', async () => {
    const user = await developer(files, { candidates: [WRONG, BREAKING] });
    const run = await user.solve('--candidates', '2', '--apply');

    assert.deepEqual([run.verdict, run.winner, run.exitCode], ['unsolved', null, 1]);
    assert.match((await user.grpo('apply')).stderr, /has no winner/);
    assert.equal(user.status(), '');
  });

  it('is partial when some targets pass, and holds other red tests against no one', async () => {
    const more = `${files[test]}\nit('knows the answer', () => assert.equal(double(20), 42));\n`;
    const user = await developer({ ...files, [test]: more }, { candidates: [RIGHT] });
    const flags = ['--candidates', '1', '--repairs', '0'];

    const all = await user.json('solve', 'Fix all the tests.', ...flags);
    assert.deepEqual([all.verdict, all.exitCode, all.notices], ['partial', 1, []]);

    const vague = await user.json('solve', 'Invoices come out too low.', ...flags);
    assert.equal(vague.verdict, 'partial');
    assert.match(vague.notices.join(), /points to none of the 2 failing tests, so all are targets/);

    const one = await user.solve(...flags, '--target', 'adds');
    assert.equal(one.verdict, 'solved');
    assert.match(one.message, /not part of this task: .*knows the answer/);
  });

  it('is unverified, and applies nothing, when no test was failing', async () => {
    const green = { ...files, [source]: files[source].replace('a - b', 'b + a') };
    const user = await developer(green, {
      candidates: [
        block(source, '  return b + a;', '  return a + b;'),
        block(source, '  return b + a;', '  return 0;'),
      ],
    });
    const run = await user.solve('--candidates', '2', '--repairs', '0', '--apply');

    assert.deepEqual([run.verdict, run.exitCode], ['unverified', 1]);
    assert.equal(user.status(), '');
  });

  it('labels a verdict that rests on an exit code', async () => {
    const check = `process.exit(require('./${source}').add(2, 3) === 5 ? 0 : 1);\n`;
    const user = await developer({ ...files, 'check.js': check }, { candidates: [RIGHT] });
    const run = await user.solve(
      '--candidates',
      '1',
      '--test-command',
      'node check.js',
      '--file',
      source,
    );

    assert.equal(run.verdict, 'solved');
    assert.match(run.message, /by exit code only/);
  });

  it('sends a group the same bytes up to the instruction', async () => {
    const user = await developer(files, { candidates: [RIGHT] });
    await user.grpo('lessons', 'add', calculator.LESSON, '--trial');
    await user.solve('--no-learn');

    const shared = user.attempts().map(({ text }) => text.slice(0, text.indexOf('# How to work')));
    assert.equal(new Set(shared).size, 1);
    assert.match(shared[0], /function add[^]*Make add add[^]*-1 !== 5/);
    assert.equal(user.attempts().filter(({ text }) => text.includes(calculator.LESSON)).length, 2);
  });

  it('starts with two candidates under auto, and widens only if one fails', async () => {
    const user = await developer(files, { candidates: [RIGHT] });
    assert.equal((await user.solve('--candidates', 'auto')).candidates.length, 2);

    user.recast({ candidates: [RIGHT, WRONG] });
    assert.equal((await user.solve('--candidates', 'auto', '--repairs', '0')).candidates.length, 4);
  });

  it('stops at the first winner under --first, and records no evidence', async () => {
    const user = await developer(files, {
      candidates: ({ index }) => (index === 0 ? RIGHT : undefined),
    });
    const run = await user.solve('--first');

    assert.equal(run.verdict, 'solved');
    assert.equal(run.candidates.filter(({ state }) => state === 'stopped').length, 3);
    assert.equal((await user.json('share')).shared, 0);
  });

  it('keeps a finished candidate when it is cancelled, and forgets it after a later error', async () => {
    const user = await developer(files, {
      candidates: ({ index }) => (index === 0 ? RIGHT : undefined),
    });
    const running = user.grpo('solve', 'Make add add.', '--candidates', '2');
    running.stderr.on(
      'data',
      (text) => `${text}`.includes('reward 1.00') && running.kill('SIGINT'),
    );
    assert.equal((await running).exitCode, 130);
    assert.match((await user.grpo('show')).stdout, /a \+ b/);
    assert.match((await user.grpo('runs')).stdout, /solved, then cancelled/);

    await user.solve('--target', 'no such test');
    assert.match((await user.json('apply')).message, /no winner: its verdict is error/);
  });

  it('abandons repairs once there is a winner', async () => {
    const user = await developer(files, {
      // A repair is never answered, so only abandoning it can end the run.
      candidates: ({ index, body }) =>
        body.messages.length > 2 ? undefined : index === 0 ? WRONG : RIGHT,
    });
    const run = await user.solve('--candidates', '2');
    assert.deepEqual(run.candidates.map(({ reward }) => reward).sort(), [0, 1]);
  });

  it('keeps within a token budget, and keeps the work that was finished', async () => {
    const user = await developer(files, { candidates: [RIGHT] });
    const run = await user.solve('--max-tokens', '3000', '--price', '2,10');

    assert.equal(run.verdict, 'solved');
    assert.ok(run.usage.inputTokens + run.usage.outputTokens <= 3000);
    assert.ok(run.candidates.some(({ state }) => state === 'stopped'));
    assert.match(run.notices.join(), /budget of 3,000 tokens/);
    assert.ok(
      Math.abs(run.usage.cost - (run.usage.inputTokens * 2 + run.usage.outputTokens * 10) / 1e6) <
        1e-9,
    );
  });

  it('gives a candidate that the endpoint failed no reward', async () => {
    const user = await developer(files, {
      candidates: ({ index }, response) =>
        index === 0 ? sendJson(response, 400, { error: { message: 'Refused.' } }) : RIGHT,
    });
    const run = await user.solve('--candidates', '2');

    assert.equal(run.verdict, 'solved');
    assert.deepEqual(
      run.candidates.filter(({ state }) => state === 'faulted').map(({ reward }) => reward),
      [null],
    );
    assert.equal(user.reflections().length, 0);
  });

  it('prints text from a model without its terminal codes', async () => {
    const user = await developer(files, {
      candidates: ['GIVE UP: no \x1b]0;title\x07\x1b[2Jluck'],
    });
    const { stdout, stderr } = await user.grpo('solve', 'Make add add.', '--candidates', '1');
    assert.match(stderr, /Gave up: no .*luck/);
    assert.ok(!(stdout + stderr).includes('\x1b'));
  });

  it('runs the bundled sample at the endpoint that is set', async () => {
    const guard = (path, line, condition) =>
      block(path, line, `  if (${condition}) throw new shop.CustomerError('No.');\n${line}`);
    const user = await developer(
      {},
      {
        candidates: ({ text }) =>
          text.includes('# Task\n\napplyDiscount')
            ? guard(
                'src/prices.js',
                '  return Math.round(cents * (1 - percent / 100));',
                'percent > 100',
              )
            : guard('src/stock.js', '  return available - wanted;', 'wanted > available'),
      },
    );
    const { stdout, exitCode } = await user.start(['demo', '--json'], {
      env: { TMPDIR: user.environment.GRPO_CACHE_DIR },
    });

    assert.deepEqual(
      JSON.parse(stdout).runs.map(({ verdict }) => verdict),
      ['solved', 'solved'],
    );
    assert.equal(exitCode, 0);

    const capped = await user.start(['demo', '--max-tokens', '100'], {
      env: { TMPDIR: user.environment.GRPO_CACHE_DIR },
    });
    assert.match(capped.stderr, /The budget of 50 tokens/);
  });
});
