import assert from 'node:assert/strict';
import { closeModels, developer } from '../../support/cli';
import { sendJson } from '../../support/scripted-model';
import { files, REPAIR, RIGHT, source, target, WRONG } from './calculator';

const call = (name, input = {}) => ({ name, arguments: input });
const step = (...calls) => ({ calls });
const bash = (command, more = {}) => call('bash', { command, ...more });
const edit = (old_text, new_text) => call('edit', { path: source, old_text, new_text });
const ONE = ['--candidates', '1', '--repairs', '0'];

/** What the candidate heard back after each of its steps. */
function heard(user) {
  return user.attempts().map(({ body: { messages } }) => {
    const since = messages.findLastIndex(({ role }) => role === 'assistant');
    return messages
      .slice(since + 1)
      .map(({ content }) => content)
      .join('\n');
  });
}

describe("a candidate's loop", () => {
  afterEach(closeModels);

  it('looks around, tries things and tests, while the user sees each step', async () => {
    const summary = `It subtracted.\n\n${source}\n\`\`\`js\nfunction add(a, b) {\n  return 0;\n}\n\`\`\``;
    const user = await developer(files, {
      candidates: [
        [
          step(call('search', { text: 'function add' }), call('read', { path: source })),
          step(
            call('write', { path: '/tmp/try.js', content: 'console.log(6 * 7);' }),
            bash('node /tmp/try.js && git log --oneline | wc -l && exit 3'),
            call('read', { path: '/tmp/try.js' }),
          ),
          step(edit('a - b', 'a * b'), call('run_tests', { tests: ['adds'] })),
          step(bash(`sed -i 's/a \\* b/a + b/' ${source}`), call('run_tests')),
          summary,
        ],
      ],
    });
    const { stdout, stderr } = await user.grpo('solve', 'Make add add.', ...ONE, '--json');
    const run = JSON.parse(stdout);
    const [candidate] = run.candidates;

    assert.deepEqual([run.verdict, candidate.steps], ['solved', 5], run.message);
    assert.equal(candidate.summary, summary);
    assert.deepEqual(candidate.diff.match(/^[+-] .*/gm), ['-  return a - b;', '+  return a + b;']);
    assert.deepEqual(
      user.attempts()[0].body.tools.map((tool) => tool.function.name),
      ['bash', 'read', 'search', 'edit', 'write', 'run_tests'],
    );
    const [, found, tried, failed, passed] = heard(user);
    assert.match(found, /src\/calc.js:1: function add[^]*return a - b/);
    assert.match(tried, /42\n1\n\n\[exit code 3\][^]*console.log\(6 \* 7\)/);
    assert.match(failed, new RegExp(`0 passed, 1 failed[^]*FAILED ${target}[^]*6 !== 5`));
    assert.match(passed, /2 passed, 0 failed\.$/);

    assert.match(stderr, /1 │ bash node \/tmp\/try.js .*\(exit code 3\)\n/);
    assert.match(stderr, /1 │ run_tests all \(2 passed, 0 failed\)\nCandidate 1: .*5 steps/);
    const { stdout: transcript } = await user.grpo('show', '--transcript');
    assert.match(transcript, /→ edit\n {2}path: src\/calc.js\n {2}old_text: a - b[^]*── tool ──/);
    assert.equal(user.status(), '');
  });

  it('goes on in text at an endpoint that refuses tools', async () => {
    const replies = [
      'CALL bash {"command": "echo $((6 * 7))"}',
      `${WRONG}\nCALL run_tests {}`,
      `It should add.\n\n${REPAIR}`,
    ];
    const user = await developer(files, {
      candidates({ body }, response) {
        if (!body.tools) return replies.shift();
        sendJson(response, 400, { error: { message: 'scripted does not support tools' } });
      },
    });
    const run = await user.solve(...ONE);

    assert.deepEqual([run.verdict, run.candidates[0].summary], ['solved', 'It should add.']);
    assert.match(user.attempts()[1].text, /<<<<<<< SEARCH[^]*CALL run_tests/);
    assert.match(heard(user).slice(2).join('\n'), /^42\n1 passed, 1 failed/);
  });

  it('is scored on what it has at its limit of steps, and at the budget', async () => {
    const fixesThenDithers = ({ body }) =>
      body.messages.some(({ role }) => role === 'tool')
        ? { text: 'Hmm. '.repeat(400), calls: [call('read', { path: source })] }
        : step(edit('a - b', 'a + b'));
    const user = await developer(files, { candidates: fixesThenDithers });

    const capped = await user.solve(...ONE, '--max-tokens', '30000');
    assert.equal(capped.verdict, 'solved');
    assert.match(capped.candidates[0].note, /budget of 30,000 tokens/);

    user.recast({ candidates: fixesThenDithers });
    user.configure({ steps: 3 });
    const run = await user.solve('--candidates', '1');
    assert.deepEqual([run.verdict, user.attempts().length], ['solved', 3]);
    assert.equal(run.candidates[0].note, 'It reached the limit of 3 steps.');
    assert.match(heard(user)[2], /You have 1 step left/);
  });

  it('stays within the window through floods of output, and keeps its work', async () => {
    const replies = [
      step(edit('a - b', 'a + b')),
      ...Array.from({ length: 6 }, () => step(bash('seq 1 900000'))),
      step(bash('read answer; sleep 600 & sleep 600', { timeout_seconds: 0.3 })),
      'Done.',
    ];
    const user = await developer(files, { candidates: () => replies.shift() });
    const run = await user.solve(...ONE, '--window', '16000');

    assert.equal(run.verdict, 'solved');
    const sizes = user.attempts().map(({ body }) => JSON.stringify(body.messages).length / 4);
    assert.ok(Math.max(...sizes) < 12_000);
    assert.match(heard(user)[2], /^1\n2\n[^]*\[…\][^]*900000$/);
    assert.match(user.attempts().at(-1).text, /done so far[^]*- bash seq[^]*\+ {2}return a \+ b/);
    assert.match(heard(user).at(-1), /stopped after 0.3 s/);
  });

  it('hears that a command broke a file, and can still write an edit in its text', async () => {
    const commands = step(bash(`echo 'function (' >> ${source}; echo Sums add. > NOTES.md`));
    const user = await developer(files, { candidates: [[commands, RIGHT]] });
    const run = await user.solve(...ONE);

    assert.deepEqual([run.verdict, run.candidates[0].size.files], ['solved', 2]);
    assert.match(heard(user)[1], /src\/calc.js is not part of your patch. It no longer parses/);
  });

  it('recalls an episode at a step that fails', async () => {
    const user = await developer(files, { candidates: [[WRONG, REPAIR]] });
    user.configure({ episodes: { minEpisodes: 1, perPrompt: 1 } });
    await user.solve('--candidates', '1');

    const tests = step(edit('a - b', 'a * b'), call('run_tests'));
    user.recast({ candidates: [[tests, step(edit('a * b', 'a + b')), 'Done.']] });
    const run = await user.solve('--candidates', '2', '--repairs', '0');

    assert.deepEqual(run.candidates.map(({ episodes }) => episodes.length).sort(), [0, 2]);
    assert.equal(heard(user).filter((text) => /1 failed[^]*Earlier work/.test(text)).length, 1);
  });
});
