import { execa } from 'execa';
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, developer } from '../../support/cli';
import { fingerprint } from '../../support/fingerprint';
import { block } from '../../support/scripted-model';
import { ADDS_LESSON, files, LESSON, RIGHT, source, target, WRONG } from '../cli/calculator';
import { agentOf, closeAgents, lessonsLearned, NO_MODEL } from './agent';

const task = 'Make add add.';
const ONE = ['--candidates', '1', '--repairs', '0'];

/** A reply whose tests wait for ever on a process that carries the mark. */
const waitingOn = (mark) =>
  block(
    source,
    '  return a - b;',
    `  require('node:child_process').spawnSync(process.execPath, ['-e', 'setInterval(() => {}, 1000)', '${mark}']);`,
  );

async function untilRunning(mark, wanted) {
  const isRunning = () => `${execFileSync('ps', ['-A', '-ww', '-o', 'args='])}`.includes(mark);
  for (let waited = 0; isRunning() !== wanted && waited < 60_000; waited += 100) await sleep(100);
  assert.equal(isRunning(), wanted);
}

describe('solve_with_lessons', () => {
  afterEach(closeAgents);

  it('tells its progress, learns, and writes to the tree only when asked', async () => {
    const user = await developer(files, { candidates: [WRONG, RIGHT], reflector: [ADDS_LESSON] });
    // With this, the model's library logs every request to the console.
    const env = { OPENAI_LOG: 'debug' };
    const agent = await agentOf(user, { env, flags: ['--candidates', '2', '--repairs', '0'] });
    const before = fingerprint(user.root);

    const told = [];
    const onprogress = (progress) => told.push(progress);
    const run = await agent.call('solve_with_lessons', { task }, { onprogress });
    assert.deepEqual([run.verdict, run.targets, run.applied], ['solved', [target], []]);
    assert.deepEqual(run.rewards.sort(), [0, 1]);
    assert.match(run.diff, /\+ {2}return a \+ b;/);
    assert.deepEqual(await lessonsLearned(user, run), [LESSON]);
    assert.deepEqual(fingerprint(user.root), before);
    assert.ok(told.every(({ progress }, index) => progress === index + 1));
    assert.match(
      told.map(({ message }) => message).join('\n'),
      /snapshot[^]*: testing[^]*reward 1/,
    );

    user.recast({ candidates: [WRONG] });
    const failed = await agent.call('solve_with_lessons', { task, apply: true });
    assert.deepEqual([failed.verdict, user.read(source)], ['unsolved', files[source]]);

    user.recast({ candidates: [RIGHT] });
    const applied = await agent.call('solve_with_lessons', { task, apply: true });
    assert.deepEqual(applied.applied, [source]);
    assert.match(user.read(source), /a \+ b/);
  });

  it('says what is missing when there is no model, and lets no call name one', async () => {
    const user = await developer(files);
    const agent = await agentOf(user, { env: NO_MODEL });
    assert.match(
      await agent.refusal('solve_with_lessons', { task }),
      /No model is chosen.*--model/,
    );
    const chosen = { task, model: 'scripted', baseUrl: user.model.baseUrl, agent: 'true' };
    assert.match(await agent.refusal('solve_with_lessons', chosen), /Unrecognized keys/);
    assert.deepEqual(user.model.requests, []);
  });

  it('ends the tests when it is cancelled, and goes on serving', async () => {
    const mark = randomUUID();
    const user = await developer(files, { candidates: [waitingOn(mark)] });
    const agent = await agentOf(user, { flags: ONE });

    const cancel = new AbortController();
    const solving = agent.call('solve_with_lessons', { task }, { signal: cancel.signal });
    await untilRunning(mark, true);
    cancel.abort();
    await assert.rejects(solving, /abort/i);
    await untilRunning(mark, false);
    assert.deepEqual((await agent.call('get_lessons', { task })).lessons, []);
  });

  it('ends the tests and exits when its client goes', async () => {
    const mark = randomUUID();
    const user = await developer(files, { candidates: [waitingOn(mark)] });
    const options = { cwd: user.root, env: user.environment, extendEnv: false };
    // The SDK's client would follow the end of input with a signal.
    const server = execa(process.execPath, [CLI, 'mcp', ...ONE], options);
    const params = { name: 'solve_with_lessons', arguments: { task } };
    server.stdin.write('not JSON\n');
    server.stdin.write(
      `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`,
    );

    await untilRunning(mark, true);
    server.stdin.end();
    assert.equal((await server).exitCode, 0);
    await untilRunning(mark, false);
  });
});
