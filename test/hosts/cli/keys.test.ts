import assert from 'node:assert/strict';
import { answer, CHAT, closeAll, refuse, serve } from '../../models/mock-server';
import { closeModels, developer } from '../../support/cli';
import { sendJson } from '../../support/scripted-model';
import { files } from './calculator';

const env = { OPENAI_API_KEY: 'for-openai', ANTHROPIC_API_KEY: 'for-anthropic', OURS: 'for-us' };

describe('an endpoint that --base-url names', () => {
  afterEach(() => Promise.all([closeModels(), closeAll()]));

  async function doctorAt({ baseUrl }, ...flags: string[]) {
    const user = await developer(files);
    const args = ['doctor', '--base-url', baseUrl, '--embedding-model', 'vectors', ...flags];
    return user.start(args, { env });
  }

  it('gets no key on any route, but for the one that --api-key-env names', async () => {
    const server = await serve({
      [CHAT]: (response) => answer(response),
      '/api/ps': (response) => sendJson(response, 200, { models: [] }),
      '/v1/embeddings': (response) => sendJson(response, 200, { data: [{ embedding: [1] }] }),
    });

    assert.equal((await doctorAt(server)).exitCode, 0);
    assert.match(server.seen.map(({ url }) => url).join(), /models.*props.*show.*chat.*embeddings/);
    assert.doesNotMatch(JSON.stringify(server.seen.splice(0)), /for-|authorization/);

    await doctorAt(server, '--api-key-env', 'OURS');
    const keys = new Set(server.seen.map(({ headers }) => headers.authorization));
    assert.deepEqual([...keys], ['Bearer for-us']);
  });

  it('is said to lack a key, with those that were held back and the flag', async () => {
    const server = await serve({ '/v1/models': (response) => refuse(response, 401, 'No key.') });
    const { stdout } = await doctorAt(server);
    assert.match(stdout, /not sent OPENAI_API_KEY or ANTHROPIC_API_KEY\..*--api-key-env NAME/);
  });
});
