import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createDeadline } from '../../src/solve/deadline';
import { closeModels } from '../support/cli';
import { bayIn } from '../support/depot';
import { sendJson, streamReply } from '../support/scripted-model';
import { atTerminal } from '../support/terminal';
import { PUPIL, trainee } from '../support/trainee';

const EVAL = ['eval', '--arms', 'nothing,lessons', '--candidates', '1', '--tasks', '2'];
const TRAIN = ['train', '--epochs', '1', '--no-evolve', '--candidates', '1', '--tasks', '2'];
const CONCLUSIONS = /No measurable difference|Better:|Worse:|too hard/;

const refusing = (status: number) => ({
  ...PUPIL,
  candidates: (_, response) => sendJson(response, status, { error: { message: 'No.' } }),
});

/** The first reply is reported to use nearly all of 20,000 tokens. */
const COSTLY = {
  ...PUPIL,
  candidates: (request, response) =>
    streamReply(response, PUPIL.candidates(request), { prompt: 'x'.repeat(79_000) }),
};

describe('a training or an evaluation that does not finish', () => {
  afterEach(closeModels);

  for (const [kind, command] of [
    ['evaluation', EVAL],
    ['training', TRAIN],
  ] as const) {
    it(`leaves the finished ${kind} in place, and can itself be resumed`, async () => {
      const user = await trainee();
      const { message } = await user.json(...command);
      const result = (await user.json('report'))[kind];
      assert.deepEqual([result.status, result.message], ['finished', message]);

      async function unfinished() {
        const report = await user.json('report');
        assert.deepEqual(report[kind].usage, result.usage);
        assert.equal(report[kind].message, message);
        assert.ok(user.read('.grpo/local/report.html').includes(message));
        return report.unfinished[kind];
      }

      user.recast(refusing(401));
      assert.equal((await user.json(...command)).fault, 'key');
      assert.equal(await unfinished(), null);

      user.recast(COSTLY);
      const capped = await user.grpo(...command, '--max-tokens', '20000');
      const paidFor = bayIn(user.attempts()[0].text);
      assert.equal(capped.exitCode, 0);
      assert.match(capped.stdout, /^Stopped by a cap\. The budget of 20,000 tokens/);
      assert.doesNotMatch(capped.stdout, CONCLUSIONS);
      const stopped = await unfinished();
      assert.match(stopped.stoppedByCap, /20,000 tokens/);
      assert.match(user.read('.grpo/local/report.html'), /Stopped by a cap/);
      const { stdout } = await user.grpo('report');
      assert.ok(stdout.startsWith(message) && stdout.includes(stopped.message), stdout);

      user.recast(refusing(400));
      assert.match((await user.grpo(...command, '--restart')).stderr, /failed, and is left out/);
      assert.deepEqual(await unfinished(), stopped, 'a false start took its place');

      user.recast({ ...PUPIL, candidates: () => void running.kill('SIGKILL') });
      const running = user.start(command);
      await running;
      assert.match((await unfinished()).message, /^Unfinished\./);

      user.recast(PUPIL);
      const finished = await user.json(...command);
      assert.deepEqual([finished.status, finished.stoppedByCap], ['finished', null]);
      assert.ok(finished.usage.inputTokens > 19_000);
      assert.ok(user.attempts().every(({ text }) => bayIn(text) !== paidFor));
      const report = await user.json('report');
      assert.deepEqual([report[kind].usage, report.unfinished[kind]], [finished.usage, null]);
      assert.ok(!existsSync(join(user.root, `.grpo/local/${kind}.finished.json`)));
    });

    it(`is no error when the time is up before the ${kind} has a task`, async () => {
      const user = await trainee();
      const { status, exitCode, message } = await user.json(...command, '--max-time', '0.01');
      assert.deepEqual([status, exitCode], ['unfinished', 0]);
      assert.match(message, /^Stopped by a cap\. The 0\.01 s time cap was reached\./);
    });
  }

  it('has no conclusion, and goes on with further tasks', async () => {
    const user = await trainee(COSTLY);
    const capped = await user.json(...EVAL, '--max-tokens', '20000');
    assert.deepEqual([capped.tasks, capped.conclusion], [1, null]);
    assert.equal((await user.json('report')).evaluation.message, capped.message);
    assert.doesNotMatch(user.read('.grpo/local/report.html'), CONCLUSIONS);

    user.recast(PUPIL);
    const finished = await user.json(...EVAL, '--tasks', '3');
    assert.deepEqual([finished.tasks, user.attempts().length], [3, 2]);
  });

  it('says beforehand which caps the estimate exceeds', async () => {
    const user = await trainee();
    const command = [...EVAL, '--candidates', '8', '--price', '1000,1000'];
    const estimate = async (...caps: string[]) =>
      (await atTerminal(user, [...command, ...caps], { reply: () => 'n\n' })).screen;

    assert.match(
      await estimate('--max-tokens', '1000', '--max-cost', '0.5', '--max-time', '120'),
      /does not fit in your cap of 1,000 tokens or your cap of \$0\.5 or your 120 s time cap/,
    );
    assert.match(
      await estimate('--max-tokens', '100000000', '--max-cost', '100000', '--max-time', '900'),
      /tokens \(\$[\d.]+\) and \d+ min\. Go ahead/,
    );
    assert.deepEqual(user.model.requests, []);
  });

  it('is not stopped by the time that a question took', async () => {
    const deadline = createDeadline({ maxSeconds: 0.05 });
    await deadline.pausedFor(() => setTimeout(100));
    assert.equal(deadline.signal.aborted, false);
    await setTimeout(100);
    assert.match(deadline.signal.reason.message, /time cap was reached/);
  });
});
