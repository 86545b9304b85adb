import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { parseCommand } from '../../../src/solve/candidates/agent/command';
import { faultIn, usageOf } from '../../../src/solve/candidates/agent/ending';
import { openJournal } from '../../../src/solve/candidates/agent/journal';
import { aider } from '../../../src/solve/candidates/agent/presets/aider';
import { claude } from '../../../src/solve/candidates/agent/presets/claude';
import { codex } from '../../../src/solve/candidates/agent/presets/codex';
import { copilot } from '../../../src/solve/candidates/agent/presets/copilot';
import { gemini } from '../../../src/solve/candidates/agent/presets/gemini';
import { mini } from '../../../src/solve/candidates/agent/presets/mini';
import { opencode } from '../../../src/solve/candidates/agent/presets/opencode';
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
    const calls = [];
    const journal = openJournal('A prompt of some length. '.repeat(100), {
      mask: (text) => text.replaceAll('open-sesame', '[redacted]'),
      onCall:
        ({ tool, subject }) =>
        ({ result }) =>
          calls.push([tool, subject, result].join(' ').trim()),
    });
    for (const line of lines) {
      listener.hear(typeof line === 'string' ? line : JSON.stringify(line)).forEach(journal.note);
    }
    const { output, floor, ...followed } = journal.close();
    const account = listener.account();
    const fault = faultIn({ account, output, exitCode, timedOut, hasEdited }, preset);
    const usage = (price?) => usageOf(account, { floor, reports: preset.reports, price });
    return {
      ...followed,
      ...account,
      calls,
      usage,
      output,
      isStuck: listener.isStuck?.(),
      fault: fault?.message,
    };
  }

  const tokens = (input, output, cached = 0) => ({ input, output, cached, cacheWritten: 0 });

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
      ['> Read {"file_path":"a.js"}\n', tokens(905, 40, 900), 0.1, undefined],
    );

    const result = 'Not logged in · Please run /login';
    const loggedOut = heard(claude, [
      says({ type: 'text', text: result }, { error: 'authentication_failed' }),
      { type: 'result', subtype: 'success', is_error: true, result },
    ]);
    assert.match(loggedOut.fault, /^Claude Code could not log in:\nNot logged in.*\nRun claude/);
  });

  it("counts Claude Code's subagents, and the replies of a run that was killed", async () => {
    const usage = { input_tokens: 400, cache_read_input_tokens: 90_000, output_tokens: 1 };
    const part = (id, content) => ({
      type: 'assistant',
      message: { id, model: 'claude-sonnet-5', usage, content: [content] },
    });
    const events = ['one', 'two'].flatMap((id) => [
      part(id, { text: 'Next.' }),
      part(id, { id, name: 'Bash', input: { command: 'login open-sesame' } }),
    ]);
    const killed = heard(claude, events, { exitCode: null, timedOut: true });
    const spent = await killed.usage();
    assert.deepEqual([killed.steps, spent.inputTokens, spent.estimated], [2, 180_800, true]);
    assert.ok(spent.cost > 0 && spent.outputTokens > 2);
    assert.equal(killed.calls[0], 'Bash login [redacted] stopped');

    const modelUsage = { main: { inputTokens: 5 }, helper: { inputTokens: 70, outputTokens: 3 } };
    const result = { type: 'result', subtype: 'success', usage, modelUsage, total_cost_usd: 0.5 };
    const whole = await heard(claude, [...events, result]).usage({ input: 1, output: 1 });
    assert.deepEqual(whole, { inputTokens: 75, outputTokens: 3, estimated: false, cost: 0.5 });
  });

  it('has each step of a killed Codex read all that came before it', async () => {
    const item = (id) => ({
      type: 'item.completed',
      item: {
        id,
        type: 'command_execution',
        command: 'ls',
        aggregated_output: 'a.js '.repeat(4000),
        status: 'completed',
      },
    });
    const spentOn = (...ids) =>
      heard(codex, ids.map(item), { timedOut: true }).usage({ input: 1, output: 1 });
    const [two, four] = [await spentOn('a', 'b'), await spentOn('a', 'b', 'c', 'd')];
    assert.ok(four.estimated && four.inputTokens > 4 * two.inputTokens && four.cost > two.cost);
  });

  it("is read from Gemini CLI's events, whose words come in pieces", () => {
    const says = (content) => ({ type: 'message', role: 'assistant', content, delta: true });
    const stats = { total_tokens: 3400, input_tokens: 3000, output_tokens: 150, cached: 1800 };
    const run = heard(gemini, [
      { type: 'message', role: 'user', content: 'The prompt.' },
      says('Looking.'),
      { type: 'tool_use', tool_id: 'a', tool_name: 'read_file', parameters: { file_path: 'a.js' } },
      { type: 'tool_result', tool_id: 'a', status: 'error', error: { message: 'No such file.' } },
      says('The key is open-'),
      says('sesame.'),
      { type: 'result', status: 'success', stats },
    ]);
    assert.deepEqual(
      [run.steps, run.calls, run.summary, run.tokens, run.fault],
      [
        2,
        ['read_file a.js failed'],
        'The key is [redacted].',
        { input: 3000, output: 400, cached: 1800 },
        undefined,
      ],
    );
    const refused = { type: 'result', status: 'error', error: { message: 'Invalid API key.' } };
    assert.match(heard(gemini, [refused]).fault, /^Gemini CLI could not log in/);
  });

  it("is read from Copilot CLI's events and its file of usage", () => {
    const folder = temporaryFolder();
    const usage = { inputTokens: 3000, outputTokens: 150, cacheReadTokens: 1800 };
    writeFileSync(join(folder, 'usage.json'), JSON.stringify({ modelMetrics: { a: { usage } } }));
    const toolRequests = [{ toolCallId: 'a', name: 'bash', arguments: { command: 'cat b' } }];
    const ended = { toolCallId: 'a', success: true, shellExecution: { exitCode: 1 } };
    const events = [
      { type: 'assistant.message', data: { messageId: '1', content: '', toolRequests } },
      { type: 'tool.execution_complete', data: ended },
      { type: 'assistant.message', data: { messageId: '2', content: 'Done.' } },
    ];
    const run = heard(copilot, events, { folder });
    assert.deepEqual(
      [run.steps, run.calls, run.summary, run.tokens],
      [2, ['bash cat b failed'], 'Done.', tokens(3000, 150, 1800)],
    );
  });

  it("is summed over OpenCode's steps", () => {
    const used = { input: 400, output: 50, reasoning: 10, cache: { read: 600, write: 0 } };
    const finish = { type: 'step_finish', part: { cost: 0.25, tokens: used } };
    const state = { status: 'completed', input: { filePath: 'a.js' }, output: '' };
    const run = heard(opencode, [
      { type: 'tool_use', part: { messageID: '1', callID: 'a', tool: 'read', state } },
      finish,
      { type: 'text', part: { messageID: '2', text: 'Done.' } },
      finish,
    ]);
    assert.deepEqual(
      [run.steps, run.calls, run.summary, run.tokens, run.cost],
      [2, ['read a.js'], 'Done.', tokens(2000, 120, 1200), 0.5],
    );
  });

  it("is read from mini-swe-agent's responses too", () => {
    const folder = temporaryFolder();
    const response = {
      output: [{ type: 'message', content: [{ type: 'output_text', text: 'It was right.' }] }],
      usage: { input_tokens: 800, output_tokens: 20, input_tokens_details: { cached_tokens: 100 } },
    };
    const trajectory = {
      info: { exit_status: 'Submitted', model_stats: { instance_cost: 0.1 } },
      messages: [
        { role: 'user', extra: { response } },
        { ...response, extra: {} },
        { role: 'exit' },
      ],
    };
    writeFileSync(join(folder, 'trajectory.json'), JSON.stringify(trajectory));
    const run = heard(mini, [], { folder });
    assert.deepEqual(
      [run.steps, run.summary, run.tokens, run.fault],
      [2, 'It was right.', tokens(1600, 40, 200), undefined],
    );
  });

  it("is read from Codex's events", () => {
    const item = { type: 'item.completed', item: { type: 'agent_message', text: 'Done.' } };
    const usage = { input_tokens: 700, cached_input_tokens: 500, output_tokens: 30 };
    const retried = heard(codex, [
      { type: 'error', message: 'Reconnecting… 1/5' },
      item,
      { type: 'turn.completed', usage },
    ]);
    assert.deepEqual([retried.tokens, retried.fault], [tokens(700, 30, 500), undefined]);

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
    const run = heard(mini, [], { folder, exitCode: 1 });
    assert.deepEqual([run.tokens, run.cost], [tokens(800, 20), undefined]);
    assert.match(run.fault, /Connection error/);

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
