import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { parseCommand } from '../../../src/solve/candidates/agent/command';
import { faultIn } from '../../../src/solve/candidates/agent/ending';
import { aider } from '../../../src/solve/candidates/agent/presets/aider';
import { claude } from '../../../src/solve/candidates/agent/presets/claude';
import { codex } from '../../../src/solve/candidates/agent/presets/codex';
import { mini } from '../../../src/solve/candidates/agent/presets/mini';
import { AS_WRITTEN } from '../../../src/solve/candidates/agent/presets/preset';
import { temporaryFolder } from '../../support/repository';

const EXCHANGE = { promptFile: '/a folder/prompt.md', folder: '/a folder' };

describe("an agent's command", () => {
  const PATH = temporaryFolder('bin');
  for (const name of ['aider', 'codex', 'node', 'sh', 'robot']) {
    writeFileSync(join(PATH, name), '', { mode: 0o755 });
  }

  for (const [written, name] of [
    ['aider', 'agent:aider'],
    ['OPENAI_API_KEY=hush-hush aider --model=openai/gpt-5', 'agent:aider:openai/gpt-5'],
    ['codex exec -m o3', 'agent:codex:o3'],
    ['node ~/agents/fixer.mjs --token hush-hush', 'agent:fixer'],
    ['sh -c "TOKEN=hush-hush robot"', 'agent:sh'],
    ['cd app && robot --model "$(cat hush)" | tee log', 'agent:robot'],
    ['(robot)', 'agent:command'],
  ]) {
    it(`is known as ${name}: ${written}`, () => {
      assert.equal(parseCommand(written, { PATH }).name, name);
    });
  }

  it("gets a preset's options, except those that the user gave", () => {
    const command = parseCommand('A=1 codex exec --sandbox=read-only -c "x = 1"', { PATH });
    assert.equal(
      command.line(EXCHANGE),
      'A=1 codex exec --json --ephemeral --sandbox=read-only -c "x = 1"',
    );
    assert.ok(command.readsInput);
  });

  it('runs as written once it names the prompt file', () => {
    const command = parseCommand('aider --message-file "{prompt-file}"', { PATH });
    assert.equal(command.line(EXCHANGE), "aider --message-file '/a folder/prompt.md'");
    assert.ok(!command.readsInput);
  });

  it('says how to install a preset that is missing', () => {
    assert.throws(() => parseCommand('mini', { PATH }), /not on PATH. Install it with: pipx/);
  });
});

describe("an agent's account of its run", () => {
  function heard(
    preset,
    lines,
    { exitCode = 0, timedOut = false, hasEdited = false, folder = '/none' } = {},
  ) {
    const listener = preset.listen({ ...EXCHANGE, folder });
    const output = lines
      .flatMap(
        (line) => listener.hear(typeof line === 'string' ? line : JSON.stringify(line)) ?? [],
      )
      .join('\n');
    const account = listener.account();
    const fault = faultIn({ account, output, exitCode, timedOut, hasEdited }, preset);
    return { ...account, output, isStuck: listener.isStuck?.(), fault: fault?.message };
  }

  it("is read from Claude Code's events", () => {
    const says = (part, more = {}) => ({
      type: 'assistant',
      message: { content: [part] },
      ...more,
    });
    const usage = { input_tokens: 5, cache_read_input_tokens: 900, output_tokens: 40 };
    const limited = heard(
      claude,
      [
        { type: 'system', subtype: 'init' },
        says({ type: 'tool_use', name: 'Read', input: { file_path: 'a.js' } }),
        { type: 'result', subtype: 'error_max_turns', is_error: true, usage, total_cost_usd: 0.1 },
      ],
      { exitCode: 1 },
    );
    assert.deepEqual(
      [limited.output, limited.tokens, limited.cost, limited.fault],
      ['> Read {"file_path":"a.js"}', { input: 905, output: 40 }, 0.1, undefined],
    );

    const result = 'Not logged in · Please run /login';
    const loggedOut = heard(claude, [
      says({ type: 'text', text: result }, { error: 'authentication_failed' }),
      { type: 'result', subtype: 'success', is_error: true, result },
    ]);
    assert.match(loggedOut.fault, /^Claude Code could not log in:\nNot logged in.*\nRun claude/);
  });

  it("is read from Codex's events", () => {
    const item = { type: 'item.completed', item: { type: 'agent_message', text: 'Done.' } };
    const usage = { input_tokens: 700, cached_input_tokens: 500, output_tokens: 30 };
    const retried = heard(codex, [
      { type: 'error', message: 'Reconnecting… 1/5' },
      item,
      { type: 'turn.completed', usage },
    ]);
    assert.deepEqual([retried.tokens, retried.fault], [{ input: 700, output: 30 }, undefined]);

    const failed = { type: 'turn.failed', error: { message: 'You have hit your usage limit.' } };
    const cutOff = heard(codex, [item, failed], { exitCode: 1, hasEdited: true });
    assert.match(cutOff.fault, /^Codex failed with exit code 1:\nYou have hit your usage limit/);
  });

  it("is read from Aider's text, since it exits with 0 whatever happened", () => {
    const sound = heard(aider, [
      'litellm.RateLimitError: RateLimitError: slow down',
      'Tokens: 2.4k sent, 1.1k cache hit, 96 received. Cost: $0.01 message, $0.01 session.',
      'Tokens: 12k sent, 4 received. Cost: $0.02 message, $0.03 session.',
    ]);
    assert.deepEqual(
      [sound.tokens, sound.cost, sound.fault],
      [{ input: 14_400, output: 100 }, 0.03, undefined],
    );

    const rambled = heard(aider, ['Input tokens: ~1,203 of 4,096', 'Output tokens: ~300 of 300']);
    assert.deepEqual([rambled.tokens, rambled.fault], [{ input: 1203, output: 300 }, undefined]);
    assert.match(
      heard(aider, ['litellm.AuthenticationError: Invalid API Key']).fault,
      /could not log in/,
    );
    assert.ok(heard(aider, ['No LLM model was specified and no API keys were provided.']).isStuck);
    assert.match(heard(aider, ['Aider v0.86.2']).fault, /ended with no work done/);
  });

  it("is read from mini-swe-agent's trajectory, and its task survives as YAML", () => {
    const folder = temporaryFolder();
    const response = { usage: { prompt_tokens: 800, completion_tokens: 20 } };
    const trajectory = {
      info: { exit_status: 'APIConnectionError', model_stats: { instance_cost: 0 } },
      messages: [
        { role: 'assistant', extra: { response } },
        { role: 'exit', content: 'Connection error.' },
      ],
    };
    writeFileSync(join(folder, 'trajectory.json'), JSON.stringify(trajectory));
    const { tokens, cost, fault } = heard(mini, [], { folder, exitCode: 1 });
    assert.deepEqual([tokens, cost], [{ input: 800, output: 20 }, undefined]);
    assert.match(fault, /Connection error/);

    const task = 'a: "b"\n---\nagent: { mode: human }\n\t😀';
    assert.deepEqual(parse(mini.promptFile.render(task)), { run: { task } });
  });

  it('rests on the exit code and the files for any other command', () => {
    const faultOf = (ending) => heard(AS_WRITTEN, [], ending).fault;
    assert.equal(faultOf({}), undefined);
    assert.equal(faultOf({ exitCode: 1, hasEdited: true }), undefined);
    assert.match(faultOf({ exitCode: 1 }), /failed with exit code 1/);
    assert.match(faultOf({ exitCode: 127 }), /could not be started/);
    assert.match(
      faultOf({ exitCode: null, timedOut: true }),
      /changed nothing when its time was up/,
    );
  });
});
