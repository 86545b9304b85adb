import assert from 'node:assert/strict';
import { createMeter, type Budget } from '../../src/models/meter';
import { totalTokens } from '../../src/models/usage';
import { PROVIDERS, startProvider } from '../support/providers/provider';
import { closeAll, closeLater, connect, fault, NEVER } from './mock-server';

/** Four candidates' calls under one budget, to a model at $2 and $10 that thinks for so long. */
async function group(budget: Budget, thinking: number, script = async () => 'Done.') {
  const { baseUrl, requests } = closeLater(await startProvider(script, { thinking }));
  const { solver } = await connect({ baseUrl, apiKey: 'key', ...PROVIDERS.Anthropic });
  const meter = createMeter(budget);
  const prompt = {
    messages: [{ role: 'user' as const, content: 'Some code. '.repeat(2000) }],
    maxTokens: 8192,
  };
  const calls = [1, 2, 3, 4].map(() =>
    meter.metered(solver).complete(prompt, { temperature: 1, signal: NEVER }),
  );
  const outcomes = await Promise.allSettled(calls);
  return {
    calls,
    requests,
    usage: meter.usage(),
    done: outcomes.filter(({ status }) => status === 'fulfilled').length,
  };
}

describe('a cap', () => {
  afterEach(closeAll);

  it('holds however long the model would think', async () => {
    const byCost = await group({ maxCost: 0.25 }, 50_000);
    const byTokens = await group({ maxTokens: 40_000 }, 50_000);
    assert.ok(byCost.usage.cost > 0.15 && byCost.usage.cost <= 0.25, `$${byCost.usage.cost}`);
    assert.ok(totalTokens(byTokens.usage) > 30_000 && totalTokens(byTokens.usage) <= 40_000);
    for (const call of byCost.calls) await assert.rejects(call, fault('budget', /no room/));
  });

  it("of an ordinary size lets a group's calls go side by side", async () => {
    for (const budget of [{ maxCost: 0.25 }, { maxTokens: 50_000 }]) {
      // No reply is sent until all four requests are there.
      const waiting: ((text: string) => void)[] = [];
      const together = () =>
        new Promise<string>((resolve) => {
          if (waiting.push(resolve) === 4) waiting.forEach((answer) => answer('Done.'));
        });
      const { done, requests } = await group(budget, 500, together);
      assert.deepEqual([done, requests.length], [4, 4]);
    }
  });

  it('gives more room to a reply that outgrew its share, and counts both tries', async () => {
    const { calls, requests, usage, done } = await group({ maxCost: 0.8 }, 10_000);
    assert.equal(done, 4);
    assert.ok(requests.length > 4);
    const completions = await Promise.all(calls);
    assert.deepEqual(
      completions.map(({ text }) => text),
      Array(4).fill('Done.'),
    );
    assert.equal(
      completions.reduce((sum, one) => sum + totalTokens(one.usage), 0),
      totalTokens(usage),
    );
  });
});
