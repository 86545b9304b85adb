import assert from 'node:assert/strict';
import { failureOfStatus } from '../../src/models/endpoint/failure';
import * as quirks from '../../src/models/endpoint/quirks';

describe('what endpoints say', () => {
  const meanings = {
    key: quirks.WRONG_KEY,
    credit: quirks.NO_CREDIT,
    'too-long': quirks.PROMPT_TOO_LONG,
    'unknown-model': quirks.UNKNOWN_MODEL,
    'needs-responses': quirks.NEEDS_RESPONSES,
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

  it("takes Gemini's per-minute limit for a wait, wherever in a long message it stands", () => {
    const message = 'You exceeded your current quota, please check your plan. '.repeat(9);
    const errors = [
      { message: `${message}Please retry in 12.5s.` },
      {
        message,
        details: [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '12.5s' }],
      },
    ];
    for (const error of errors) {
      const { kind, waitMs } = failureOfStatus(429, [{ error: { code: 429, ...error } }]);
      assert.deepEqual([kind, waitMs], ['busy', 12_500]);
    }
  });

  it("takes OpenRouter's 402 for a wait when it names one", () => {
    const body = { error: { code: 402, message: 'Insufficient credits for in-flight requests' } };
    const { kind, waitMs } = failureOfStatus(402, body, new Headers({ 'retry-after': '3' }));
    assert.deepEqual([kind, waitMs], ['busy', 3000]);
  });

  it("finds the provider's own error inside OpenRouter's", () => {
    const raw = JSON.stringify({ error: { message: 'prompt is too long: 9 tokens > 8 maximum' } });
    const error = { code: 400, message: 'Provider returned error', metadata: { raw } };
    const { kind, message } = failureOfStatus(400, { error });
    assert.equal(kind, 'too-long');
    assert.match(message, /returned error: prompt is too long/);
  });

  it("takes Anthropic's spending limit for an empty account, though it comes as a 429", () => {
    const details = { error_code: 'enforced_spend_limit_reached' };
    const error = { type: 'rate_limit_error', message: 'Limit reached.', details };
    assert.equal(failureOfStatus(429, { type: 'error', error }).kind, 'credit');
  });
});
