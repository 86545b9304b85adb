import assert from 'node:assert/strict';
import { estimateTokens } from '../../src/base/text/text';
import { createModels } from '../../src/models/connect';

const NAME = 'editor:seat/large';
const { signal } = new AbortController();
const options = { signal, confirmDownload: async () => false, onProgress() {}, onNotice() {} };

function connect(editor) {
  const models = createModels(
    { name: NAME },
    { cacheFolder: '', bundleFolder: '', env: {}, editor },
  );
  return models.connect(options);
}

async function complete(send, { content = 'Hello.', maxTokens = 100, ...options } = {}) {
  const list = async () => [{ name: NAME, label: 'Large', maxInputTokens: 1000 }];
  const { solver } = await connect({ list, send });
  const prompt = { messages: [{ role: 'user', content }], maxTokens };
  return solver.complete(prompt, { temperature: 0.7, signal, ...options });
}

describe("an editor's model", () => {
  it('is refused outside the editor', () =>
    assert.rejects(connect(undefined), { kind: 'no-model', message: /only inside the editor/ }));

  it('is refused when the editor offers none', () =>
    assert.rejects(connect({ list: async () => [] }), {
      kind: 'no-model',
      message: /offers none/,
    }));

  it('is stopped once its reply passes the limit', async () => {
    const reply = await complete(async (_, { onText, signal }) => {
      for (let sent = 0; sent < 1000 && !signal.aborted; sent++) onText('word ');
      signal.throwIfAborted();
      return null;
    });
    assert.equal(reply.cutOff, true);
    assert.ok(estimateTokens(reply.text) < 105);
  });

  it('may think past that limit, and the thinking is counted', async () => {
    const reply = await complete(async (_, { onText }) => {
      ['<think>', 'hmm '.repeat(500), '</think>\n', 'Done.'].forEach((text) => onText(text));
      return null;
    });
    assert.deepEqual([reply.text, reply.cutOff], ['Done.', false]);
    assert.ok(reply.usage.outputTokens > 400);
  });

  it('may not think past a cap', async () => {
    const send = async (_, { onText }) => (onText(`<think>${'hmm '.repeat(500)}`), null);
    const { cutOff, hitCap } = await complete(send, { outputCap: 200 });
    assert.deepEqual([cutOff, hitCap], [true, true]);
  });

  it("keeps the text of a reply that reached the model's own limit, and none of its calls", async () => {
    const { text, cutOff, toolCalls } = await complete(async (_, { onText, onCall }) => {
      onText('Half');
      onCall({ id: '1', name: 'read', arguments: '{}' });
      return { kind: 'other', message: 'Response too long.' };
    });
    assert.deepEqual([text, cutOff, toolCalls], ['Half', true, undefined]);
  });

  it('is asked again without a temperature that it refuses', async () => {
    const reply = await complete(async ({ temperature }, { onText }) => {
      onText(temperature === undefined ? 'Done.' : 'Half a ');
      return temperature === undefined ? null : { kind: 'other', message: 'No temperature here.' };
    });
    assert.equal(reply.text, 'Done.');
  });

  it('is not sent a prompt that cannot fit', () =>
    assert.rejects(complete(assert.fail, { content: 'word '.repeat(5000) }), /too long for Large/));
});
