/** The model that `grpo` would use, at an endpoint on loopback that counts its tokens. */
import { dirname } from 'node:path';
import { cacheFolder } from '../../../src/base/cache-folder';
import { BUILT_IN_MODELS } from '../../../src/local-model/local-model';
import { createModels } from '../../../src/models/connect';
import { totalTokens } from '../../../src/models/usage';
import { CLI } from '../../support/cli';
import { sendJson, startScriptedModel, streamReply } from '../../support/scripted-model';
import { MODEL } from '../support/grpo';

export type Relay = Awaited<ReturnType<typeof startRelay>>;

export async function startRelay() {
  const { env } = process;
  const { signal } = new AbortController();
  const connection = await createModels(
    { name: MODEL, baseUrl: env.OPENAI_BASE_URL, apiKey: env.OPENAI_API_KEY },
    { cacheFolder: cacheFolder(env), bundleFolder: dirname(CLI), env, builtIn: BUILT_IN_MODELS },
  ).connect({ signal, onProgress: () => undefined, onNotice: console.error });

  let tokens = 0;
  let calls = 0;
  const server = await startScriptedModel(async ({ body, text: prompt }, response) => {
    try {
      const { text, cutOff, usage } = await connection.solver.complete(
        { messages: body.messages, maxTokens: body.max_tokens },
        { temperature: body.temperature, seed: ++calls, signal },
      );
      tokens += totalTokens(usage);
      streamReply(response, text, { prompt, finish: cutOff ? 'length' : 'stop' });
    } catch (error) {
      // A prompt that is too long is the caller's doing. Any other fault must end the benchmark.
      if (!/too long/.test(error.reason)) throw error;
      sendJson(response, 400, { error: { message: error.reason } });
    }
  });

  return {
    baseUrl: server.baseUrl,
    profile: connection.solver.profile,
    tokens: () => tokens,
    /** Starts the count and the seeds again, so that a task plays the same in a resumed run. */
    reset: () => {
      tokens = 0;
      calls = 0;
    },
    close: () => Promise.all([server.close(), connection.close()]),
  };
}
