import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { closeModels, developer } from '../../support/cli';
import { block } from '../../support/scripted-model';
import { ADDS_LESSON, LESSON, addsTests, ALL, logger, SOURCE, TASK, TESTS, trims } from './logger';

const ONE = ['--candidates', '1'];
const MORE = 'Nearly: do the same in the other two methods.';
const NEW_FILE = block('src/notes.txt', '', 'A note.');
const FIRST = `I trimmed info only.\n\n${trims('info')}${addsTests('info')}${NEW_FILE}`;
const read = (user, path) => readFileSync(join(user.root, path), 'utf8');
const trimmed = (user) => read(user, SOURCE).match(/(?<=')\w+(?=: ' \+ message\.trim)/g);

describe('answering a result', () => {
  afterEach(closeModels);

  for (const isApplied of [false, true]) {
    it(`goes on from a patch that is ${isApplied ? '' : 'not '}applied, and applies the whole`, async () => {
      const user = await developer(logger(), { candidates: [FIRST] });
      const first = await user.json('solve', TASK, ...ONE);
      if (isApplied) await user.grpo('apply');
      const before = read(user, SOURCE);

      const reworded = block(TESTS, "test('info trims'", "test('info is trimmed'");
      user.recast({ candidates: [trims('warn', 'error') + reworded], reflector: [ADDS_LESSON] });
      const run = await user.json('solve', '--continue', MORE, ...ONE);

      const [{ text }] = user.attempts();
      assert.match(text, /Your change so far[^]*\+exports.info[^]*Trim the[^]*info only[^]*Nearly/);
      assert.deepEqual(run.conversation, [
        { run: first.run, candidate: 0, task: TASK, reply: 'I trimmed info only.' },
      ]);
      assert.deepEqual([run.plan.passing, run.candidates[0].withheld], [1, []]);
      assert.match(user.reflections()[0].text, /The developer replied: Nearly/);
      assert.equal(run.learned[0].text, LESSON);
      assert.equal(read(user, SOURCE), before);

      assert.deepEqual((await user.json('apply')).merged, []);
      assert.deepEqual(trimmed(user), ['info', 'warn', 'error']);
      assert.deepEqual(read(user, TESTS).match(/info (trims|is trimmed)/g), ['info is trimmed']);
      assert.equal(read(user, 'src/notes.txt'), 'A note.\n');
      await user.grpo('undo');
      assert.equal(read(user, SOURCE), before);
    });
  }

  it('takes no new baseline, and calls no follow-up solved by targets that passed already', async () => {
    const user = await developer(logger({ failing: true }), { candidates: [trims('info')] });
    await user.json('solve', TASK, ...ONE, '--apply');
    const baselines = () =>
      readdirSync(user.environment.GRPO_CACHE_DIR, { recursive: true }).filter((path) =>
        /baselines\/./.test(path),
      );
    const known = baselines();

    user.recast({ candidates: [trims('warn')] });
    const run = await user.json('solve', '--continue', MORE, ...ONE);
    assert.deepEqual([run.verdict, run.candidates[0].reward], ['unverified', 1]);
    assert.match(run.message, /no test of yours proves the follow-up/);
    assert.deepEqual([known.length, baselines()], [1, known]);

    // Only the first of the three patches is in the tree.
    user.recast({ candidates: [trims('error')] });
    await user.json('solve', '--continue', 'And error.', ...ONE);
    await user.grpo('apply');
    assert.deepEqual(trimmed(user), ['info', 'warn', 'error']);
  });

  it("keeps the user's edits to what was applied, and learns from them once", async () => {
    const user = await developer(logger(), { candidates: [trims('info')] });
    await user.json('solve', TASK, ...ONE);
    await user.grpo('apply');
    const own = read(user, SOURCE).replace('message.trim()', 'String(message).trim()');
    user.write({ [SOURCE]: `${own}\nexports.unrelated = 1;\n` });

    user.recast({ candidates: [trims('warn')], reflector: [ADDS_LESSON] });
    const run = await user.json('solve', '--continue', MORE, ...ONE);
    const [{ text }] = user.reflections();
    assert.match(text, /Attempt 1[^]*\+.*String\(message\)[^]*Attempt 2[^]*then edited its lines/);
    assert.doesNotMatch(text, /unrelated/);
    assert.equal(run.learned[0].text, LESSON);

    await user.json('solve', '--continue', 'Again.', '--from', run.conversation[0].run, ...ONE);
    assert.equal(user.reflections().length, 1);
    await user.grpo('apply');
    assert.match(read(user, SOURCE), /String\(message\)[^]*'warn: ' \+ message.trim[^]*unrelated/);
  });

  it('keeps the earlier tests when later ones are left out, and may not break them', async () => {
    const user = await developer(logger(), { candidates: [FIRST] });
    const { run: first } = await user.json('solve', TASK, ...ONE);
    await user.grpo('apply');
    const tests = read(user, TESTS);
    const goOn = (reply) => {
      user.recast({ candidates: [reply] });
      return user.json('solve', '--continue', MORE, '--from', first, ...ONE, '--repairs', '0');
    };

    const broken = await goOn(
      trims('warn') + block(SOURCE, "'info: ' + message.trim()", "'info: ' + message"),
    );
    assert.deepEqual(
      [broken.verdict, broken.candidates[0].broken],
      ['unsolved', [`${TESTS} > info trims`]],
    );

    for (const unfit of [addsTests('error'), block(TESTS, 'has a prefix', 'is prefixed')]) {
      await goOn(trims('warn') + unfit);
      await user.grpo('apply');
      assert.deepEqual([trimmed(user), read(user, TESTS)], [['info', 'warn'], tests]);
      await user.grpo('undo');
    }
  });

  it('counts a target that the earlier patch fixed, and the follow-up undoes, as broken', async () => {
    const files = logger({ failing: true });
    files[TESTS] += "test('warn trims', () => assert.equal(log.warn(' a '), 'warn: a'));\n";
    const user = await developer(files, { candidates: [trims('info', 'warn')] });
    await user.json('solve', TASK, ...ONE);

    user.recast({ candidates: [block(SOURCE, "'info: ' + message.trim()", "'info: ' + message")] });
    const run = await user.json('solve', '--continue', MORE, ...ONE, '--repairs', '0');
    assert.deepEqual(
      [run.verdict, run.candidates[0].broken],
      ['unsolved', [`${TESTS} > info trims`]],
    );
  });

  it('goes on from the candidate that was applied, and merges no rival with it', async () => {
    const user = await developer(logger(), {
      candidates: [trims('info'), trims('warn') + block(SOURCE, "'error: '", "'ERROR: '")],
    });
    const { run, winner } = await user.json('solve', TASK, '--candidates', '2');
    await user.grpo('apply', '--candidate', `${2 - winner}`);
    user.recast({ candidates: [NEW_FILE] });

    const next = await user.json('solve', '--continue', MORE, ...ONE);
    assert.equal(next.conversation[0].candidate, 1 - winner);

    await user.json(
      'solve',
      '--continue',
      MORE,
      '--from',
      run,
      '--from-candidate',
      `${winner + 1}`,
      ...ONE,
    );
    await user.grpo('apply');
    assert.deepEqual(trimmed(user), ['info']);
    assert.doesNotMatch(read(user, SOURCE), /ERROR/);
  });

  it("shows a target that the user's edits have made fail again", async () => {
    const user = await developer(logger({ failing: true }), { candidates: [trims('info')] });
    await user.json('solve', TASK, ...ONE, '--apply');
    user.write({ [SOURCE]: read(user, SOURCE).replace('trim()', 'trimEnd()') });

    user.recast({
      candidates: [block(SOURCE, "'info: ' + message.trimEnd()", "'info: ' + `${message}`.trim()")],
    });
    const run = await user.json('solve', '--continue', 'I broke it.', ...ONE);
    assert.match(user.attempts()[0].text, /Tests that must pass[^]*info trims/);
    assert.equal(run.verdict, 'solved');
  });

  it('learns from the choice of another candidate', async () => {
    const user = await developer(logger(), { candidates: [trims('info'), ALL] });
    const run = await user.json('solve', TASK, '--candidates', '2');
    assert.equal(run.whyNoLesson, 'Nothing set a better attempt apart from a worse one.');
    await user.grpo('apply', '--candidate', `${2 - run.winner}`);

    user.recast({ reflector: [ADDS_LESSON] });
    assert.equal((await user.json('learn')).learned[0].text, LESSON);
    assert.match(user.reflections()[0].text, /Attempt 1[^]*\+exports.error[^]*applied the other/);
  });

  it('passes a question on, and goes on with the answer', async () => {
    const question = 'Should trailing newlines go too, or only spaces?';
    const user = await developer(logger(), { candidates: [`QUESTION: ${question}`, question] });
    const { stdout, exitCode } = await user.grpo('solve', TASK, '--candidates', '2');
    assert.equal(exitCode, 1);
    assert.ok(stdout.includes(`Question:\n  ${question}\n`), stdout);
    assert.match(stdout, /Answer with: grpo solve --continue/);
    const [asked] = await user.json('runs');
    assert.deepEqual(
      [asked.question, ...asked.candidates.map(({ state }) => state)],
      [question, 'asked', 'asked'],
    );
    assert.equal(user.model.requests.length, 2);

    user.recast({ candidates: [ALL] });
    const run = await user.json('solve', '--continue', 'All white space.', ...ONE);
    assert.match(user.attempts()[0].text, /Trim the[^]*trailing newlines[^]*All white space/);
    assert.deepEqual([run.winner, run.question], [0, null]);
  });

  it('says why it cannot go on, and passes over that run next time', async () => {
    const user = await developer(logger(), { candidates: [trims('info')] });
    const goOn = () => user.json('solve', '--continue', MORE, ...ONE);
    assert.match((await goOn()).message, /There is no run to go on from/);

    await user.json('solve', TASK, ...ONE);
    const original = read(user, SOURCE);
    user.write({ [SOURCE]: original.replace("'info: ' + message", '`info: ${message}`') });
    assert.match((await goOn()).message, /Your edits to src\/log.js conflict/);

    user.write({ [SOURCE]: original });
    user.recast({ candidates: [trims('warn')] });
    assert.equal((await goOn()).candidates[0].size.added, 2);
  });
});
