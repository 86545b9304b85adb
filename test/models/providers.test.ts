import { LLMock } from '@copilotkit/aimock';
import assert from 'node:assert/strict';
import { ToolsRefused, type Completion, type Message } from '../../src/models/chat';
import { promptTokens } from '../../src/models/prompt-text';
import { REPORTED_COST } from '../support/providers/chat';
import { PROVIDERS, startProvider } from '../support/providers/provider';
import { Refused } from '../support/providers/route';
import { closeAll, closeLater, connect, fault } from './mock-server';

const tools = [{ name: 'read', description: 'Reads a file.', parameters: { type: 'object' } }];
const reads = (...paths: string[]) => ({
  calls: paths.map((path) => ({ name: 'read', arguments: { path } })),
});

const opening = (lessons = 'No lessons.'): Message[] => [
  { role: 'system', content: 'Rules.' },
  { role: 'user', content: 'The task and its code. '.repeat(400), endsSharedPrefix: true },
  { role: 'user', content: lessons },
];

/** The model's turn, and a result for each of its calls. */
const turnOf = ({ text, toolCalls = [], raw }: Completion): Message[] => [
  { role: 'assistant', content: text, toolCalls, raw },
  ...toolCalls.map(({ id, arguments: written }) => ({
    role: 'tool' as const,
    callId: id,
    content: `Text of ${JSON.parse(written).path}`,
  })),
];

async function open(settings, ...provided: Parameters<typeof startProvider>) {
  const server = closeLater(await startProvider(...provided));
  return {
    ...server,
    ...(await connect(
      { baseUrl: server.baseUrl, apiKey: 'key', ...settings },
      { GRPO_CONCURRENT_REQUESTS: '8' },
    )),
  };
}

