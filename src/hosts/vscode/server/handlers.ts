import { createSample, hasEnvironmentKey, tryModel } from '../../../app/compose';
import { refuseConflicts, stageLibrary } from '../../../library/staging';
import { listModels } from '../../../models/endpoint/catalog';
import { PRESETS } from '../../../models/presets';
import { describeGrants } from '../../../testing/access/access';
import { DEFAULT_TASK_COUNT, MOST_TASKS } from '../../../training/tasks/mine';
import { summarizeMining } from '../../../training/tasks/mining';
import type { Call, CallName, Params, Result } from '../protocol/server';
import { configJsonSchema } from './config-schema';
import type { Scope } from './scope';

type Handlers = {
  [Name in CallName]: (params: Params<Name>, scope: Scope) => Result<Name> | Promise<Result<Name>>;
};

const handlers: Handlers = {
  async solve(request, { configuredEngine, settings, host }) {
    const { solve, budget } = settings();
    return (await configuredEngine()).solve({ ...solve, budget, ...request }, host);
  },
  async learn(request, { configuredEngine, settings, host }) {
    return (await configuredEngine()).learn({ budget: settings().budget, ...request }, host);
  },
  async doctor(_, { configuredEngine, settings, host }) {
    return (await configuredEngine()).doctor(host, settings().budget);
  },
  async evolve(request, { practiceEngine, settings, host }) {
    return (await practiceEngine()).evolve({ budget: settings().budget, ...request }, host);
  },
  async confirmTests(_, { configuredEngine }) {
    await (await configuredEngine()).suite();
    return null;
  },
  grants: async (_, { grants }) => describeGrants(await grants().read()),
  async revokeGrants(_, { grants }) {
    await grants().forget();
    return null;
  },

  async train(request, { practiceEngine, settings, host }) {
    return (await practiceEngine()).train({ budget: settings().budget, ...request }, host);
  },
  async evaluate(request, { practiceEngine, settings, host }) {
    return (await practiceEngine()).evaluate({ budget: settings().budget, ...request }, host);
  },
  ruleFiles: (_, { engine }) => engine().ruleFiles(),
  async audit(request, { practiceEngine, settings, host }) {
    return (await practiceEngine()).audit({ budget: settings().budget, ...request }, host);
  },
  applyAudit: (request, { engine }) => engine().applyAudit(request),
  async mineMore(_, { practiceEngine, settings, host }) {
    const engine = await practiceEngine();
    const count = Math.min((await engine.tasks()).length + DEFAULT_TASK_COUNT, MOST_TASKS);
    const mining = await engine.mine({ count, budget: settings().budget }, host);
    const remedies = mining.ending === 'exhausted' ? [] : [{ kind: 'mine' } as const];
    return { message: summarizeMining(mining), remedies };
  },
  practice: (_, { engine }) => engine().practice(),
  practiceReport: (_, { engine }) => engine().practiceReport(),

  exportLessons: (request, { engine }) => engine().exportLessons(request),
  importRules: (request, { engine }) => engine().importRules(request),
  async seedLessons(request, { configuredEngine, settings, host }) {
    return (await configuredEngine()).seedLessons({ budget: settings().budget, ...request }, host);
  },
  newCorrections: (_, { engine, host }) => engine().newCorrections(host.signal),

  apply: (choice, { engine }) => engine().apply(choice),
  undo: (_, { engine }) => engine().undo(),
  lastApplied: async (_, { engine }) => (await engine().lastApplied()) ?? null,
  runs: (limit, { engine }) => engine().runs(limit),
  compare: (choice, { engine }) => engine().compare(choice),
  review: (choice, { engine }) => engine().review(choice),

  library: (options, { engine }) => engine().library(options),
  addLesson: (lesson, { engine }) => engine().addLesson(lesson),
  editLesson: ({ id, edit }, { engine }) => engine().editLesson(id, edit),
  deleteLesson: (id, { engine }) => engine().deleteLesson(id),
  share: (_, { engine }) => engine().share(),
  async stageLessons(_, { engine, root }) {
    await refuseConflicts(root());
    await engine().share();
    return stageLibrary(root());
  },
  changeInstruction: ({ id, change }, { engine }) => engine().changeInstruction(id, change),

  model(_, { model, settings }) {
    const { settings: chosen, endpoint } = model();
    return {
      name: chosen.name ?? null,
      baseUrl: endpoint,
      agent: settings().agent.command ?? null,
    };
  },
  presets: () =>
    PRESETS.map(({ label, baseUrl, key }) => ({ label, baseUrl, needsKey: key !== undefined })),
  hasKey: async (baseUrl, { keyFor }) =>
    (await keyFor(baseUrl)) !== undefined || hasEnvironmentKey(baseUrl),
  async listModels(baseUrl, { keyFor, host }) {
    const apiKey = await keyFor(baseUrl);
    return listModels({ baseUrl, apiKey }, host.signal);
  },
  async tryModel({ name, baseUrl }, { settings, keyFor, host, editor }) {
    const { requestTimeoutSeconds, window, ...saved } = settings().model;
    const protocol = baseUrl === saved.baseUrl ? saved.protocol : undefined;
    const apiKey = baseUrl === undefined ? undefined : await keyFor(baseUrl);
    await tryModel(
      { name, baseUrl, protocol, apiKey, requestTimeoutSeconds, window },
      {
        editor,
        signal: host.signal,
        confirmDownload: host.confirmDownload,
        onProgress: (progress) => host.emit({ type: 'progress', progress }),
        onNotice: (text) => host.emit({ type: 'notice', text }),
      },
    );
    return null;
  },

  createSample,
  configSchema: () => JSON.stringify(configJsonSchema(), null, 2),
};

export async function handle<Name extends CallName>(
  { name, params }: Call<Name>,
  scope: Scope,
): Promise<Result<Name>> {
  return handlers[name](params, scope);
}
