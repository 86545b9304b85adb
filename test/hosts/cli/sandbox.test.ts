import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { closeAll, serve } from '../../models/mock-server';
import { closeModels, developer } from '../../support/cli';
import { fingerprint } from '../../support/fingerprint';
import { EVERYTHING, strangersClone, withoutBubblewrap } from '../../support/stranger';
import { atTerminal } from '../../support/terminal';
import { files, source } from './calculator';

const SOLVE = ['solve', 'Make add add.', '--repairs', '0', '--no-learn'];
const TOKEN = `ghp_${'Zq7Kw2Lm9X'.repeat(3)}qqqqqq`;
const LESSON = 'When adding amounts, keep the larger one on the left.';

const bash = (command: string) => ({ name: 'bash', arguments: { command } });
const FIX = { name: 'edit', arguments: { path: source, old_text: 'a - b', new_text: 'a + b' } };

const resultsIn = ({ body }): string[] =>
  body.messages.filter(({ role }) => role === 'tool').map(({ content }) => content);

describe("a candidate's sandbox", () => {
  afterEach(() => Promise.all([closeModels(), closeAll()]));

  it("has dependencies and history, nothing secret, granted or learned, and leaves the user's tree alone", async () => {
    const user = await strangersClone();
    const server = await serve({ '/ping': (response) => response.end() });
    user.write({ '.gitignore': '.env\nnode_modules\n', 'src/key.js': `key = '${TOKEN}';\n` });
    user.write({ 'AGENTS.md': 'Be brief.\n', 'node_modules/one/index.js': 'module.exports = 1;' });
    await user.grpo('lessons', 'add', LESSON);
    await user.grpo('export', '--to', 'agents-md');
    assert.ok(user.read('AGENTS.md').includes(LESSON));
    user.commit('Learn');
    const before = fingerprint(user.root);

    const calls = [
      bash(`node -p 'require("one")'; git log --format=%s -- ${source}`),
      bash(`node -e 'fetch("${server.origin}/ping").catch((error) => console.log(error.message))'`),
      // Encoded, so that masking the output cannot pass for keeping it out of the copy.
      bash(`{ env; ls -A; cat .env AGENTS.md src/key.js ${user.root}/.grpo/lessons/*
        git cat-file --batch-all-objects --batch; } 2>/dev/null | gzip | od -An -v -tx1`),
      bash('rm -r node_modules/one; git switch -qc mine && git tag v1 && echo written'),
      FIX,
      bash('git commit -qam Fix && echo committed'),
    ];
    user.recast({ candidates: [[...calls.map((call) => ({ calls: [call] })), 'Done.']] });
    const granted = ['--allow-network', '--allow-env=DEPLOY_TOKEN', '--allow-file=.env'];
    const { exitCode } = await user.start(
      [...SOLVE, '--candidates', '1', '--window', '400000', ...granted],
      { env: { OPENAI_API_KEY: 'the-key' } },
    );

    assert.deepEqual([exitCode, user.leaked()], [0, EVERYTHING]);
    const [has, network, encoded, written, , committed] = resultsIn(user.attempts().at(-1));
    assert.equal(has, '1\nStart');
    assert.deepEqual([network, server.seen], ['fetch failed', []]);
    const seen = gunzipSync(Buffer.from(encoded.replace(/\s/g, ''), 'hex')).toString();
    assert.match(seen, /PATH=[^]*Be brief[^]*key = '\[redacted\]'[^]*committer /);
    for (const hidden of [...Object.values(EVERYTHING), 'the-key', TOKEN, LESSON, '.grpo']) {
      assert.ok(!seen.includes(hidden), hidden);
    }
    assert.deepEqual([written, committed], ['written', 'committed']);
    assert.deepEqual(fingerprint(user.root), before);
  });

  it('is its own, while candidates think side by side and take turns at the tests', async () => {
    const visitors = { now: 0, most: 0, all: 0 };
    const database = await serve({
      async '/use'(response) {
        visitors.all++;
        visitors.most = Math.max(visitors.most, ++visitors.now);
        await sleep(400);
        visitors.now--;
        response.end();
      },
    });
    const uses = `require('node:test').it('uses', () => fetch('${database.origin}/use'));`;

    // No reply comes until both candidates have asked for theirs.
    const waiting = [];
    const together = () =>
      new Promise<number>((resolve) => {
        if (waiting.push(resolve) === 2) waiting.splice(0).forEach((go, index) => go(index));
      });
    const user = await developer(
      { ...files, 'test/database.test.js': uses },
      {
        async candidates(request) {
          const index = await together();
          const steps = [
            { calls: [FIX, bash(`echo ${index} | tee /tmp/mine > mine-${index}.txt`)] },
            { calls: [bash('cat /tmp/mine mine-*'), { name: 'run_tests', arguments: {} }] },
          ];
          return steps[resultsIn(request).length / 2] ?? 'Done.';
        },
      },
    );
    const { exitCode } = await user.start([...SOLVE, '--candidates', '2', '--allow-network'], {
      env: { GRPO_CONCURRENT_REQUESTS: '8' },
    });

    const found = user.attempts().map((request) => resultsIn(request).slice(2));
    assert.deepEqual(found.slice(-2).sort(), [
      ['0\n0', '3 passed, 0 failed.'],
      ['1\n1', '3 passed, 0 failed.'],
    ]);
    assert.deepEqual([exitCode, visitors.most], [0, 1]);
    assert.ok(visitors.all >= 3);
  });

  it('has no shell where nothing can confine it, until the user agrees', async () => {
    const env = withoutBubblewrap();
    const user = await developer(files);
    const solve = [...SOLVE, '--candidates', '1', '--no-confine'];

    async function answerTo(run: () => Promise<{ exitCode?: number }>) {
      user.recast({ candidates: [[{ calls: [bash('echo $((6 * 7))'), FIX] }, 'Done.']] });
      assert.equal((await run()).exitCode, 0);
      return resultsIn(user.attempts().at(-1))[0];
    }
    const inScript = (...flags: string[]) =>
      answerTo(() => user.start([...solve, ...flags], { env }));
    const agree = (screen: string) => {
      assert.match(screen, /any command with your rights[^]*an unconfined shell\?/);
      return 'y\n';
    };

    assert.match(await inScript(), /^There is no tool bash/);
    assert.equal(await inScript('--unconfined-shell'), '42');
    assert.equal(await answerTo(() => atTerminal(user, solve, { reply: agree, env })), '42');
    assert.equal(await inScript(), '42');
    await user.grpo('access', 'revoke');
    assert.match(await inScript(), /^There is no tool bash/);
  });
});
