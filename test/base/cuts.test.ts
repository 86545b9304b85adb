import assert from 'node:assert/strict';
import { clip, endOf, startOf } from '../../src/base/text/text';
import { createMeter } from '../../src/models/meter';
import { NO_USAGE } from '../../src/models/usage';
import { cappedOutput, lineSplitter, MAX_LINE_BYTES } from '../../src/workspace/process/output';

const BROKEN = /[\p{Surrogate}\uFFFD]/u;

describe('cutting text', () => {
  it('leaves whole characters, wherever the cut falls', () => {
    for (const cut of [clip, startOf, endOf]) {
      for (let limit = 9; limit < 14; limit++)
        assert.doesNotMatch(cut('😀'.repeat(20), limit), BROKEN);
    }
    assert.deepEqual([startOf('a😀b', 2), endOf('a😀b', 3), endOf('ab', 0)], ['a', '😀b', '']);
  });

  it("leaves whole characters in a process's output", () => {
    for (const padding of ['a', 'ab', 'abc']) {
      const bytes = Buffer.from(`${padding}${'😀'.repeat(MAX_LINE_BYTES / 4)}${padding}\n`);
      const output = cappedOutput();
      const lines: string[] = [];
      output.write(bytes);
      lineSplitter((line) => lines.push(line)).write(bytes);

      assert.deepEqual(
        [output.text(), ...lines].map((text) => BROKEN.test(text)),
        [false, false],
      );
    }
  });

  it('cannot get half a character into a request', async () => {
    const echo = async ({ messages }) => ({ text: messages[0].content, usage: NO_USAGE });
    const model = createMeter().metered({ complete: echo });
    const prompt = { messages: [{ role: 'user', content: '\ude00a😀\ud83d' }], maxTokens: 9 };

    const { text } = await model.complete(prompt, { signal: new AbortController().signal });
    assert.equal(text, 'a😀');
  });
});
