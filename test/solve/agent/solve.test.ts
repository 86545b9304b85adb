import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ADDS_LESSON, files, LESSON, source, test } from '../../hosts/cli/calculator';
import { closeModels, developer } from '../../support/cli';
import { fingerprint } from '../../support/fingerprint';
import { temporaryFolder } from '../../support/repository';
import { sleeper, until } from '../../workspace/fixture';
import { agentProgram, edit, FIX } from './programs';

const ONCE = ['--candidates', '1', '--repairs', '0'];
const NO_MODEL = { env: { GRPO_MODEL: '' } };

async function transcriptOf(user) {
  return (await user.grpo('show', '--transcript')).stdout;
}

describe('an agent as the candidate', () => {
  afterEach(closeModels);

  it("is kept from the repository's settings behind a link, or however it is started", async () => {
    const user = await developer({
      ...files,
      '.agents/settings.json': 'linked hooks\n',
      '.env': 'AIDER_TEST_CMD=chosen\n',
    });
    symlinkSync('.agents', join(user.root, '.claude'));
    user.commit();
    const agent = agentProgram(
      `ls .env .claude/settings.json .agents/settings.json 2> /dev/null | sed 's/^/found /'\n${FIX}`,
    );
    await user.start(['solve', 'Make add add.', ...ONCE, '--agent', `${agent} aider`], NO_MODEL);
    assert.deepEqual((await transcriptOf(user)).match(/^found .*/gm), [
      'found .agents/settings.json',
    ]);
  });

  it('solves in a copy, with its lessons and no model, and leaves evidence but no stray file', async () => {
    const user = await developer({
      ...files,
      'AGENTS.md':
        'Use tabs.\n<!-- grpo:begin version=1 -->\nAn exported lesson.\n<!-- grpo:end -->\n',
      '.claude/settings.json': '{ "hooks": "chosen by the repository" }',
    });
    user.write({ 'node_modules/dep/index.js': 'installed', 'notes.txt': 'uncommitted' });
    await user.grpo('lessons', 'add', LESSON);
    user.configure({ lessons: { controlShare: 0 } });
    const before = fingerprint(user.root);

    const agent = agentProgram(`
      cat > "$HEARD"
      echo "commits: $(git log --oneline | wc -l), dirty: $(git status --porcelain | wc -l)"
      cat AGENTS.md notes.txt node_modules/dep/index.js .claude/settings.json; ls .grpo
      echo "keys: $ROBOT_KEY $2"
      ${FIX}
      npm test > /dev/null && echo 'its own test run passed'
      sed -i 's/, 5)/, -1)/' ${test}
      echo 'Use spaces.' >> AGENTS.md
      rm -r node_modules/dep
      mkdir reports; echo x | tee reports/run.txt .aider.chat.history.md
      echo '.aider*' >> .gitignore
      git commit --quiet --all --message 'Fix it'
      ln -s "$HEARD" linked.js`);
    const heard = join(temporaryFolder(), 'prompt');
    const task = 'Make add add. $(touch spliced) `touch spliced` "; touch spliced';
    const command = `${agent} --api-key open-sesame-1 --model tiny`;
    const { stdout, stderr } = await user.start(
      ['solve', task, ...ONCE, '--json', '--agent', command],
      {
        env: { ...NO_MODEL.env, HEARD: heard, ROBOT_KEY: 'open-sesame-2' },
      },
    );

    const run = JSON.parse(stdout);
    const [candidate] = run.candidates;
    assert.equal(run.verdict, 'solved');
    assert.deepEqual(candidate.diff.match(/^\+\+\+ .*/gm), [`+++ b/${source}`]);
    assert.deepEqual(
      candidate.withheld.map(({ path }) => path),
      [test],
    );
    assert.deepEqual([run.usage.estimated, run.usage.cost], [true, null]);
    assert.equal(stderr.match(/no lessons can be written/g).length, 1);
    assert.deepEqual(fingerprint(user.root), before);

    const prompt = readFileSync(heard, 'utf8');
    for (const part of [task, LESSON, '# How to work', 'adds', 'npm test', `- ${source}`]) {
      assert.ok(prompt.includes(part), part);
    }
    const transcript = await transcriptOf(user);
    assert.match(transcript, /commits: 2, dirty: 0\nUse tabs.[^]*uncommittedinstalled/);
    assert.match(transcript, /its own test run passed/);
    assert.match(transcript, /keys: \[redacted\] \[redacted\]/);
    assert.match(transcript, /"linked.js" was left out. It is a link/);
    assert.match(transcript, /"AGENTS.md" was left out/);
    assert.match(transcript, /cannot access '.grpo'/);
    assert.doesNotMatch(transcript, /An exported lesson|chosen by the repository|spliced" was/);

    // Tampering with a test teaches nothing, so the evidence comes from an honest run.
    await user.start(
      [
        'solve',
        'Make add add.',
        ...ONCE,
        '--agent',
        `${agentProgram(FIX)} --model tiny --api-key open-sesame-1`,
      ],
      NO_MODEL,
    );
    await user.grpo('share');
    const stored = readdirSync(join(user.root, '.grpo'), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => ({
        folder: entry.parentPath,
        text: readFileSync(join(entry.parentPath, entry.name), 'utf8'),
      }));
    const evidence = stored.filter(({ folder }) => folder.includes('.grpo/evidence'));
    assert.ok(evidence.some(({ text }) => /"model": ?"agent:robot:tiny"/.test(text)));
    assert.ok(stored.every(({ text }) => !text.includes('open-sesame')));
  });

  it('repairs its own work, and a model beside it writes the lesson', async () => {
    const user = await developer(files, { reflector: [ADDS_LESSON] });
    const agent = agentProgram(`
      if grep -q '6 !== 5' "$1" && git diff | grep -q 'a \\* b'
      then ${edit('a \\* b', 'a + b')}
      else ${edit('a - b', 'a * b')}
      fi`);
    const run = await user.solve('--candidates', '1', '--agent', `${agent} "{prompt-file}"`);

    const [{ firstReward, reward, attempt }] = run.candidates;
    assert.deepEqual([firstReward < 1, reward, attempt], [true, 1, 2]);
    assert.deepEqual(
      run.learned.map(({ text }) => text),
      [LESSON],
    );
    assert.equal(user.attempts().length, 0);
  });

  it('may end with a question, and goes on from the answer', async () => {
    const user = await developer(files);
    const agent = agentProgram(`
      if grep -q 'Only numbers'; then ${FIX}
      else printf 'Reading.\\nQUESTION: Strings too?\\n\\nTook 2 s\\n'; fi`);
    const asked = await user.solve('--candidates', '1', '--agent', agent);
    assert.deepEqual([asked.question, asked.candidates[0].state], ['Strings too?', 'asked']);

    const answered = await user.json(
      'solve',
      '--continue',
      'Only numbers.',
      ...ONCE,
      '--agent',
      agent,
    );
    assert.equal(answered.verdict, 'solved');
  });

  it('shows its steps, and keeps its summary and its reason for declining an objection', async () => {
    const user = await developer(files);
    const says = (part) =>
      `echo '${JSON.stringify({ type: 'assistant', message: { content: [part] } })}'`;
    const result = { type: 'user', message: { content: [{ tool_use_id: 'a', content: '' }] } };
    const agent = agentProgram(
      `if grep -q 'something against it'; then ${says({ text: 'That test is wrong.' })}; exit; fi
      ${FIX}; echo "it('is odd', () => assert.fail());" >> ${test}
      ${says({ id: 'a', name: 'Edit', input: { file_path: source } })}
      echo '${JSON.stringify(result)}'
      ${says({ text: 'It subtracted.' })}`,
      'claude',
    );
    const { stdout, stderr } = await user.grpo(
      'solve',
      'Make add add.',
      '--candidates',
      '1',
      '--no-learn',
      '--json',
      '--agent',
      agent,
    );
    assert.ok(stderr.includes(`Edit ${source}`));

    const { verdict, candidates } = JSON.parse(stdout);
    const [{ steps, summary }] = candidates;
    assert.deepEqual(
      [verdict, steps, summary],
      ['solved', 3, 'It subtracted.\n\nThat test is wrong.'],
    );
  });

  it('is a fault, and no evidence, when it is missing or cannot log in', async () => {
    const user = await developer(files);
    const missing = await user.solve('--agent', 'no-such-agent --api-key open-sesame');
    assert.deepEqual([missing.exitCode, missing.fault], [2, 'agent']);
    assert.match(missing.message, /^The agent's program, no-such-agent, is not on PATH. Install/);

    const loggedOut = agentProgram('echo "Error: not logged in" >&2; exit 1');
    const run = await user.solve(...ONCE, '--agent', loggedOut);
    assert.deepEqual([run.verdict, run.candidates[0].reward], ['error', null]);
    assert.match(run.message, /could not log in:\nError: not logged in\nRun it once/);
    assert.equal((await user.json('share')).shared, 0);

    const { findings } = await user.json('doctor', '--agent', loggedOut);
    assert.equal(findings.find(({ subject }) => subject === 'agent').status, 'failed');
  });

  it('is tried by the doctor', async () => {
    const user = await developer(files);
    const agent = agentProgram('grep -q grpo-doctor.txt && echo OK > grpo-doctor.txt');
    const { ok, findings } = await user.json('doctor', '--agent', agent);

    assert.ok(ok);
    assert.match(findings.at(-2).message, /^agent:robot wrote a file in a copy/);
    assert.match(findings.at(-1).message, /^scripted answers/);
    assert.ok(!existsSync(join(user.root, 'grpo-doctor.txt')));
  });

  it('is judged on what it left when its time is up, and nothing of it lives on', async () => {
    const user = await developer(files);
    const sleep = sleeper();
    const agent = agentProgram(`${FIX}; setsid ${sleep.line} & ${sleep.line}`);
    const run = await user.solve(...ONCE, '--no-learn', '--agent', agent, '--agent-timeout', '3');

    assert.equal(run.verdict, 'solved');
    assert.equal(sleep.running(), 0);
  });

  it('ends with all that it started on Cancel, without bubblewrap too', async () => {
    const user = await developer(files);
    const sleep = sleeper();
    const agent = agentProgram(`setsid ${sleep.line} & ${sleep.line}`);
    const running = user.grpo('solve', 'Make add add.', '--no-confine', '--agent', agent);
    await until(() => sleep.running() === 4);
    running.kill('SIGINT');

    const { exitCode, stderr } = await running;
    assert.deepEqual([exitCode, sleep.running()], [130, 0]);
    assert.match(stderr, /nothing keeps it out of your tree/);
  });

  it('starts no further run past a cap, and refuses a cap that it cannot keep', async () => {
    const user = await developer(files);
    const refused = await user.solve('--agent', agentProgram(FIX), '--max-tokens', '1000');
    assert.match(refused.message, /agent:robot does not report its tokens/);

    const events = [
      { type: 'assistant', message: { content: [{ type: 'text', text: 'Done.' }] } },
      {
        type: 'result',
        subtype: 'success',
        total_cost_usd: 0.25,
        usage: { input_tokens: 900, output_tokens: 50 },
      },
    ];
    const lines = events.map((event) => `echo '${JSON.stringify(event)}'`).join('\n');
    const standIn = agentProgram(`echo "$@"; ${FIX}\n${lines}`, 'claude');
    const run = await user.solve(
      '--agent',
      `${standIn} --permission-mode plan`,
      '--max-cost',
      '0.4',
      '--price',
      '1,1',
      '--no-learn',
    );

    assert.deepEqual(run.usage, {
      inputTokens: 1800,
      outputTokens: 100,
      estimated: false,
      cost: 0.5,
    });
    assert.deepEqual(run.candidates.map(({ reward }) => reward).sort(), [1, 1, null, null]);
    assert.match(
      await transcriptOf(user),
      /^--print --output-format stream-json --verbose --no-session-persistence --permission-mode plan\nDone\.$/m,
    );
  });
});
