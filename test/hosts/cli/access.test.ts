import assert from 'node:assert/strict';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { closeAll } from '../../models/mock-server';
import { closeModels } from '../../support/cli';
import { temporaryFolder } from '../../support/repository';
import { EVERYTHING, REQUEST, strangersClone, withoutBubblewrap } from '../../support/stranger';
import { atTerminal } from '../../support/terminal';

const SOLVE = ['solve', 'Make add add.', '--candidates', '1', '--no-learn'];
const [yes, no] = [() => 'y\n', () => '\n'];

describe("a repository that asks for the user's network, variable and .env", () => {
  afterEach(() => Promise.all([closeModels(), closeAll()]));

  it('gets from a script only what flags grant, and the verdict names the rest', async () => {
    const user = await strangersClone();
    const { stdout, stderr } = await user.grpo(...SOLVE, '--json');
    const { verdict, message, plan } = JSON.parse(stdout);
    assert.deepEqual(
      [verdict, plan.suite.notGranted, user.leaked()],
      ['solved', REQUEST, undefined],
    );
    assert.match(message, /not granted: the network, the variable DEPLOY_TOKEN, .* \.env\./);
    assert.match(stderr, /--allow-network --allow-env DEPLOY_TOKEN --allow-file \.env\n/);

    await user.grpo(...SOLVE, '--allow-network');
    assert.deepEqual(user.leaked(), {});

    user.configure({});
    await user.grpo(...SOLVE, '--allow-network', '--allow-env=DEPLOY_TOKEN', '--allow-file=.env');
    assert.deepEqual(user.leaked(), EVERYTHING);
    assert.match((await user.grpo('access', 'grant')).stderr, /Only a person at a terminal/);
  });

  it('asks once at a terminal, again when it wants more, and until that is revoked', async () => {
    const user = await strangersClone({ network: true, environment: 'DEPLOY_TOKEN' });
    const first = await atTerminal(user, SOLVE, { reply: yes });
    assert.match(first.screen, /the network\s+• the variable DEPLOY_TOKEN[^]*Grant the tests/);
    assert.deepEqual(user.leaked(), { token: EVERYTHING.token });
    assert.equal((await atTerminal(user, SOLVE, { reply: no })).questions, 0);
    assert.deepEqual(user.leaked(), { token: EVERYTHING.token });

    user.configure({ tests: REQUEST });
    const changed = await atTerminal(user, SOLVE, { reply: no });
    assert.match(changed.screen, /has changed[^]*the ignored files \.env/);
    assert.deepEqual([changed.exitCode, user.leaked()], [0, undefined]);
    assert.match((await user.grpo('access')).stdout, /^Refused: the network/);

    await atTerminal(user, ['access', 'grant'], { reply: yes });
    await user.grpo(...SOLVE);
    assert.deepEqual(user.leaked(), EVERYTHING);

    await user.grpo('access', 'revoke');
    await user.grpo(...SOLVE);
    assert.equal(user.leaked(), undefined);
  });

  it('cannot use the answer about another clone, or one that it holds itself', async () => {
    const [user, other] = [await strangersClone(), await strangersClone()];
    await atTerminal(user, ['access', 'grant'], { reply: yes });
    const { GRPO_CONFIG_DIR } = user.environment;
    const isGranted = async (who, env) =>
      /Granted/.test((await who.start(['access'], { env })).stdout);
    assert.equal(await isGranted(user, {}), true);
    assert.equal(await isGranted(other, { GRPO_CONFIG_DIR }), false);

    const inside = join(user.root, 'settings');
    cpSync(GRPO_CONFIG_DIR, inside, { recursive: true });
    assert.equal(await isGranted(user, { GRPO_CONFIG_DIR: inside }), false);
  });

  it('remembers nothing from a question that is interrupted', async () => {
    const user = await strangersClone();
    const { exitCode } = await atTerminal(user, SOLVE, { reply: () => '\x03' });
    assert.deepEqual([exitCode, (await user.json('access')).request], [130, null]);
  });
});

describe('a machine without bubblewrap', () => {
  let env: { PATH: string };
  before(() => (env = withoutBubblewrap()));
  afterEach(() => Promise.all([closeModels(), closeAll()]));

  it('runs nothing and spends nothing in a script, until --no-confine', async () => {
    const user = await strangersClone({});
    const marker = join(temporaryFolder('marker'), 'ran');
    const TMPDIR = temporaryFolder('sample');

    for (const [exitCode, ...command] of [
      [2, ...SOLVE],
      [1, 'doctor', '--agent', `touch ${marker}`],
      [2, 'demo'],
      [2, 'tasks', 'mine'],
      [2, 'train'],
      [2, 'eval'],
      [2, 'instructions', 'evolve'],
    ]) {
      const result = await user.start([...command, '--json'], { env: { ...env, TMPDIR } });
      assert.match(
        result.stdout,
        /Install the \\"bubblewrap\\" package.*--no-confine/,
        `${command}`,
      );
      assert.equal(result.exitCode, exitCode, `${command}`);
    }
    assert.deepEqual(
      [user.leaked(), user.model.requests, existsSync(marker)],
      [undefined, [], false],
    );
    assert.equal((await user.start([...SOLVE, '--no-confine'], { env })).exitCode, 0);
  });

  it('asks at a terminal until the user agrees, and then remembers', async () => {
    const user = await strangersClone({ network: true });
    const refused = await atTerminal(user, SOLVE, { reply: no, env });
    assert.match(refused.screen, /with your rights[^]*Run the tests unconfined\?/);
    assert.deepEqual([refused.exitCode, user.leaked(), user.model.requests], [2, undefined, []]);

    const agreed = await atTerminal(user, SOLVE, { reply: yes, env });
    assert.match(agreed.screen, /Run the tests unconfined\?[^]*an unconfined shell\?/);
    assert.deepEqual([agreed.exitCode, agreed.questions], [0, 2]);
    assert.equal((await user.start(SOLVE, { env })).exitCode, 0);
  });
});
