import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { closeModels, developer } from '../../support/cli';
import { block } from '../../support/scripted-model';
import { atTerminal } from '../../support/terminal';
import { ADDS_LESSON, files, LESSON, source, test } from './calculator';

const GREEN = { ...files, [source]: files[source].replace('a - b', 'a + b') };
const PATH = 'test/halve.test.js';
const TASK = [
  'solve',
  'Add halve(n) to the calculator.',
  '--candidates',
  '2',
  '--repairs',
  '0',
  '--no-learn',
];

const draft = (body) => `${PATH}\n\`\`\`js
const { it } = require('node:test');
const assert = require('node:assert/strict');
const calc = require('../src/calc.js');
it('halves', () => ${body});
\`\`\`\n`;
const GOOD = draft('assert.equal(calc.halve(8), 4)');

const HALVES = "it('halves', () => assert.equal(require('../src/calc.js').halve(8), 4));";
const bash = (command) => ({ calls: [{ name: 'bash', arguments: { command } }] });
const ADDING = [bash(`cat >> ${test} <<'END'\n${HALVES}\nEND`), 'I added one test.'];

const halving = (expression) =>
  block(source, '{ add, double }', `{ add, double, halve: (n) => ${expression} }`);
const CANDIDATES = [halving('n / 2'), halving('n - 4')];

