import assert from 'node:assert/strict';
import { OUTPUT_LIMIT, PROMPT_TOO_LONG, REFUSALS } from '../../src/models/endpoint/quirks';
import { sendJson } from '../support/scripted-model';
import {
  answer,
  CHAT,
  chatWith,
  closeAll,
  connect,
  ends,
  fault,
  refuse,
  says,
  serve,
  stream,
  used,
} from './mock-server';

const longPrompt = {
  messages: [{ role: 'user' as const, content: 'total = add(total, price);\n'.repeat(600) }],
};

describe("an endpoint's replies", () => {
  afterEach(closeAll);

  it('are joined, counted and priced', async () => {
    const prices = { coder: { input: 2, output: 10 } };
    const { ask } = await chatWith(
      (response) => stream(response, says('Do'), says('ne.'), ends(), used(100, 30)),
      { prices },
    );
    const progress: number[] = [];
    const { text, cutOff, usage } = await ask(
      {},
      { onOutputTokens: (soFar) => progress.push(soFar) },
    );
    assert.deepEqual([text, cutOff], ['Done.', false]);
    assert.deepEqual(usage, { inputTokens: 100, outputTokens: 30, estimated: false, cost: 0.0005 });
    assert.deepEqual([...new Set(progress)], [0, 1, 2]);
  });

  it('are asked for one a request, with usage', async () => {
    const { ask, chats } = await chatWith((response, { body }) =>
      answer(response, `seed ${body.seed}`),
    );
    const group = await Promise.all([1, 2, 3].map((seed) => ask({}, { seed })));
    assert.deepEqual(
      group.map(({ text }) => text),
      ['seed 1', 'seed 2', 'seed 3'],
    );
    for (const { body } of chats())
      assert.deepEqual([body.n, body.stream_options], [undefined, { include_usage: true }]);
  });

  it('get a labelled estimate when usage is absent or zero', async () => {
    const { ask } = await chatWith((response, { index }) =>
      stream(response, says('x'.repeat(320)), ends(), ...(index ? [used(0, 0)] : [])),
    );
    for (const { usage } of [await ask(), await ask()]) {
      assert.deepEqual(usage, { inputTokens: 3, outputTokens: 100, estimated: true, cost: null });
    }
  });

  it('may hold comments, and chunks with no choice or no delta', async () => {
    const { ask } = await chatWith((response) => {
      response
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .write(': OPENROUTER PROCESSING\n\n');
      const filtered = { choices: [{ index: 0, finish_reason: null, content_filter_results: {} }] };
      const empty = { choices: [{ delta: { content: null } }] };
      stream(
        response,
        { choices: [], prompt_filter_results: [] },
        empty,
        says('Done.'),
        ends(),
        filtered,
      );
    });
    assert.equal((await ask()).text, 'Done.');
  });

  it('may be one JSON completion, or a stream that is not labelled as one', async () => {
    const { ask } = await chatWith((response, { index }) => {
      if (index > 0) return answer(response.writeHead(200));
      sendJson(response, 200, {
        choices: [{ message: { content: 'Whole' }, finish_reason: 'length' }],
      });
    });
    const { text, cutOff } = await ask();
    assert.deepEqual([text, cutOff], ['Whole', true]);
    assert.equal((await ask()).text, 'Done.');
  });

  it('lose their reasoning, draft edits included', async () => {
    const { ask } = await chatWith((response) =>
      stream(response, says('Maybe:\n```\nwrong\n```\n</th'), says('ink>\n\nright'), ends()),
    );
    assert.equal((await ask()).text, 'right');
  });

  it('are not passed off as whole when a filter stopped them', async () => {
    const { ask } = await chatWith((response) =>
      stream(response, says('Half'), ends('content_filter')),
    );
    await assert.rejects(ask(), fault('endpoint', /content filter/));
  });

  describe('when the prompt is too long', () => {
    it('a silent cut is caught, and an honest count is not', async () => {
      const { ask } = await chatWith((response, { index }) =>
        stream(response, says('Hm.'), ends(), used(index ? 4200 : 2048, 2)),
      );
      await assert.rejects(
        ask(longPrompt),
        fault('endpoint', /read only 2,048 tokens.*OLLAMA_CONTEXT_LENGTH/),
      );
      assert.equal((await ask(longPrompt)).text, 'Hm.');
    });

    it('nothing is sent that cannot fit a known window', async () => {
      const server = await serve({
        '/props': (response) =>
          sendJson(response, 200, { default_generation_settings: { n_ctx: 2048 } }),
      });
      const { ask } = await connect({ baseUrl: server.baseUrl });
      await assert.rejects(ask(longPrompt), fault('endpoint', /window is 2,048 tokens/));
      assert.deepEqual(server.requestsTo(CHAT), []);
    });

    it('each way of saying so is understood, and not retried', async () => {
      const { ask, chats } = await chatWith((response, { index }) =>
        refuse(response, 400, PROMPT_TOO_LONG[index].example),
      );
      for (let i = 0; i < PROMPT_TOO_LONG.length; i++)
        await assert.rejects(ask(), fault('endpoint', /too long for the model/));
      assert.equal(chats().length, PROMPT_TOO_LONG.length);
    });
  });

  describe('when a part of the request is refused', () => {
    for (const part of [
      'temperature',
      'seed',
      'stop',
      'stream_options',
      'stream',
      'max_tokens',
    ] as const) {
      it(`${part} is left out from then on`, async () => {
        const { ask, chats } = await chatWith((response, { body }) =>
          part in body
            ? refuse(response, 400, REFUSALS[part].example)
            : answer(response, 'Done.END more'),
        );
        for (const seed of [1, 2])
          assert.equal((await ask({ stop: ['END'] }, { seed })).text, 'Done.');
        assert.deepEqual(
          chats().map(({ body }) => part in body),
          [true, false, false],
        );
        assert.equal('max_completion_tokens' in chats()[2].body, part === 'max_tokens');
      });
    }

    it('calls that were already under way adapt too', async () => {
      const { ask } = await chatWith(
        (response, { body }) =>
          'temperature' in body
            ? refuse(response, 400, REFUSALS.temperature.example)
            : answer(response),
        {},
        { GRPO_CONCURRENT_REQUESTS: '3' },
      );
      for (const { text } of await Promise.all([ask(), ask(), ask()])) assert.equal(text, 'Done.');
    });

    it("the system message joins the user's", async () => {
      const { ask, chats } = await chatWith((response, { index }) =>
        index ? answer(response) : refuse(response, 400, REFUSALS.system.example),
      );
      await ask({
        messages: [
          { role: 'system', content: 'Rules.' },
          { role: 'user', content: 'Task.' },
        ],
      });
      assert.deepEqual(chats()[1].body.messages, [{ role: 'user', content: 'Rules.\n\nTask.' }]);
    });

    it("the output limit comes down to the model's", async () => {
      for (const { example } of OUTPUT_LIMIT) {
        const { ask, chats } = await chatWith((response, { index }) =>
          index ? answer(response) : refuse(response, 400, example),
        );
        await ask({ maxTokens: 20_000 });
        assert.equal(chats()[1].body.max_tokens, 4096);
      }
    });

    it('a refusal that persists is reported', async () => {
      const { ask, chats } = await chatWith((response) =>
        sendJson(response, 422, { detail: 'No temperature will do' }),
      );
      await assert.rejects(ask(), fault('endpoint', /refused the request.*No temperature will do/));
      assert.equal(chats().length, 2);
    });
  });

  describe('from a reasoning model', () => {
    it('have room for thinking from the start when its name tells', async () => {
      const { ask, chats } = await chatWith((response) => answer(response), { name: 'o3-mini' });
      await ask({ stop: ['END'] });
      assert.deepEqual([chats()[0].body.max_tokens, chats()[0].body.stop], [17_000, undefined]);
    });

    it('lose that room where the limit on output is low', async () => {
      const { ask, chats } = await chatWith(
        (response, { index }) =>
          index ? answer(response) : refuse(response, 400, REFUSALS.reasoning_room.example),
        { name: 'qwq' },
      );
      await ask();
      assert.deepEqual(
        chats().map(({ body }) => body.max_tokens),
        [17_000, 1000],
      );
    });

    it('are asked for again, once, when thinking used up the limit', async () => {
      const thought = { choices: [{ delta: { reasoning_content: 'Hmm' } }] };
      const { ask, chats } = await chatWith((response) =>
        stream(response, thought, ends('length'), used(10, 1000)),
      );
      const { cutOff, usage } = await ask();
      assert.deepEqual(
        chats().map(({ body }) => body.max_tokens),
        [1000, 17_000],
      );
      assert.deepEqual([cutOff, usage.outputTokens], [true, 2000]);
    });
  });
});
