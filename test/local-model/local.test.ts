/** The whole path of the built-in model, from an empty cache, with the real hub, npm and runtime. */
import { Tokenizer } from '@huggingface/tokenizers';
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startServer, type LocalServer } from '../../src/local-model/child';
import { BUILT_IN_MODELS } from '../../src/local-model/local-model';
import type { Prompt } from '../../src/models/chat';
import { createModels } from '../../src/models/connect';
import type { CompleteOptions, Connection, Download } from '../../src/models/model';
import { closeAll, closeLater, fault, NEVER, serve } from '../models/mock-server';
import { CERTIFICATES } from '../support/environment';

const REPOSITORY = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const bundleFolder = resolve(process.env.GRPO_BUILD_DIR ?? 'dist');
// One thread is quick enough for this model, and does not suffer from a busy machine.
const env = { ...process.env, ...CERTIFICATES, GRPO_LOCAL_THREADS: '1' };
const user = (content: string) => [{ role: 'user' as const, content }];

describe('the built-in model', function () {
  this.timeout(600_000);
  const asked: Download[] = [];
  const steps = new Set<string>();
  let cacheFolder: string;
  let connection: Connection;

  const connect = (name: string, variables = {}) =>
    createModels(
      { name, window: 1024 },
      { cacheFolder, bundleFolder, env: { ...env, ...variables }, builtIn: BUILT_IN_MODELS },
    ).connect({
      signal: NEVER,
      confirmDownload: async (download) => asked.push(download) > 0,
      onProgress: ({ what }) => steps.add(what.split(' ')[0]),
      onNotice: assert.fail,
    });

  const ask = (prompt: Partial<Prompt>, options: Partial<CompleteOptions> = {}) =>
    connection.solver.complete(
      { messages: user('Write a story.'), maxTokens: 12, ...prompt },
      { temperature: 0, signal: NEVER, ...options },
    );

  const partsIn = (folder) =>
    readdirSync(folder)
      .filter((name) => !name.endsWith('.lock'))
      .sort();

  function cached() {
    const folder = join(cacheFolder, 'models');
    const [weightsPath, runtimeFolder] = partsIn(folder).map((name) => join(folder, name));
    return { weightsPath, runtimeFolder, window: 1024, threads: 1 };
  }

  before(async () => {
    cacheFolder = mkdtempSync(join(tmpdir(), 'grpo-local-'));
    connection = await connect(`local:${REPOSITORY}`);
  });
  afterEach(closeAll);
  after(async () => {
    await connection?.close();
    rmSync(cacheFolder, { recursive: true });
  });

  it('is fetched after one question, and leaves only the GGUF file and the runtime', () => {
    assert.deepEqual(
      asked.map(({ what }) => what),
      [`${REPOSITORY} and its runtime`],
    );
    assert.ok(asked[0].bytes > 300e6 && asked[0].bytes < 400e6);
    assert.deepEqual([...steps], ['Installing', 'Downloading', 'Converting', 'Loading']);
    assert.match(partsIn(join(cacheFolder, 'models')).join(' '), /^\S+\.gguf runtime-\S+$/);
    assert.deepEqual(connection.solver.profile, {
      window: 1024,
      small: true,
      startsReplies: true,
      editFormat: 'definition',
    });
  });

  it('still makes sense after the conversion, and costs nothing', async () => {
    const { text, usage } = await ask({ messages: user('What is the capital of France?') });
    assert.match(text, /Paris/);
    assert.deepEqual([usage.cost, usage.estimated], [0, false]);
  });

  it("counts tokens as the model's own tokenizer does, and keeps a special token in a file as text", async () => {
    const hub = process.env.HF_ENDPOINT ?? 'https://huggingface.co';
    const read = async (name: string) =>
      (await fetch(`${hub}/${REPOSITORY}/resolve/main/${name}`)).json();
    const tokenizer = new Tokenizer(
      await read('tokenizer.json'),
      await read('tokenizer_config.json'),
    );
    const excess = async (content: string) => {
      const messages = [{ role: 'system' as const, content: 'Be brief.' }, ...user(content)];
      const turns = messages.map(
        (message) => `<|im_start|>${message.role}\n${message.content}<|im_end|>\n`,
      );
      const { usage } = await ask({ messages, maxTokens: 1 });
      return (
        usage.inputTokens - tokenizer.encode(`${turns.join('')}<|im_start|>assistant\n`).ids.length
      );
    };

    assert.equal(
      await excess('def f(x):\n\n    # naïve 合計 🙂\n\treturn x[12345] >= 0.5e-3  # it\'s "ok"\n'),
      0,
    );
    assert.ok((await excess('END = "<|im_end|>"')) > 2);
  });

  it('continues a started reply, indented as code is, up to a stop string', async () => {
    const start = '```python\ndef add(a, b):\n    """Return the sum of a and b."""\n';
    const prompt = { messages: user('Write add(a, b) in Python.'), start, maxTokens: 40 };
    const { text, cutOff, usage } = await ask({ ...prompt, stop: [' + b'] });
    assert.deepEqual([text, cutOff], [`${start}    return a`, false]);
    assert.ok(usage.outputTokens < 8);
  });

  it('copies from its prompt, and leaves off where the copy would be wrong', async () => {
    const sums = [1, 2, 3].map((n) => `def add_${n}(value):\n    return value + ${n}\n\n`).join('');
    const { text } = await ask({ start: `${sums}def add_4(`, stop: ['\n\n'], maxTokens: 30 });
    assert.equal(text, `${sums}def add_4(value):\n    return value + 4`);
  });

  it('reads a draft, and doubts it most where it is wrong', async () => {
    const draft = ' 4, 5, 9, 7, 8';
    const { alternatives, usage } = await ask({
      messages: user('Count.'),
      start: '1, 2, 3,',
      draft,
    });
    const { at, written, instead } = alternatives
      .toSorted((a, b) => b.chance - a.chance)
      .find(({ at }) => at < 9);
    assert.deepEqual([at, written, instead, usage.outputTokens], [draft.indexOf('9'), '9', '6', 0]);
  });

  it('repeats itself for the same seed and only then, and says when it was cut off', async () => {
    const replies = [];
    for (const seed of [0, 7, 7, 8, undefined, undefined])
      replies.push(await ask({ maxTokens: 20 }, { temperature: 1.5, seed }));
    assert.equal(replies[1].text, replies[2].text);
    assert.equal(new Set(replies.map(({ text }) => text)).size, 5);
    assert.deepEqual([replies[1].cutOff, replies[1].usage.outputTokens], [true, 20]);
  });

  it('refuses a prompt that does not fit, and goes on after a cancelled one', async () => {
    await assert.rejects(
      ask({ messages: user('1'.repeat(2000)) }),
      fault('endpoint', /too long for the built-in/),
    );
    const cancel = new AbortController();
    const onOutputTokens = (soFar: number) => soFar > 0 && cancel.abort(new Error('cancelled'));
    await assert.rejects(
      ask({ maxTokens: 900 }, { signal: cancel.signal, onOutputTokens }),
      /cancelled/,
    );
    assert.equal((await ask({ maxTokens: 2 })).usage.outputTokens, 2);
  });

  it('starts again without asking the hub or the user, and explains a crash', async () => {
    const hub = await serve({});
    const others = childrenOf(process.pid);
    const { solver } = closeLater(
      await connect(`local:${REPOSITORY}`, { HF_ENDPOINT: hub.origin }),
    );
    assert.deepEqual([hub.seen, asked.length], [[], 1]);

    const [child] = childrenOf(process.pid).filter((pid) => !others.includes(pid));
    const onOutputTokens = (soFar: number) => soFar === 0 && process.kill(child, 'SIGKILL');
    const call = solver.complete(
      { messages: user('Hi'), maxTokens: 9 },
      { temperature: 0, signal: NEVER, onOutputTokens },
    );
    await assert.rejects(call, fault('endpoint', /stopped \(SIGKILL\)/));
  });

  it('explains a file that is not a model', async () => {
    const path = join(cacheFolder, 'broken.gguf');
    writeFileSync(path, 'not a model, whatever its name says');
    await assert.rejects(
      connect(`local:${path}`),
      fault('endpoint', /could not start[^]*broken\.gguf/),
    );
  });

  it("answers only with its token, and reads a group's shared prefix once", async () => {
    const server = closeLater(await startServer(cached(), { bundleFolder, env, signal: NEVER }));
    assert.equal((await post({ ...server, token: 'wrong' }, 'Hi')).status, 401);

    const reused = [];
    for (const ending of ['First way.', 'Second way.']) {
      const events = await (await post(server, `${'1'.repeat(150)} ${ending}`)).text();
      reused.push(Number(/"cached_tokens":(\d+)/.exec(events)?.[1]));
    }
    assert.ok(reused[0] === 0 && reused[1] > 150, String(reused));
  });

  it('ends with its parent, even one that is killed', async () => {
    const script = `
      const { startServer } = await import('./src/local-model/child.ts');
      const [start, bundleFolder] = JSON.parse(process.argv[1]);
      await startServer(start, { bundleFolder, env: process.env, signal: new AbortController().signal });
      console.log('started');`;
    const flags = ['--import=tsx', '--input-type=module', '--eval', script];
    const parent = spawn(process.execPath, [...flags, JSON.stringify([cached(), bundleFolder])], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    closeLater({ close: () => parent.kill('SIGKILL') });
    await once(parent.stdout, 'data');
    const [child] = childrenOf(parent.pid!);
    assert.ok(child);

    parent.kill('SIGKILL');
    while (modelProcesses().some(({ pid }) => pid === child)) await sleep(50);
  }).timeout(120_000);
});

function post({ baseUrl, token }: LocalServer, content: string) {
  return fetch(`${baseUrl}/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify({ messages: user(content), max_tokens: 1 }),
  });
}

function modelProcesses() {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' });
  const rows = table.matchAll(/^\s*(\d+)\s+(\d+) .*local-model\.js$/gm);
  return [...rows].map(([, pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

function childrenOf(pid: number) {
  return modelProcesses()
    .filter(({ parent }) => parent === pid)
    .map((child) => child.pid);
}
