import assert from 'node:assert/strict';
import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { developer } from '../../support/cli';
import { fingerprint } from '../../support/fingerprint';
import { ADDS_LESSON, files, LESSON, passing, source, target, test } from '../cli/calculator';
import { agentOf, closeAgents, lessonsLearned, NO_MODEL } from './agent';

const task = 'Make add add.';
const adding = (expression) => ({ [source]: files[source].replace('a - b', expression) });
const FIXED = adding('a + b');
const HEADER = files[test].slice(0, files[test].indexOf("it('adds'"));

describe('verify_change', () => {
  afterEach(closeAgents);

  it('sees a change of mode, unless git pays modes no heed', async () => {
    const runs = `${HEADER}it('runs', () => void require('node:child_process').execSync('./a.sh'));`;
    const user = await developer({ ...files, [test]: runs, 'a.sh': 'true\n' });
    const agent = await agentOf(user, { env: NO_MODEL });
    chmodSync(join(user.root, 'a.sh'), 0o755);

    assert.equal((await agent.call('verify_change', { task })).verdict, 'solved');
    user.git('config', 'core.filemode', 'false');
    assert.match(await agent.refusal('verify_change', { task }), /No file .* differs/);
  });

  it('does not pass a change that damages a file which no test reads', async () => {
    const user = await developer({
      ...files,
      'a.py': 'def f():\n    return 1\n',
      'b.yml': 'a: 1\n',
    });
    const agent = await agentOf(user, { env: NO_MODEL });
    user.write({ ...FIXED, 'a.py': 'def f():\n    pass  # as before\n', 'b.yml': 'a: [1\n' });

    const { verdict, broken, message } = await agent.call('verify_change', { task });
    assert.deepEqual([verdict, broken], ['unsolved', ['a.py', 'b.yml']]);
    assert.match(message, /a.py: .*stands in for code.*b.yml: It no longer parses/);
  });

  it("is not turned green by a change to the base's tests", async () => {
    // A committed export is in no snapshot, and must not look deleted.
    const user = await developer({ ...files, '.cursor/rules/grpo-lessons.mdc': 'Exported.\n' });
    const agent = await agentOf(user, { env: NO_MODEL });
    const verify = () => agent.call('verify_change', { task });

    assert.match(await agent.refusal('verify_change', { task }), /No file .* differs from HEAD/);
    for (const base of ['nowhere', '--all']) {
      assert.match(await agent.refusal('verify_change', { task, base }), /names no commit/);
    }
    assert.match(
      await agent.refusal('verify_change', { task, testCommand: 'true' }),
      /testCommand/,
    );

    user.write({ ...adding('a * b'), [test]: files[test].replace('(2, 3), 5', '(2, 3), 6') });
    const edited = await verify();
    assert.deepEqual([edited.verdict, edited.targets, edited.fixed], ['unsolved', [target], []]);
    assert.deepEqual(edited.protectedFiles, [{ path: test, reason: 'an existing test' }]);
    assert.match(edited.failures, /6 !== 5/);
    assert.match(edited.message, /Only your changes to protected files keep these from failing/);

    user.write({ [source]: FIXED[source].replace('n * 2', 'n * 3') });
    user.write({ [test]: files[test].replace("it('doubles'", "it.skip('doubles'") });
    const skipped = await verify();
    assert.deepEqual([skipped.verdict, skipped.broken], ['unsolved', [passing]]);

    user.write({ [source]: files[source], 'package.json': '{ "scripts": { "test": "true" } }' });
    rmSync(join(user.root, test));
    const deleted = await verify();
    assert.deepEqual([deleted.verdict, deleted.fixed], ['unsolved', []]);
    assert.deepEqual(deleted.commands, ['npm test']);
  });

  it('is not solved by what both sides were tested with', async () => {
    const reads = `${HEADER}it('reads', () => assert.ok(!require('node:fs').existsSync('link')));`;
    const user = await developer({ ...files, 'test/link.test.js': reads });
    const agent = await agentOf(user, { env: NO_MODEL });
    const verify = () => agent.call('verify_change', { task, targets: [target] });
    user.write(FIXED);

    symlinkSync(source, join(user.root, 'link'));
    const linked = await verify();
    assert.equal(linked.verdict, 'unverified');
    assert.match(linked.message, /cannot be shown that nothing broke.*your version: link/);

    const tests = { command: `node --test ${test}` };
    user.write({ '.grpo/config.json': JSON.stringify({ tests }) });
    const narrowed = await verify();
    assert.equal(narrowed.verdict, 'unverified');
    assert.match(narrowed.message, /test commands in .grpo.config.json are not the base's/);

    user.git('add', '.grpo/config.json');
    user.git('commit', '--message', 'Run fewer tests');
    assert.equal((await verify()).verdict, 'solved');
  });

  it('stops at the time cap', async () => {
    const user = await developer(files);
    const agent = await agentOf(user, { env: NO_MODEL, flags: ['--max-time', '0.001'] });
    user.write(FIXED);
    assert.match(await agent.refusal('verify_change', { task }), /time cap was reached/);
  });

  it('reports added tests for what they are, and invites a lesson after red and green', async () => {
    const user = await developer({ ...files, ...FIXED });
    const agent = await agentOf(user, { env: NO_MODEL });
    const verify = () => agent.call('verify_change', { task: 'Let add take numerals.' });
    const own = 'test/numerals.test.js';
    const answer = 'return Number.parseFloat(a) + Number.parseFloat(b)';

    user.write({
      ...adding('b + a'),
      [own]: `${HEADER}it('takes numerals', () => assert.equal(add('1', '2'), 3));
it('adds zero', () => assert.equal(add(1, 0), 1));`,
    });
    const red = await verify();
    assert.deepEqual([red.verdict, red.broken], ['unsolved', [`${own} > takes numerals`]]);

    user.write({ [source]: files[source].replace('return a - b', answer) });
    user.git('add', source);
    const before = fingerprint(user.root);
    const green = await verify();
    assert.deepEqual(fingerprint(user.root), before);
    assert.deepEqual([green.verdict, green.reward], ['unverified', 0.5]);
    assert.deepEqual(green.addedTests, [
      { id: `${own} > takes numerals`, status: 'passed', failsWithoutChange: true },
      { id: `${own} > adds zero`, status: 'passed', failsWithoutChange: false },
    ]);
    assert.match(green.message, /An earlier version of this change failed.*call propose_lesson/);
    assert.doesNotMatch(user.status(), /\.grpo/);

    const copied = { text: `When adding, ${answer}.` };
    assert.match(await agent.refusal('propose_lesson', copied), /copies a line/);
    assert.equal((await agent.call('propose_lesson', { text: LESSON })).outcome, 'added');
  });

  it('draws no contrast from another task, or from a test that was dropped', async () => {
    const user = await developer({ ...files, ...FIXED }, { reflector: [ADDS_LESSON] });
    const agent = await agentOf(user);
    const verify = (words) => agent.call('verify_change', { task: words });

    user.write(adding('a | b'));
    assert.deepEqual((await verify('Speed up addition.')).broken, [target]);

    user.write({ ...adding('b + a'), [test]: files[test].replace("it('adds'", "it.skip('adds'") });
    const skipping = await verify('Speed up addition.');
    assert.deepEqual([skipping.verdict, skipping.droppedTests], ['unverified', [target]]);

    user.write({ [test]: files[test] });
    assert.equal((await verify('Reorder the operands.')).verdict, 'unverified');
    assert.deepEqual(user.model.requests, []);
  });

  it('has the reflector learn from red and then green, once, across restarts', async () => {
    const user = await developer(files, { reflector: [ADDS_LESSON] });
    const base = user.git('rev-parse', 'HEAD').trim();
    user.write(adding('a * b'));
    const red = await (await agentOf(user)).call('verify_change', { task });
    assert.deepEqual([red.verdict, user.model.requests.length], ['unsolved', 0]);

    user.write(FIXED);
    user.commit();
    const agent = await agentOf(user);
    const green = await agent.call('verify_change', { task, base: 'HEAD~1' });
    assert.deepEqual([green.verdict, green.fixed, green.base], ['solved', [target], base]);
    assert.match(green.message, /^The change fixes the target and breaks no test\./);
    assert.deepEqual(await lessonsLearned(user, green), [LESSON]);
    assert.match(
      user.reflections()[0].text,
      /reward 1\.00[^]*\+ +return a \+ b[^]*a \* b[^]*6 !== 5/,
    );

    const again = await agent.call('verify_change', { task, base });
    assert.deepEqual([again.verdict, again.learned, user.reflections().length], ['solved', [], 1]);
  });
});
