import assert from 'node:assert/strict';
import { getEventListeners, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { sendJson } from '../support/scripted-model';
import {
  answer,
  chatWith,
  closeAll,
  connect,
  emit,
  ends,
  fault,
  refuse,
  says,
  serve,
  stream,
  type Route,
} from './mock-server';

describe('a failing endpoint', () => {
  afterEach(closeAll);

  const upstream = { code: 429, message: 'Provider returned error' };
  const mishaps: Record<string, Route> = {
    'a 429': (response) => refuse(response, 429, 'Rate limit reached. Please try again in 20ms.'),
    "a gateway's page": (response) => response.writeHead(502).end('<html>Bad Gateway</html>'),
    'a connection dropped at once': (response) => response.destroy(),
    'a connection dropped in mid-reply': async (response) => {
      emit(response, says('Half'));
      await sleep(20);
      response.destroy();
    },
    'a stream with no finish reason': (response) => stream(response, says('Half')),
    'an error inside a 200': (response) =>
      sendJson(response, 200, { choices: null, error: upstream }),
    'null choices': (response) => sendJson(response, 200, { choices: null }),
    'an error in a later chunk': (response) =>
      stream(response, says('Half'), { ...ends(), error: upstream }),
    'an error as the finish reason': (response) => stream(response, says('Half'), ends('error')),
    'a stall before the headers': () => undefined,
    'a stall in mid-reply': (response) => emit(response, says('Half')),
  };
  for (const [what, mishap] of Object.entries(mishaps)) {
    it(`is asked again after ${what}, and nothing of the first reply is kept`, async () => {
      const { ask, notices } = await chatWith(
        (response, request) => (request.index ? answer(response) : mishap(response, request)),
        { requestTimeoutSeconds: what.includes('stall') ? 1 : 60 },
      );
      assert.equal((await ask()).text, 'Done.');
      assert.match(notices[0], /Paused for .*, to try again/);
    });
  }

  const started = {
    responses: { type: 'response.output_text.delta', delta: 'Half' },
    messages: { type: 'message_start', message: { content: [], usage: {} } },
  };
  for (const [protocol, first] of Object.entries(started)) {
    it(`is asked again over ${protocol} after an early end and an error in mid-stream`, async () => {
      const error = { type: 'overloaded_error', message: 'Overloaded. Try again in 1ms.' };
      const failed =
        protocol === 'messages'
          ? { type: 'error', error }
          : { type: 'response.failed', response: { status: 'failed', error } };
      const server = await serve({
        [`/v1/${protocol}`]: (response, { index }) =>
          stream(response, first, ...(index ? [failed] : [])),
      });
      const { ask, notices } = await connect({ baseUrl: server.baseUrl, protocol });
      await assert.rejects(ask(), fault('endpoint', /could not answer: Overloaded/));
      assert.match(notices[0], /broke off/);
      assert.equal(server.requestsTo(`/v1/${protocol}`).length, 4);
    });
  }

  it('is given up on after three retries', async () => {
    const { ask, chats } = await chatWith((response) =>
      refuse(response.setHeader('retry-after', '0'), 503, 'Overloaded'),
    );
    await assert.rejects(ask(), fault('endpoint', /HTTP 503: Overloaded/));
    assert.equal(chats().length, 4);
  });

  it('is given up on by all who wait once it stays silent, until it answers again', async () => {
    let isSilent = true;
    const { ask, chats } = await chatWith(
      (response, { index }) => (index > 0 && isSilent ? undefined : answer(response)),
      { requestTimeoutSeconds: 1 },
    );
    const tries: number[] = [];
    const first = ask();
    const waiting = [ask({}, { onRetry: ({ next }) => tries.push(next) }), ask(), ask()];
    await first;
    await Promise.all(waiting.map((call) => assert.rejects(call, fault('endpoint', /timed out/))));
    assert.deepEqual([chats().length, tries], [1 + 4, [2, 3, 4]]);

    await assert.rejects(ask(), fault('endpoint', /timed out/));
    assert.equal(chats().length, 1 + 4 + 1);
    isSilent = false;
    assert.equal((await ask()).text, 'Done.');
  });

  it('makes every call wait when it asks one to', async () => {
    const { ask, chats, notices } = await chatWith(
      (response, { index }) =>
        index ? answer(response) : refuse(response.setHeader('retry-after', '1'), 429, 'Slow down'),
      {},
      { GRPO_CONCURRENT_REQUESTS: '4' },
    );
    const first = ask();
    while (notices.length === 0) await sleep(5);
    await Promise.all([first, ask(), ask()]);
    const [refused, ...later] = chats();
    for (const { at } of later) assert.ok(at - refused.at >= 1000);
  });

  const lasting: [string, Route, RegExp][] = [
    [
      'a wait of hours',
      (response) => refuse(response.setHeader('retry-after', '18000'), 429, 'Limit'),
      /wait of 5 hours/,
    ],
    [
      'a wait of hours in words',
      (response) => refuse(response, 429, 'Please try again in 3h2m1.5s.'),
      /wait of 3 hours/,
    ],
    [
      'an exhausted quota',
      (response) => refuse(response, 429, 'You exceeded your current quota', 'insufficient_quota'),
      /out of quota/,
    ],
    ['no credit', (response) => refuse(response, 402, 'Payment required'), /Add credit/],
  ];
  for (const [what, route, message] of lasting) {
    it(`stops the whole group at once on ${what}`, async () => {
      const { ask, chats } = await chatWith(route);
      await Promise.all(
        [ask(), ask(), ask()].map((call) => assert.rejects(call, fault('endpoint', message))),
      );
      assert.equal(chats().length, 1);
    });
  }

  it('is not waited for once the call is cancelled', async () => {
    const { ask, notices } = await chatWith((response) =>
      refuse(response.setHeader('retry-after', '100'), 429, 'Slow down'),
    );
    const cancel = new AbortController();
    const call = ask({}, { signal: cancel.signal });
    while (notices.length === 0) await sleep(5);
    cancel.abort(new Error('cancelled'));
    await assert.rejects(call, /cancelled/);
  }).timeout(30_000);
});

describe('a slow endpoint', () => {
  afterEach(closeAll);

  it('is hung up on when the call is cancelled, in mid-reply or in the queue', async () => {
    let hungUp: Promise<unknown> | undefined;
    const { ask, chats } = await chatWith((response) => {
      hungUp = once(response, 'close');
      emit(response, says('Half'));
    });
    const [running, queued] = [new AbortController(), new AbortController()];
    let tokens = 0;
    const first = ask({}, { signal: running.signal, onOutputTokens: (soFar) => (tokens = soFar) });
    const second = ask({}, { signal: queued.signal });
    while (tokens === 0) await sleep(5);

    queued.abort(new Error('second'));
    await assert.rejects(second, /second/);
    running.abort(new Error('first'));
    await assert.rejects(first, /first/);
    await hungUp;
    assert.equal(chats().length, 1);
  });

  it('may take longer than the timeout while it keeps talking', async () => {
    const { ask, chats } = await chatWith(
      async (response) => {
        for (let i = 0; i < 15; i++) emit(response, says(await sleep(100, 'x')));
        stream(response, ends());
      },
      { requestTimeoutSeconds: 1 },
    );
    assert.equal((await ask()).text.length, 15);
    assert.equal(chats().length, 1);
  });

  it("is not cut off by the timeouts of Node's own fetch", async () => {
    const usual = getGlobalDispatcher();
    setGlobalDispatcher(new Agent({ headersTimeout: 1 }));
    try {
      const { ask, chats } = await chatWith(async (response) =>
        answer(await sleep(2000, response)),
      );
      await ask();
      assert.equal(chats().length, 1);
    } finally {
      setGlobalDispatcher(usual);
    }
  });

  it('can keep a large group waiting without a warning from Node', async () => {
    const { ask } = await chatWith((response) => answer(response));
    const { signal } = new AbortController();
    const calls = Array.from({ length: 16 }, () => ask({}, { signal }));
    assert.equal(getEventListeners(signal, 'abort').length, 0);
    await Promise.all(calls);
  });

  it('gets one request at a time on loopback', async () => {
    const events: string[] = [];
    const { ask } = await chatWith(async (response) => {
      events.push('in');
      await sleep(50);
      events.push('out');
      answer(response);
    });
    await Promise.all([ask(), ask(), ask()]);
    assert.equal(events.join(' '), 'in out in out in out');
  });
});
