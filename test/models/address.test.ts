import assert from 'node:assert/strict';
import { parseSource } from '../../src/local-model/install/source';
import { addressOf } from '../../src/models/endpoint/address';
import { proxyFor } from '../../src/models/endpoint/network';
import { PRESETS } from '../../src/models/presets';

describe('addresses', () => {
  it('take a key alone to mean OpenAI, which alone is told the organization', () => {
    const env = { OPENAI_ORG_ID: 'org' };
    const { baseUrl, headers } = addressOf({ apiKey: ' sk-1\n' }, env);
    assert.equal(baseUrl, 'https://api.openai.com/v1');
    assert.deepEqual(headers, { authorization: 'Bearer sk-1', 'openai-organization': 'org' });
    assert.deepEqual(addressOf({ baseUrl: 'https://api.openai.com.example/v1' }, env).headers, {});
  });

  it('recognise each hosted preset', () => {
    for (const { id, baseUrl } of PRESETS.filter(({ key }) => key)) {
      assert.equal(
        addressOf({ baseUrl: baseUrl.replace('<resource>', 'ours') }, {}).preset?.id,
        id,
      );
    }
  });

  it('keep a password out of the URL that is shown', () => {
    const { baseUrl, headers } = addressOf({ baseUrl: 'https://me:p%40ss@model.test/v1/' }, {});
    assert.deepEqual(
      [baseUrl, headers.authorization],
      ['https://model.test/v1', `Basic ${btoa('me:p@ss')}`],
    );
  });

  it('go round the proxy for loopback and NO_PROXY', () => {
    const env = { https_proxy: 'proxy.test:3128', NO_PROXY: '.inside.test, other.test:8443' };
    const proxied = (host: string) => proxyFor(new URL(`https://${host}`), env);
    for (const host of ['localhost', '[::1]', 'inside.test', 'a.inside.test', 'other.test:8443']) {
      assert.equal(proxied(host), undefined, host);
    }
    for (const host of ['notinside.test', 'other.test', '127.0.0.1.test']) {
      assert.equal(proxied(host), 'http://proxy.test:3128', host);
    }
  });

  it('tell a hub name from a path after "local:"', () => {
    assert.deepEqual(parseSource('local:a/b-1.5'), {
      kind: 'hub',
      repository: 'a/b-1.5',
      file: undefined,
    });
    assert.deepEqual(parseSource('local:a/b/c.gguf'), {
      kind: 'hub',
      repository: 'a/b',
      file: 'c.gguf',
    });
    for (const path of ['models/c.gguf', './a/b', '../b', '/a/b', '~/b']) {
      assert.equal(parseSource(`local:${path}`).kind, 'path', path);
    }
  });
});
