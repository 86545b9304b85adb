import type { EditorModels } from '../../core/editor-models';
import { Fault } from '../../core/fault';
import type { ModelSettings } from '../../core/settings';
import type { Connection, ConnectOptions, Model, Models } from '../../engine/ports';
import { isEditorModel, openEditorModel } from './editor/editor-model';
import { openLocalModel } from './local/local-model';
import { isLocal } from './local/source';
import { connectProvider, type Provider } from './provider';

export interface ModelsOptions {
  readonly cacheFolder: string;
  /** The folder that holds the built bundles. */
  readonly bundleFolder: string;
  readonly env: NodeJS.ProcessEnv;
  /** Absent outside an editor. */
  readonly editor?: EditorModels;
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
    if (!isLocal(name)) return (await provider()).model(name);
    const local = await openLocalModel(name, settings, options);
    opened.push(local);
    return local.model;
  }

  try {
    // The endpoint is checked first, so that a wrong key is not found after a long download.
    if (!isLocal(reflectorName) && !isEditorModel(reflectorName)) await provider();
    const embedder = embedderName ? (await provider()).embedder(embedderName) : undefined;
    const solver = await open(solverName);
    const reflector = reflectorName === solverName ? solver : await open(reflectorName);
    return { solver, reflector, embedder, close };
  } catch (error) {
    await close();
    throw error;
  }
}
