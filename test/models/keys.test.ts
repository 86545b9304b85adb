import assert from 'node:assert/strict';
import { addressOf } from '../../src/models/endpoint/address';
import { isKeyVariable } from '../../src/models/keys';
import { PRESETS } from '../../src/models/presets';

const HOSTED = PRESETS.filter(({ key }) => key);
/** Every provider's variable, each with its own name for a value. */
const KEYS = Object.fromEntries(HOSTED.map(({ key }) => [key.variable, key.variable]));

const sent = (baseUrl: string, env = {}, settings = {}) =>
  addressOf({ baseUrl, ...settings }, { ...KEYS, ...env }).headers.authorization?.slice(7);

describe('the key that an endpoint gets', () => {
  for (const { label, baseUrl, key } of HOSTED) {
    const own = baseUrl.replace('<resource>', 'ours');
    const { host } = new URL(own);

    it(`is ${key.variable} for ${label}, and none for an address that only looks like it`, () => {
      assert.equal(sent(own), key.variable);
      for (const other of [
        `http://${host}/v1`,
        `https://${host}:8443/v1`,
        `https://${host}.example/v1`,
        `https://a.b.not${host}/v1`,
        `https://example.test/${host}/v1`,
      ]) {
        assert.equal(sent(other), undefined, other);
      }
      assert.equal(
        addressOf({ baseUrl: `https://${host}@example.test` }, KEYS).key.value,
        undefined,
      );
      assert.ok(isKeyVariable(key.variable));
    });
  }

  it("is none for a stranger's machine at Azure, or an address in Azure's style", () => {
    assert.equal(sent('https://theirs.westus.cloudapp.azure.com/v1'), undefined);
    assert.equal(sent('https://example.test/openai/deployments/a?api-version=1'), undefined);
  });

  it('follows the base URL that is set beside it, and goes nowhere else', () => {
    const env = { OPENAI_BASE_URL: 'https://gateway.example/openai/v1/' };
    assert.equal(sent('https://gateway.example/openai/v1', env), 'OPENAI_API_KEY');
    for (const other of [
      'https://api.openai.com/v1',
      'http://gateway.example/openai/v1',
      'https://gateway.example:8443/openai/v1',
      'https://gateway.example/openai-like/v1',
    ]) {
      assert.equal(sent(other, env), undefined, other);
    }

    const proxied = { ANTHROPIC_BASE_URL: 'https://gateway.example' };
    assert.equal(sent('https://gateway.example/v1', proxied), 'ANTHROPIC_API_KEY');
    assert.equal(sent('https://api.anthropic.com/v1', proxied), undefined);
  });

  it("is the provider's own where OPENAI_BASE_URL names that provider, if it is set", () => {
    const baseUrl = 'https://openrouter.ai/api/v1';
    assert.equal(sent(baseUrl, { OPENAI_BASE_URL: baseUrl }), 'OPENROUTER_API_KEY');
    assert.equal(
      sent(baseUrl, { OPENAI_BASE_URL: baseUrl, OPENROUTER_API_KEY: '' }),
      'OPENAI_API_KEY',
    );
  });

  it('is the one that the user stored or named, before any other', () => {
    const baseUrl = 'https://api.openai.com/v1';
    assert.equal(sent(baseUrl, {}, { apiKey: 'stored' }), 'stored');
    assert.equal(sent(baseUrl, { MINE: 'named' }, { apiKeyVariable: 'MINE' }), 'named');
    assert.throws(
      () => sent(baseUrl, {}, { apiKeyVariable: 'sk-pasted' }),
      ({ message }) => /--api-key-env/.test(message) && !message.includes('sk-pasted'),
    );
  });

  it("means OpenAI with no base URL only if it is OpenAI's", () => {
    assert.equal(addressOf({}, KEYS).key.value, 'OPENAI_API_KEY');
    assert.throws(() => addressOf({}, { ANTHROPIC_API_KEY: 'a' }), /No endpoint/);
    assert.throws(() => addressOf({ apiKeyVariable: 'MINE' }, { MINE: 'a' }), /No endpoint/);
  });
});
