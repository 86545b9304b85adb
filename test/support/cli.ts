import { execa } from 'execa';
import { resolve } from 'node:path';
import { makeRepository, temporaryFolder } from './repository';
import { startScriptedModel, type Script, type ScriptedReply } from './scripted-model';

export const CLI = resolve(process.env.GRPO_BUILD_DIR ?? 'dist', 'cli.js');

/** The machine's environment with no model in it, so that no test can reach a real one. */
export function cleanEnvironment(base = process.env) {
  const kept = Object.entries(base).filter(
    ([name]) => !/^(OPENAI_|GRPO_|NODE_OPTIONS)|_API_KEY$/.test(name),
  );
  return {
    ...Object.fromEntries(kept),
    GRPO_CACHE_DIR: temporaryFolder('cache'),
    GRPO_CONFIG_DIR: temporaryFolder('config'),
  };
}

/** What a test's model answers, by who is asking. */
export interface Cast {
  /** Taken in the order of first attempts. A list is one candidate's successive replies, known by the text of its first. */
  candidates?: (ScriptedReply | ScriptedReply[])[] | Script;
  reflector?: string[] | Script;
  /** By default it has nothing of use to say. */
  reviewer?: Script;
}

const open = [];

/** For `afterEach`. */
export async function closeModels() {
  await Promise.all(open.splice(0).map((model) => model.close()));
}

/** A developer at a terminal, in a new repository, with a scripted model at a local endpoint. */
export async function developer(
  files,
  initialCast: Cast = {},
  { env = process.env, key = undefined } = {},
) {
  const repository = makeRepository(files);
  let cast = initialCast;
  let turns = { candidate: 0, reflector: 0 };

  const model = await startScriptedModel(
    (request, response) => {
      const { candidates = [], reflector = ['{ "operations": [] }'] } = cast;
      if (isReview(request)) return cast.reviewer?.(request, response) ?? 'They all look fine.';
      if (!isAttempt(request)) {
        if (!Array.isArray(reflector)) return reflector(request, response);
        return reflector[Math.min(turns.reflector++, reflector.length - 1)];
      }
      if (!Array.isArray(candidates)) return candidates(request, response);

      const said = request.body.messages.filter(({ role }) => role === 'assistant');
      const lists = candidates.map((replies) => [replies].flat());
      const own =
        said.length === 0 || lists.length === 1
          ? lists[turns.candidate++ % lists.length]
          : lists.find((replies) => (replies[0].text ?? replies[0]) === said[0].content);
      return own?.[said.length] ?? 'GIVE UP: I have no other idea.';
    },
    { key },
  );
  open.push(model);

  const environment = {
    ...cleanEnvironment(env),
    OPENAI_BASE_URL: model.baseUrl,
    GRPO_MODEL: 'scripted',
  };
  const start = (args, options = {}) =>
    execa(process.execPath, [CLI, ...args], {
      cwd: options.cwd ?? repository.root,
      env: { ...environment, ...options.env },
      extendEnv: false,
      stdin: 'ignore',
      reject: false,
    });

  async function json(...args) {
    const { stdout, exitCode } = await start([...args, '--json']);
    const value = JSON.parse(stdout);
    return Array.isArray(value) ? value : { ...value, exitCode };
  }

  return {
    ...repository,
    model,
    environment,
    start,
    grpo: (...args) => start(args),
    json,
    solve: (...flags) => json('solve', 'Make add add.', ...flags),
    configure: (config) => repository.write({ '.grpo/config.json': JSON.stringify(config) }),
    recast(next: Cast) {
      cast = next;
      turns = { candidate: 0, reflector: 0 };
      model.requests.length = 0;
    },
    attempts: () => model.requests.filter(isAttempt),
    reflections: () =>
      model.requests.filter((request) => !isAttempt(request) && !isReview(request)),
    reviews: () => model.requests.filter(isReview),
  };
}

export function isAttempt({ body }) {
  const { content } = body.messages[0];
  return content.includes('GIVE UP') && !content.startsWith('You write tests');
}

function isReview({ body }) {
  return body.messages[0].content.startsWith('You review patches');
}