describe('the hosted providers', () => {
  afterEach(closeAll);

  for (const [provider, settings] of Object.entries(PROVIDERS)) {
    it(`${provider} gets each turn back as it sent it, and refuses it otherwise`, async () => {
      const replies = [{ text: 'Looking.', ...reads('a', 'b') }, reads('c'), 'Done.', '', 'Yes.'];
      const { ask, requests } = await open(
        settings,
        ({ step }) => replies[Math.min(requests.length - 1, step + 1)],
      );
      const messages = opening();
      const texts: string[] = [];
      while (texts.length < replies.length) {
        const completion = await ask({ messages, tools }, { seed: 1 });
        texts.push(completion.text);
        messages.push(...turnOf(completion));
        if (!completion.toolCalls) messages.push({ role: 'user', content: 'Sure?' });
      }
      assert.deepEqual(texts, ['Looking.', '', 'Done.', '', 'Yes.']);
      assert.deepEqual(requests[2].results, ['Text of a', 'Text of b', 'Text of c']);
      assert.ok(requests[2].charge.cached >= requests[1].charge.input - 1);

      const unanswered = messages.filter(({ content }) => content !== 'Text of b');
      await assert.rejects(
        ask({ messages: unanswered, tools }),
        /tool_call_id|tool_result|No tool output/,
      );
      const changed = JSON.parse(JSON.stringify(messages).replace(/[\w+/]{43}=/g, 'changed'));
      await assert.rejects(
        ask({ messages: changed, tools }),
        /signature|encrypted|reasoning_content/,
      );
    });
  }

  for (const provider of ['OpenAI', 'Anthropic', 'OpenRouter'] as const) {
    it(`${provider} reads a group's prefix from its cache, and the end of a long turn`, async () => {
      const { ask, requests } = await open(PROVIDERS[provider], () =>
        reads(...'abcdefghijklmnopqrstuv'),
      );
      const group = await Promise.all(
        ['A', 'B', 'C', 'D'].map((lesson) => ask({ messages: opening(lesson), tools })),
      );
      assert.deepEqual(
        group.map(({ usage }) => usage.cachedTokens > 2300),
        [false, true, true, true],
      );

      await ask({ messages: [...opening('B'), ...turnOf(group[1])], tools });
      assert.equal(requests.at(-1).charge.cached, group[1].usage.inputTokens);
    });
  }

  it('let a group go when its first request fails or is cancelled, and cancel one that is held', async () => {
    const { ask } = await open(PROVIDERS.Anthropic, ({ text }) => {
      if (text.includes('Fails.')) throw new Refused('No.');
      return text.includes('Hangs.') ? new Promise(() => {}) : 'Done.';
    });
    const failing = assert.rejects(ask({ messages: opening('Fails.') }), /refused the request/);
    assert.equal((await ask({ messages: opening() })).text, 'Done.');
    await failing;

    const [first, second] = [new AbortController(), new AbortController()];
    const hanging = ask({ messages: opening('Hangs.'), tools }, { signal: first.signal });
    const [held, last] = [
      ask({ messages: opening(), tools }, { signal: second.signal }),
      ask({ messages: opening(), tools }),
    ];
    second.abort(new Error('second'));
    await assert.rejects(held, /second/);
    first.abort(new Error('first'));
    await assert.rejects(hanging, /first/);
    assert.equal((await last).text, 'Done.');
  });

  it('leave room for thinking that does not show, and count it in the next prompt', async () => {
    for (const settings of [PROVIDERS.Anthropic, PROVIDERS.Gemini, PROVIDERS.OpenAI]) {
      const { ask, requests } = await open(settings, () => 'A lesson.', { thinking: 3000 });
      const completion = await ask({ maxTokens: 400 });
      assert.deepEqual([completion.text, requests.length], ['A lesson.', 1]);
      assert.ok(promptTokens({ messages: turnOf(completion) }) >= 3000);
    }
  });

  describe('behind a gateway', () => {
    it('are asked through Responses when they say so', async () => {
      for (const [name, prompt] of [
        ['gpt-6-sol', { tools }],
        ['gpt-5.3-codex', {}],
      ] as const) {
        const { ask, requests } = await open({ name }, () => 'Done.');
        await Promise.all([ask(prompt), ask(prompt)]);
        assert.deepEqual(
          requests.map(({ route }) => route),
          ['/v1/responses', '/v1/responses'],
        );
      }
    });

    it('refuse tools where Responses is ruled out or not served, and still take text', async () => {
      const name = 'gpt-6-sol';
      const named = await open({ name, protocol: 'chat' }, () => 'Done.');
      const lacking = await open({ name }, () => 'Done.', { without: ['/v1/responses'] });
      for (const { ask } of [named, lacking]) {
        await assert.rejects(ask({ tools }), ToolsRefused);
        assert.equal((await ask()).text, 'Done.');
      }
      const { ask } = await open({ name: 'gpt-5.3-codex', protocol: 'chat' }, () => 'Done.');
      await assert.rejects(ask(), fault('endpoint', /only through Responses.*--protocol/));
    });
  });

  describe('cost', () => {
    async function secondUsage(settings) {
      const { ask, requests } = await open(settings, () => 'Done.');
      await ask({ messages: opening('One lesson.') });
      const { usage } = await ask({ messages: opening('Another lesson. '.repeat(100)) });
      return { ...requests[1].charge, output: usage.outputTokens, cost: usage.cost * 1e6 };
    }

    it('is the list price, with the cache read and written at its rates', async () => {
      for (const settings of [PROVIDERS.Anthropic, PROVIDERS.OpenAI]) {
        const { cached, written, output, cost } = await secondUsage(settings);
        assert.ok(cached > 2000 && written > 300);
        assert.equal(cost.toFixed(3), (cached * 0.2 + written * 2.5 + output * 10).toFixed(3));
      }
    });

    it("is the user's price before that, and the reported cost before all", async () => {
      const priced = (settings, price = {}) => ({
        ...settings,
        prices: { [settings.name]: { input: 20, output: 0, ...price } },
      });
      const { cached, written, cost } = await secondUsage(priced(PROVIDERS.Anthropic));
      assert.equal(Math.round(cost), cached * 2 + written * 25);
      assert.equal(
        Math.round((await secondUsage(priced(PROVIDERS.Anthropic, { cached: 0 }))).cost),
        written * 25,
      );
      assert.equal((await secondUsage(priced(PROVIDERS.OpenRouter))).cost, REPORTED_COST * 1e6);
    });

    it("comes from the table with the window, but not for an open model's name on this machine", async () => {
      const { solver } = await open(PROVIDERS.OpenAI, () => '');
      assert.deepEqual(
        [solver.profile.window, solver.price.long.above, solver.price.long.price.input],
        [1_050_000, 272_000, 4],
      );
      const local = (await open({ name: 'deepseek-r1' }, () => '')).solver;
      assert.deepEqual([local.profile.window, local.price], [32_768, undefined]);
    });
  });

  for (const protocol of ['chat', 'responses', 'messages'] as const) {
    it(`stream ${protocol} in a shape that an independent mock agrees on`, async () => {
      const mock = new LLMock({ port: 0, host: '127.0.0.1', chunkSize: 3 });
      const calls = reads('a', 'b').calls.map((call, index) => ({ ...call, id: `call_${index}` }));
      mock.onToolResult('call_1', { content: 'Both are read.' });
      mock.onToolCall('read', { content: 'Looking.', reasoning: 'Let me see.', toolCalls: calls });
      const baseUrl = `${await mock.start()}/v1`;
      closeLater({ close: () => mock.stop() });

      const { ask } = await connect({ baseUrl, protocol });
      const messages: Message[] = [{ role: 'user', content: 'Fix it.', endsSharedPrefix: true }];
      const first = await ask({ messages, tools });
      assert.equal(first.text, 'Looking.');
      assert.deepEqual(
        first.toolCalls,
        calls.map((call) => ({ ...call, arguments: JSON.stringify(call.arguments) })),
      );
      assert.match(JSON.stringify(first.raw), /Let me see\./);
      assert.equal(
        (await ask({ messages: [...messages, ...turnOf(first)], tools })).text,
        'Both are read.',
      );
    });
  }
});
