import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openHub } from '../../src/local-model/install/hub';
import { prepare, type PrepareOptions } from '../../src/local-model/install/prepare';
import { findRuntime } from '../../src/local-model/install/runtime';
import { parseSource } from '../../src/local-model/install/source';
import { findWeights } from '../../src/local-model/install/weights';
import type { Download } from '../../src/models/model';
import {
  closeAll,
  closeLater,
  fault,
  NEVER,
  serve,
  type Route,
  type Seen,
} from '../models/mock-server';
import { sendJson } from '../support/scripted-model';

const QWEN = 'Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF';
const SMOL = 'HuggingFaceTB/SmolLM2-1.7B-Instruct';
const WEIGHTS = randomBytes(300_000);

type Send = (response: ServerResponse, content: Buffer, request: Seen) => unknown;

const sendRange: Send = (response, content, { headers }) => {
  const from = Number(/\d+/.exec(headers.range ?? '0'));
  response.writeHead(from ? 206 : 200).end(content.subarray(from));
};

function routesFor(repository: string, files: Record<string, Buffer>, send = sendRange) {
  const tree = Object.entries(files).map(([path, content]) => ({
    type: 'file',
    path,
    size: content.length,
    oid: '0'.repeat(40),
    lfs: { oid: createHash('sha256').update(content).digest('hex') },
  }));
  const routes: Record<string, Route> = {
    [`/api/models/${repository}/tree/main`]: (response) => sendJson(response, 200, tree),
  };
  for (const [path, content] of Object.entries(files)) {
    routes[`/${repository}/resolve/main/${path}`] = (response, request) =>
      request.method === 'HEAD' ? response.end() : send(response, content, request);
  }
  return routes;
}

const qwen = (send?: Send) =>
  routesFor(QWEN, { 'coder-q2_k.gguf': Buffer.from('coarse'), 'coder-q4_k_m.gguf': WEIGHTS }, send);

async function startHub(routes: Record<string, Route>) {
  const server = await serve(routes);
  const folder = mkdtempSync(join(tmpdir(), 'grpo-weights-'));
  closeLater({ close: () => rmSync(folder, { recursive: true }) });
  const notices: string[] = [];
  const asked: Download[] = [];

  async function fetchWeights(name = 'local', overrides: Partial<PrepareOptions> = {}) {
    const hub = closeLater(openHub({ HF_ENDPOINT: server.origin, HF_TOKEN: 'hf_token' }));
    const onNotice = (notice: string) => notices.push(notice);
    const weights = await findWeights(parseSource(name), { folder, hub, signal: NEVER, onNotice });
    await prepare(
      { weights, runtime: { name: 'installed', path: folder, bytes: 0 } },
      {
        folder,
        signal: NEVER,
        onProgress() {},
        confirmDownload: async (download) => asked.push(download) > 0,
        ...overrides,
      },
    );
    return { ...weights, isRight: readFileSync(weights.path).equals(WEIGHTS) };
  }

  const downloads = () =>
    server.seen.filter(({ method, url }) => method === 'GET' && url.includes('/resolve/'));
  return { ...server, folder, notices, asked, fetchWeights, downloads };
}

