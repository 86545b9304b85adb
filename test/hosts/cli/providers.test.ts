import assert from 'node:assert/strict';
import { closeAll, closeLater } from '../../models/mock-server';
import { closeModels, developer } from '../../support/cli';
import { PROVIDERS, startProvider } from '../../support/providers/provider';
import { files, source } from './calculator';

const ROUTES = {
  responses: '/v1/responses',
  messages: '/v1/messages',
  chat: '/v1/chat/completions',
};

const call = (name: string, input = {}) => ({ name, arguments: input });
const REPLIES = [
  {
    text: 'Looking.',
    calls: [call('read', { path: source }), call('bash', { command: 'echo $((6 * 7))' })],
  },
  { calls: [call('edit', { path: source, old_text: 'a - b', new_text: 'a + b' })] },
  'It subtracted.',
];

describe('a solve at a hosted provider', () => {
  afterEach(() => Promise.all([closeModels(), closeAll()]));

  for (const [provider, { name, protocol }] of Object.entries(PROVIDERS)) {
    it(`runs its tools at ${provider}, reads the cache, and knows the cost`, async () => {
      const { baseUrl, requests, refusals } = closeLater(
        await startProvider(({ step }) => REPLIES[step]),
      );
      // A prompt that is too short is not cached.
      const user = await developer({
        ...files,
        'AGENTS.md': 'Keep functions short.\n'.repeat(300),
      });
      const { stdout } = await user.start(
        ['solve', 'Make add add.', '--candidates', '2', '--no-learn', '--json'],
        {
          env: {
            OPENAI_BASE_URL: baseUrl,
            OPENAI_API_KEY: 'the-key',
            GRPO_MODEL: name,
            GRPO_PROTOCOL: protocol,
          },
        },
      );
      const { verdict, message, candidates, usage } = JSON.parse(stdout);

      assert.equal(verdict, 'solved', message);
      // An unknown address is sent these once, to find out whether it takes them.
      assert.match(refusals.join('\n'), /^(.*(temperature|seed).*)?$/);
      assert.deepEqual(
        candidates.map(({ steps, summary }) => [steps, summary]),
        Array(2).fill([3, 'It subtracted.']),
      );
      assert.deepEqual(new Set(requests.map(({ route }) => route)), new Set([ROUTES[protocol]]));
      assert.match(requests.at(-1).results.join('\n'), /return a - b[^]*\n42\n/);

      const charged = (key: string) => requests.reduce((sum, { charge }) => sum + charge[key], 0);
      assert.deepEqual(
        [usage.inputTokens, usage.cachedTokens],
        [charged('input'), charged('cached')],
      );
      assert.ok(usage.cachedTokens > usage.inputTokens / 2);
      // An open model on this machine may be the user's own, so it has no list price.
      assert.equal(usage.cost > 0, provider !== 'DeepSeek');
    });
  }
});
