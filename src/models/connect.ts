import { Fault } from '../base/fault';
import { isEditorModel, openEditorModel } from './editor/editor-model';
import type { EditorModels } from './editor/editor-models';
import { connectProvider, type Provider } from './endpoint/provider';
import type { Connection, ConnectOptions, Model, Models } from './model';
import type { ModelSettings } from './settings';

export interface ModelsOptions {
  readonly cacheFolder: string;
  /** The folder that holds the built bundles. */
  readonly bundleFolder: string;
  readonly env: NodeJS.ProcessEnv;
  /** Absent outside an editor. */
  readonly editor?: EditorModels;
  readonly builtIn?: BuiltInModels;
}

/** The models that run on this machine, in a process of ours. */
export interface BuiltInModels {
  readonly has: (name: string) => boolean;
  readonly open: (
    name: string,
    settings: ModelSettings,
    options: ModelsOptions & ConnectOptions,
  ) => Promise<{ readonly model: Model; close(): Promise<void> }>;
}

export function createModels(settings: ModelSettings, options: ModelsOptions): Models {
  return { connect: (connectOptions) => connect(settings, { ...options, ...connectOptions }) };
}

async function connect(
  settings: ModelSettings,
  options: ModelsOptions & ConnectOptions,
): Promise<Connection> {
  const solverName = settings.name?.trim();
  if (!solverName) {
    throw new Fault(
      'no-model',
      'No model is chosen.',
      'Choose one. The model "local" is built in, and needs no key and no server.',
      [{ kind: 'choose-model' }],
    );
  }
  const reflectorName = settings.reflector?.trim() || solverName;
  const embedderName = settings.embedder?.trim();

  const opened: { close(): Promise<void> }[] = [];
  async function close(): Promise<void> {
    await Promise.all(opened.splice(0).map((resource) => resource.close()));
  }

  let connected: Provider | undefined;
  async function provider(): Promise<Provider> {
    if (!connected) opened.push((connected = await connectProvider(settings, options)));
    return connected;
  }

  async function open(name: string): Promise<Model> {
    if (isEditorModel(name)) return openEditorModel(name, settings, options);
    if (!options.builtIn?.has(name)) return (await provider()).model(name);
    const local = await options.builtIn.open(name, settings, options);
    opened.push(local);
    return local.model;
  }

  try {
    // The endpoint is checked first, so that a wrong key is not found after a long download.
    if (!options.builtIn?.has(reflectorName) && !isEditorModel(reflectorName)) await provider();
    const embedder = embedderName ? (await provider()).embedder(embedderName) : undefined;
    const solver = await open(solverName);
    const reflector = reflectorName === solverName ? solver : await open(reflectorName);
    return { solver, reflector, embedder, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Makes the smallest real call to the solver, and throws the `Fault` that a solve would meet. */
export async function trySolver(models: Models, options: ConnectOptions): Promise<void> {
  const connection = await models.connect(options);
  try {
    await connection.solver.complete(
      { messages: [{ role: 'user', content: 'Reply with the word OK.' }], maxTokens: 16 },
      { temperature: 0, signal: options.signal },
    );
  } finally {
    await connection.close();
  }
}
