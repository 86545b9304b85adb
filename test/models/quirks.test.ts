import assert from 'node:assert/strict';
import { failureOfStatus } from '../../src/models/endpoint/failure';
import * as quirks from '../../src/models/endpoint/quirks';

describe('what endpoints say', () => {
  const meanings = {
    key: quirks.WRONG_KEY,
    credit: quirks.NO_CREDIT,
    'too-long': quirks.PROMPT_TOO_LONG,
    'unknown-model': quirks.UNKNOWN_MODEL,
    'no-tools': quirks.NO_TOOLS,
    refused: [...quirks.OUTPUT_LIMIT, ...Object.values(quirks.REFUSALS)],
  };
  for (const [kind, list] of Object.entries(meanings)) {
    it(`is read as "${kind}" for each message kept beside a pattern`, () => {
      for (const { pattern, example } of list) {
        assert.match(example, pattern);
        assert.equal(failureOfStatus(400, { error: { message: example } }).kind, kind, example);
      }
    });
  }

  it("takes Gemini's per-minute limit for a wait, not an empty account", () => {
    const message =
      'You exceeded your current quota, please check your plan. Please retry in 12.5s.';
    const { kind, waitMs } = failureOfStatus(429, [{ error: { code: 429, message } }]);
    assert.deepEqual([kind, waitMs], ['busy', 12_500]);
  });
});