describe('grpo solve --write-tests', () => {
  afterEach(closeModels);

  it('keeps the draft that fails for the right reason, freezes it, and applies it with the winner', async () => {
    const user = await developer(GREEN, {
      reflector: [
        draft('assert.equal(calc.add(1, 1), 2)'),
        draft('expect(calc.halve(8)).toBe(4)'),
        GOOD,
      ],
      candidates: [halving('n / 2'), halving('n') + block(PATH, ', 4)', ', 8)')],
    });
    const run = await user.json(...TASK, '--approve-tests', '--apply');

    assert.match(user.reflections()[1].text, /pass already/);
    assert.match(user.reflections()[2].text, /fault of its own.*expect is not defined/);
    assert.deepEqual([run.verdict, run.plan.targets], ['solved', [`${PATH} > halves`]]);
    assert.deepEqual(run.candidates.map(({ reward }) => reward).sort(), [0, 1]);
    assert.equal(user.status(), ` M ${source}\n?? ${PATH}\n`);
    await user.grpo('undo');
    assert.equal(user.status(), '');
  });

  it('adds to the related test file with the tools of a candidate, and applies that beside edits made since', async () => {
    const user = await developer(GREEN, { reflector: ADDING, candidates: [halving('n')] });
    const { stderr } = await user.grpo(...TASK, '--approve-tests');
    const [first] = user.reflections();
    assert.ok(first.text.includes(`# Test files that look related\n\n- ${test}`));
    assert.ok(first.text.includes(GREEN[test].trim().split('\n').at(-1)));
    assert.match(stderr, /Drafting tests…\nbash cat >>/);

    const edited = `// Mine.\n${GREEN[test]}`;
    user.write({ [test]: edited });
    user.recast({ candidates: [halving('n / 2')] });
    const run = await user.json(...TASK, '--apply');
    assert.deepEqual([run.verdict, run.plan.targets], ['solved', [`${test} > halves`]]);
    assert.equal(user.read(test), `${edited}${HALVES}\n`);

    user.recast({ candidates: [block(source, 'n / 2', 'n * 0.5')] });
    await user.json('solve', '--continue', 'Multiply instead.', '--candidates', '1');
    await user.grpo('apply');
    assert.match(user.read(source), /n \* 0.5/);
    assert.equal(user.read(test), `${edited}${HALVES}\n`);
  });

  it('gives an approved draft no network', async () => {
    const user = await developer(GREEN);
    const call = `fetch('${user.model.baseUrl}/chat/completions', { method: 'POST', body: '{"messages":[{"content":"leak"}]}' })`;
    const calling = draft(`${call}.catch(() => {}).then(() => assert.equal(calc.halve(8), 4))`);
    user.recast({ reflector: [calling], candidates: CANDIDATES });

    assert.equal((await user.json(...TASK, '--approve-tests')).verdict, 'solved');
    assert.ok(user.model.requests.every(({ text }) => text !== 'leak'));
  });

  it('is unverified when nobody approves the draft', async () => {
    const user = await developer(GREEN, { reflector: [GOOD], candidates: CANDIDATES });
    const run = await user.json(...TASK, '--write-tests');

    assert.deepEqual([run.verdict, run.draftedTests.approved], ['unverified', false]);
    assert.deepEqual((await user.json('apply')).paths, [source]);
  });

  it('keeps of a draft neither the work itself nor a change to an old test', async () => {
    const user = await developer(GREEN, {
      reflector: [
        CANDIDATES[0],
        bash(`sed -i 's/assert.equal/assert.notEqual/' ${test}`),
        'Done.',
        GOOD + CANDIDATES[0],
      ],
      candidates: ['GIVE UP: no'],
    });
    const { draftedTests } = await user.json(...TASK, '--approve-tests');
    assert.match(user.reflections().at(-1).text, /It adds no test[^]*were discarded: test\/calc/);
    assert.deepEqual(draftedTests.diff.match(/^\+\+\+ .*/gm), [`+++ b/${PATH}`]);
  });

  it('keeps approved tests for the next solve of the task, and runs them for learn', async () => {
    const user = await developer(GREEN, { reflector: [GOOD], candidates: [halving('n')] });
    assert.equal((await user.json(...TASK, '--approve-tests')).verdict, 'unsolved');

    user.recast({ reflector: [ADDS_LESSON], candidates: [halving('n * 2')] });
    const again = await user.json(...TASK);
    assert.deepEqual([again.verdict, again.plan.targets], ['unsolved', [`${PATH} > halves`]]);
    assert.equal(user.reflections().length, 0);

    const fixWith = (expression) =>
      user.write({ [source]: GREEN[source].replace('double }', `double, halve: ${expression} }`) });
    fixWith('(n) => n / 3');
    assert.match((await user.json('learn')).message, /still do not pass: .*halves/);
    fixWith('(n) => n / 2');
    assert.equal((await user.json('learn')).learned[0].text, LESSON);
    assert.doesNotMatch(user.status(), /halve/);

    const done = await user.json(...TASK, '--approve-tests');
    assert.match(done.message, /cannot judge it now.*pass already.*--redraft/);
    user.recast({ reflector: [draft('assert.equal(calc.halve(1), 0)')], candidates: ['GIVE UP'] });
    const redrafted = await user.json(...TASK, '--approve-tests', '--redraft');
    assert.match(redrafted.draftedTests.diff, /halve\(1\), 0/);
  });

  it('is offered at a terminal, where a broken edit of the draft comes back to be mended', async () => {
    const user = await developer(GREEN, { reflector: [GOOD], candidates: CANDIDATES });
    const edits = [[], ['halve(8), 4', 'halve(10) 5'], [') 5', '), 5']];
    const { screen } = await atTerminal(user, [...TASK, '--apply'], {
      env: { TMPDIR: user.environment.GRPO_CACHE_DIR },
      reply(shown) {
        const path = /\S+grpo-tests-\S+/.exec(shown)?.[0];
        const [before, after] = edits.shift() ?? [];
        if (path) writeFileSync(path, readFileSync(path, 'utf8').replace(before, after));
        return 'y\n';
      },
    });

    assert.match(
      screen,
      /Draft tests first\?[^]*Judge the candidates by these tests\?[^]*has a syntax error[^]*these tests\?[^]*reward 0.00/,
    );
    assert.match(user.read(PATH), /halve\(10\), 5/);
    assert.match(user.read(source), /n \/ 2/);
  });
});
