import type { ModelProfile } from '../models/chat';
import { createModels, type ModelsOptions } from '../models/connect';
import type { Connection, ConnectOptions, Model, Models } from '../models/model';
import { noReflector } from '../models/reflector';
import { createAgent } from '../solve/candidates/agent/agent';
import { parseCommand } from '../solve/candidates/agent/command';
import { openCopies } from '../solve/candidates/agent/copies';
import { DEFAULT_AGENT } from '../solve/candidates/agent/settings';
import type { Settings } from './settings';

/** An agent minds its own window. This one only sizes what it is told. */
const PROFILE: ModelProfile = {
  window: 200_000,
  small: false,
  startsReplies: false,
  editFormat: 'blocks',
};

type Options = ModelsOptions & { readonly root: string };

/** The models that the settings name, with the agent as the solver if they name one. */
export function createPlayers(settings: Settings, options: Options): Models {
  const written = settings.agent?.command?.trim();
  if (!written) return createModels(settings.model, options);
  return { connect: (connecting) => connect(written, settings, { ...options, ...connecting }) };
}

async function connect(
  written: string,
  settings: Settings,
  options: Options & ConnectOptions,
): Promise<Connection> {
  const solver = await openSolver(written, settings, options);
  const name = settings.model.reflector?.trim() || settings.model.name?.trim();
  if (!name) return { solver, reflector: solver, close: () => Promise.resolve() };

  const connection = await createModels({ ...settings.model, name }, options).connect(options);
  return { ...connection, solver };
}

async function openSolver(
  written: string,
  { agent = {}, model, tests }: Settings,
  { root, cacheFolder, env, onNotice }: Options & ConnectOptions,
): Promise<Model> {
  const command = parseCommand(written, env);
  const copies = await openCopies(
    { root, cacheFolder, env },
    {
      parallel: agent.parallel ?? DEFAULT_AGENT.parallel,
      confine: tests.confine ?? true,
      steeredBy: command.steeredBy,
    },
  );
  if (copies.exposure) {
    onNotice(
      `The agent works in a copy, but nothing keeps it out of your tree. ${copies.exposure}`,
    );
  }

  const price = model.prices?.[command.name] ?? model.prices?.agent;
  const timeoutSeconds = agent.timeoutSeconds ?? DEFAULT_AGENT.timeoutSeconds;
  const keyVariable = model.apiKeyVariable;
  return {
    name: command.name,
    profile: PROFILE,
    price,
    agent: createAgent({ command, copies, env, keyVariable, timeoutSeconds, price }),
    complete: () => Promise.reject(noReflector()),
  };
}
