import assert from 'node:assert/strict';
import { listModels } from '../../src/models/endpoint/catalog';
import { PROTOCOLS } from '../../src/models/endpoint/protocols/all';
import { sendJson } from '../support/scripted-model';
import {
  answer,
  CHAT,
  closeAll,
  connect,
  fault,
  NEVER,
  refuse,
  serve,
  type Route,
} from './mock-server';

const json =
  (body: unknown): Route =>
  (response) =>
    sendJson(response, 200, body);
const listing = (...names: string[]) => json({ data: names.map((id) => ({ id })) });
const done: Route = (response) => answer(response);

describe('connecting to an endpoint', () => {
  afterEach(closeAll);

  it('says what is missing or malformed in the settings', async () => {
    await assert.rejects(connect({ name: ' ' }), fault('no-model', /No model is chosen.*--model/));
    await assert.rejects(connect({ baseUrl: '' }), fault('no-model', /No endpoint.*--base-url/));
    await assert.rejects(
      connect({ baseUrl: 'model.test:80/v1' }),
      fault('endpoint', /not a valid http/),
    );
  });

  it('spends no tokens', async () => {
    const server = await serve({ '/v1/models': listing('coder'), [CHAT]: done });
    await connect({ baseUrl: server.baseUrl });
    assert.deepEqual(new Set(server.seen.map(({ method }) => method)), new Set(['GET']));
  });

  it('reports a wrong key without repeating it', async () => {
    const { baseUrl } = await serve({
      '/v1/models': (response) =>
        refuse(response, 401, 'Incorrect API key provided: sk-secret-value'),
    });
    await assert.rejects(
      connect({ baseUrl, apiKey: 'sk-secret-value' }),
      fault('key', /refused the API key.*provided: …\)/),
    );
    await assert.rejects(connect({ baseUrl }), fault('key', /needs an API key/));
    await assert.rejects(connect({ baseUrl, apiKey: 'sk-a\nb' }), fault('key', /line break/));
  });

  it("knows Gemini's way of refusing a key", async () => {
    const error = { code: 400, message: 'API key not valid. Please pass a valid API key.' };
    const { baseUrl } = await serve({
      '/v1/models': (response) => sendJson(response, 400, [{ error }]),
    });
    await assert.rejects(connect({ baseUrl, apiKey: 'wrong' }), fault('key', /API key not valid/));
  });

  it('shows why an endpoint cannot be reached', async () => {
    const server = await serve({});
    await server.close();
    await assert.rejects(
      connect({ baseUrl: server.baseUrl }),
      fault('endpoint', /Cannot reach.*ECONNREFUSED/),
    );
  });

  const unhelpful: Record<string, Route> = {
    'has no list of models': (response) => response.writeHead(404).end(),
    'does not list the model': listing('other'),
    'answers with a page': (response) => response.end('<html></html>'),
    'keeps its list from this key': (response) =>
      refuse(response, 401, 'Missing scopes: api.model.read.'),
  };
  for (const [what, route] of Object.entries(unhelpful)) {
    it(`works with an endpoint that ${what}`, async () => {
      const { baseUrl } = await serve({ '/v1/models': route, [CHAT]: done });
      const { ask } = await connect({ baseUrl });
      assert.equal((await ask()).text, 'Done.');
    });
  }

  it('lists the names offered when the first call finds the name wrong', async () => {
    const { baseUrl } = await serve({
      '/v1/models': listing('llama3', 'coder:7b'),
      [CHAT]: (response) => refuse(response, 404, "model 'coder' not found"),
    });
    const { ask } = await connect({ baseUrl });
    await assert.rejects(ask(), fault('no-model', /no model "coder".*offers coder:7b, llama3/));
    assert.deepEqual(await listModels({ baseUrl }, NEVER, {}), ['coder:7b', 'llama3']);
  });

  it('refuses a model that has been shut down, and does not offer it', async () => {
    const data = [
      { id: 'old', shutdown_date: '2020-01-31' },
      { id: 'ageing', shutdown_date: '2999-01-31' },
      { id: 'new', shutdown_date: null },
    ];
    const { baseUrl } = await serve({ '/v1/models': json({ data }), [CHAT]: done });
    await assert.rejects(
      connect({ baseUrl, name: 'old' }),
      fault('no-model', /"old" was shut down .* 2020-01-31\. It offers ageing, new\./),
    );
    assert.match((await connect({ baseUrl, name: 'ageing' })).notices.join(), /on 2999-01-31/);
    assert.deepEqual(await listModels({ baseUrl }, NEVER, {}), ['ageing', 'new']);
  });

  it('takes the URL of the chat route, and points out a missing /v1', async () => {
    const { origin } = await serve({ [CHAT]: done });
    assert.equal((await (await connect({ baseUrl: origin + CHAT })).ask()).text, 'Done.');
    await assert.rejects(
      (await connect({ baseUrl: origin })).ask(),
      fault('endpoint', /end in \/v1/),
    );
  });

  it("uses an Azure deployment's URL, API version and key header", async () => {
    const route = '/openai/deployments/coder/chat/completions';
    const server = await serve({ [route]: done });
    const { ask } = await connect({
      baseUrl: `${server.origin}${route}?api-version=2024-10-21`,
      apiKey: 'azure-key',
    });
    await ask();
    const [request] = server.requestsTo(route);
    assert.equal(request.url, `${route}?api-version=2024-10-21`);
    assert.equal(request.headers['api-key'], 'azure-key');
  });

  it("does not offer the models of Azure's catalogue, which are not its deployments", async () => {
    const { origin } = await serve({ '/openai/v1/models': listing('gpt-6-sol') });
    assert.deepEqual(
      await listModels({ baseUrl: `${origin}/openai/v1?api-version=preview` }, NEVER, {}),
      [],
    );
  });

  it('takes the protocol from the setting, then the variable, then a pasted route', async () => {
    const server = await serve({});
    const routeOf = async (settings, env = {}) => {
      const { ask } = await connect({ baseUrl: `${server.baseUrl}/messages`, ...settings }, env);
      await assert.rejects(ask(), /end in \/v1/);
      return server.seen.at(-1).url;
    };
    assert.equal(await routeOf({}), '/v1/messages');
    assert.equal(await routeOf({}, { GRPO_PROTOCOL: 'responses' }), '/v1/responses');
    assert.equal(await routeOf({ protocol: 'chat' }, { GRPO_PROTOCOL: 'responses' }), CHAT);
    await assert.rejects(
      routeOf({}, { GRPO_PROTOCOL: 'claude' }),
      /one of chat, responses, messages/,
    );
  });

  for (const [protocol, { route }] of Object.entries(PROTOCOLS)) {
    it(`sends nothing from the SDKs' variables, and follows no redirect, over ${protocol}`, async () => {
      const elsewhere = await serve({});
      const variables = {
        OPENAI_API_KEY: 'leaked',
        OPENAI_ADMIN_KEY: 'leaked',
        OPENAI_ORG_ID: 'leaked',
        OPENAI_PROJECT_ID: 'leaked',
        OPENAI_CUSTOM_HEADERS: 'X-Team: leaked',
        ANTHROPIC_API_KEY: 'leaked',
        ANTHROPIC_AUTH_TOKEN: 'leaked',
        ANTHROPIC_CUSTOM_HEADERS: 'X-Team: leaked',
        ANTHROPIC_BASE_URL: elsewhere.origin,
      };
      const before = process.env;
      process.env = { ...before, ...variables };
      try {
        const server = await serve({
          [`/v1${route}`]: (response) =>
            response.writeHead(307, { location: elsewhere.origin + CHAT }).end(),
        });
        const { ask } = await connect({ baseUrl: server.baseUrl, protocol }, variables);
        await assert.rejects(ask(), fault('endpoint', /redirected to http/));
        assert.doesNotMatch(JSON.stringify(server.seen), /leaked|authorization|api-key/);
        assert.deepEqual(elsewhere.seen, []);
      } finally {
        process.env = before;
      }
    });
  }

  it("takes a model's price from OpenRouter's list", async () => {
    const pricing = { prompt: '0.000003', completion: '0.000015', input_cache_read: '0.0000005' };
    const { baseUrl } = await serve({ '/v1/models': json({ data: [{ id: 'coder', pricing }] }) });
    assert.deepEqual((await connect({ baseUrl })).solver.price, {
      input: 3,
      output: 15,
      cached: 0.5,
    });
  });

  it('asks the reflector by its own name, at its own price', async () => {
    const server = await serve({ [CHAT]: done });
    const prices = { sage: { input: 1, output: 2 } };
    const { solver, reflector } = await connect({
      baseUrl: server.baseUrl,
      reflector: 'sage',
      prices,
    });
    await reflector.complete({ messages: [], maxTokens: 9 }, { temperature: 0, signal: NEVER });
    assert.equal(server.requestsTo(CHAT)[0].body.model, 'sage');
    assert.deepEqual([solver.price, reflector.price], [undefined, prices.sage]);
  });

  it('embeds in batches, in the order of the texts', async () => {
    const server = await serve({
      '/v1/embeddings': (response, { body }) => {
        const data = (body.input as string[]).map((text, index) => ({
          index,
          embedding: [Number(text)],
        }));
        sendJson(response, 200, { data: data.reverse() });
      },
    });
    const { embedder } = await connect({ baseUrl: server.baseUrl, embedder: 'small' });
    const numbers = Array.from({ length: 40 }, (_, i) => i);
    const vectors = await embedder!.embed(numbers.map(String), NEVER);
    assert.deepEqual(
      vectors.map(([first]) => first),
      numbers,
    );
    assert.equal(server.requestsTo('/v1/embeddings').length, 2);
  });

  describe('finding the window', () => {
    const llamaCpp = { '/props': json({ default_generation_settings: { n_ctx: 12_288 } }) };
    const servers: [string, Record<string, Route>, number][] = [
      ['llama.cpp', llamaCpp, 12_288],
      ['vLLM', { '/v1/models': json({ data: [{ id: 'coder', max_model_len: 20_000 }] }) }, 20_000],
      [
        'LM Studio',
        { '/api/v0/models': json({ data: [{ id: 'coder', loaded_context_length: 6000 }] }) },
        6000,
      ],
      [
        'Ollama, which tells once the model is loaded',
        {
          '/api/generate': json({ done: true }),
          '/api/ps': (response, { index }) =>
            sendJson(response, 200, {
              models: index ? [{ name: 'coder:latest', context_length: 2048 }] : [],
            }),
        },
        2048,
      ],
      [
        'an older Ollama',
        { '/api/ps': json({ models: [] }), '/api/show': json({ parameters: 'num_ctx  16384' }) },
        16_384,
      ],
      ['a server that does not tell', {}, 32_768],
    ];
    for (const [name, routes, window] of servers) {
      it(`is ${window} for ${name}`, async () => {
        const { solver } = await connect({ baseUrl: (await serve(routes)).baseUrl });
        assert.equal(solver.profile.window, window);
      });
    }

    it('lets the settings win', async () => {
      const { baseUrl } = await serve(llamaCpp);
      const { solver } = await connect({ baseUrl, window: 4000, editFormat: 'whole' });
      assert.deepEqual(solver.profile, {
        window: 4000,
        small: true,
        startsReplies: false,
        editFormat: 'whole',
      });
    });
  });
});
