import assert from 'node:assert/strict';
import { closeModels, developer } from '../../support/cli';
import { eventually } from '../vscode/editor/support/eventually';
import { files, RIGHT, source } from './calculator';

const SOLVE = ['solve', 'Make add add.', '--no-learn', '--candidates'];
const SILENT = { candidates: () => undefined };

describe('the latest run', () => {
  afterEach(closeModels);

  for (const [signal, status] of [
    ['SIGINT', 'cancelled'],
    ['SIGHUP', 'interrupted'],
    ['SIGKILL', 'interrupted'],
  ] as const) {
    it(`is one that ${signal} stopped during its baseline, and says that it was ${status}`, async () => {
      const user = await developer(files, { candidates: [RIGHT] });
      const first = await user.json(...SOLVE, '1');

      const endless = ['--test-command', 'node -e "setInterval(() => {}, 1000)"'];
      const running = user.grpo(...SOLVE, '1', ...endless);
      running.stderr.on('data', (text) => /Running the tests/.test(text) && running.kill(signal));
      await running;

      const runs = await user.json('runs');
      assert.deepEqual(
        runs.map((run) => run.status),
        [status, 'finished'],
      );
      for (const command of ['apply', 'show', 'learn']) {
        const { message, exitCode } = await user.json(command);
        assert.match(message, new RegExp(`${runs[0].run}.* was ${status}`));
        assert.equal(exitCode, 2);
      }
      assert.equal(user.status(), '');
      assert.deepEqual((await user.json('apply', first.run)).paths, [source]);
    });
  }

  it('has no winner while it runs, and keeps its scored candidate through a kill', async () => {
    const user = await developer(files, {
      candidates: ({ index }) => (index === 0 ? RIGHT : undefined),
    });
    const running = user.grpo(...SOLVE, '2');
    await eventually(async () => {
      const [run] = await user.json('runs');
      assert.deepEqual([run.status, run.winner], ['running', null]);
      assert.ok(run.candidates.some(({ reward }) => reward === 1));
    });
    assert.match((await user.json('apply')).message, /still running/);

    running.kill('SIGKILL');
    await running;
    const [run] = await user.json('runs');
    assert.match(run.message, /interrupted with 1 of 2 candidates scored\. Candidate . fixes/);
    assert.deepEqual(run.candidates.map(({ state }) => state).sort(), ['done', 'stopped']);
    await user.grpo('apply');
    assert.match(user.read(source), /a \+ b/);
  });

  it('is the later of two that overlap, though the earlier one ends first', async () => {
    let reply: (text: string) => void;
    const user = await developer(files, {
      candidates: () => new Promise((resolve) => (reply = resolve)),
    });
    const earlier = user.grpo(...SOLVE, '1');
    await eventually(() => assert.ok(reply));
    user.recast(SILENT);
    const later = user.grpo(...SOLVE, '1');
    await eventually(() => assert.equal(user.attempts().length, 1));

    reply(RIGHT);
    const { stdout } = await earlier;
    assert.match(stdout, /with: grpo apply \d{8}-/);
    assert.match((await user.json('apply')).message, /still running/);
    later.kill('SIGINT');
    await later;
    assert.match((await user.grpo('runs')).stdout, /cancelled .*\n.* solved /);
  });
});