describe("fetching the built-in model's weights", () => {
  afterEach(closeAll);

  it('takes Qwen after stating its size, and then needs the hub no more', async () => {
    const hub = await startHub(qwen());
    assert.ok((await hub.fetchWeights()).isRight);
    assert.equal(hub.downloads()[0].headers.authorization, 'Bearer hf_token');

    await hub.close();
    assert.equal((await hub.fetchWeights()).name, QWEN);
    assert.deepEqual(hub.asked, [{ what: QWEN, bytes: WEIGHTS.length, folder: hub.folder }]);
    assert.deepEqual(hub.notices, []);
    assert.equal(readdirSync(hub.folder).filter((name) => !name.endsWith('.lock')).length, 1);
  });

  it('downloads and writes nothing when the user declines', async () => {
    const hub = await startHub(qwen());
    await assert.rejects(
      hub.fetchWeights('local', { confirmDownload: async () => false }),
      fault('no-model', /allow the download/),
    );
    assert.deepEqual([hub.downloads(), readdirSync(hub.folder)], [[], []]);
  });

  const refusals: Record<string, Record<string, Route>> = {
    'the model': { [`/api/models/${QWEN}/tree/main`]: (response) => response.writeHead(403).end() },
    'only its file': {
      ...qwen(),
      [`/${QWEN}/resolve/main/coder-q4_k_m.gguf`]: (response) => response.writeHead(403).end(),
    },
  };
  for (const [what, routes] of Object.entries(refusals)) {
    it(`falls back to SmolLM2, says so and remembers it, when the hub refuses ${what}`, async () => {
      const hub = await startHub({ ...routes, ...routesFor(SMOL, { 'smol.gguf': WEIGHTS }) });
      assert.equal((await hub.fetchWeights()).name, SMOL);
      assert.match(hub.notices[0], /does not serve Qwen.*SmolLM2/);
      await hub.close();
      assert.equal((await hub.fetchWeights()).name, SMOL);
    });
  }

  it('does not settle for the fallback when the hub is merely failing', async () => {
    const hub = await startHub({
      [`/api/models/${QWEN}/tree/main`]: (response) => response.writeHead(503).end(),
      ...routesFor(SMOL, { 'smol.gguf': WEIGHTS }),
    });
    await assert.rejects(hub.fetchWeights(), fault('endpoint', /HTTP 503.*HF_ENDPOINT/));
  });

  it('resumes each time the connection drops', async () => {
    const hub = await startHub(
      qwen((response, content, { headers }) => {
        const from = Number(/\d+/.exec(headers.range ?? '0'));
        response.writeHead(from ? 206 : 200).write(content.subarray(from, from + 60_000));
        response.socket?.end();
      }),
    );
    assert.ok((await hub.fetchWeights()).isRight);
    assert.ok(hub.downloads().length >= 5);
  });

  const resumptions: Record<string, Send> = {
    'from where it stopped': sendRange,
    'from a mirror that ignores ranges': (response, content) => response.end(content),
  };
  for (const [how, sendRest] of Object.entries(resumptions)) {
    it(`resumes a cancelled download ${how}`, async () => {
      const hub = await startHub(
        qwen((response, content, request) =>
          request.headers.range
            ? sendRest(response, content, request)
            : response.write(content.subarray(0, 150_000)),
        ),
      );
      const cancel = new AbortController();
      const onProgress = ({ fraction = 0 }) =>
        fraction === 0.5 && cancel.abort(new Error('cancelled'));
      await assert.rejects(
        hub.fetchWeights('local', { signal: cancel.signal, onProgress }),
        /cancelled/,
      );
      assert.ok((await hub.fetchWeights()).isRight);
      assert.deepEqual(
        hub.downloads().map(({ headers }) => headers.range),
        [undefined, 'bytes=150000-'],
      );
    });
  }

  it('discards a file with the wrong checksum, and starts afresh the next time', async () => {
    let isDamaged = true;
    const hub = await startHub(
      qwen((response, content) => response.end(isDamaged ? Buffer.alloc(content.length) : content)),
    );
    await assert.rejects(hub.fetchWeights(), fault('endpoint', /does not match its checksum/));
    isDamaged = false;
    assert.ok((await hub.fetchWeights()).isRight);
  });

  it('downloads once for two that ask at once', async () => {
    const hub = await startHub(qwen((...request) => setTimeout(sendRange, 300, ...request)));
    const both = await Promise.all([hub.fetchWeights(), hub.fetchWeights()]);
    assert.ok(both.every(({ isRight }) => isRight));
    assert.equal(hub.downloads().length, 1);
  });

  it("keeps the token from the hub's file store", async () => {
    const store = await serve({ '/file': (response) => response.end(WEIGHTS) });
    const hub = await startHub(
      qwen((response) => response.writeHead(302, { location: `${store.origin}/file` }).end()),
    );
    assert.ok((await hub.fetchWeights()).isRight);
    assert.equal(store.seen[0].headers.authorization, undefined);
  });

  it('refuses a model that it cannot convert before fetching its weights', async () => {
    const small = Buffer.from('{"model_type": "mamba"}');
    const files = {
      'config.json': small,
      'tokenizer.json': small,
      'tokenizer_config.json': small,
      'model.safetensors': WEIGHTS,
    };
    const hub = await startHub(routesFor('some/mamba', files));
    await assert.rejects(
      hub.fetchWeights('local:some/mamba'),
      fault('no-model', /model_type.*GGUF/),
    );
    assert.equal(hub.downloads().length, 3);
  });

  it('takes the file that is named, and explains a name or path that leads nowhere', async () => {
    const hub = await startHub(qwen());
    const { path } = await hub.fetchWeights(`local:${QWEN}/coder-q2_k.gguf`);
    assert.equal(readFileSync(path, 'utf8'), 'coarse');
    assert.equal((await hub.fetchWeights(`local:${path}`)).path, path);
    await assert.rejects(
      hub.fetchWeights('local:no/such'),
      fault('no-model', /not serve no\/such.*HF_TOKEN/),
    );
    await assert.rejects(hub.fetchWeights(`local:${path}.old`), fault('no-model', /no model at/));
  });

  it("installs the runtime from the user's registry, and shows npm's complaint", async () => {
    const { origin, folder, seen } = await startHub({});
    const options = { signal: NEVER, onProgress() {} };
    const runtime = findRuntime(folder, {
      PATH: process.env.PATH,
      npm_config_registry: origin,
      npm_config_cache: join(folder, 'npm-cache'),
    });
    await assert.rejects(runtime.make!(options), fault('endpoint', /npm could not install[^]*404/));
    assert.ok(seen.some(({ url }) => url.includes('node-llama-cpp')));
    assert.ok(!existsSync(runtime.path));
    await assert.rejects(
      findRuntime(folder, { PATH: folder }).make!(options),
      fault('no-model', /not on the PATH/),
    );
  });
});
