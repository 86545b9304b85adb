/** Settings in, wired engine out. Every host gets its engine here. */
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createPlayers } from './adapters/agent/connect';
import { cacheFolder } from './adapters/cache-folder';
import { openRuleFiles } from './adapters/exports/rule-files';
import { openHistory } from './adapters/history';
import { keyFor } from './adapters/model/keys';
import { createModels, type ModelsOptions } from './adapters/model/models';
import { trySolver } from './adapters/model/try-model';
import { openSuite, type PlannedSuite } from './adapters/runners/suite';
import { copySample } from './adapters/sample';
import { openCheckStore } from './adapters/store/check-store';
import { openEpisodeStore } from './adapters/store/episode-store';
import { openPracticeStore } from './adapters/store/practice-store';
import { openReplayStore } from './adapters/store/replay-store';
import { openStore } from './adapters/store/store';
import { openTaskStore } from './adapters/store/task-store';
import { createSyntax } from './adapters/syntax/syntax';
import { openWorkspace } from './adapters/workspace/workspace';
import type { TestConfig } from './core/config';
import type { EditorModels } from './core/editor-models';
import type { ModelSettings, Settings, TestSettings } from './core/settings';
import type { Engine } from './engine/api';
import { engineOver } from './engine/engine';
import type { ConnectOptions, Ports, Suite, Workspace } from './engine/ports';

export { listModels } from './adapters/model/catalog';
export { PRESETS } from './adapters/model/presets';
export { CONFIG_FORMAT } from './adapters/store/config-file';
export { findRoot } from './adapters/workspace/find-root';

export type { PlannedSuite };

/** Where the built bundles and their assets lie. */
const bundleFolder = dirname(fileURLToPath(import.meta.url));

type Stores = Omit<Ports, 'workspace' | 'models' | 'syntax' | 'now'>;

/** These cache what they have read, so a long-lived host keeps them across engines. */
const storesByRoot = new Map<string, Stores>();
const syntax = createSyntax();

interface EngineOptions {
  readonly root: string;
  readonly settings: Settings;
  readonly editor?: EditorModels;
  /** Sees each suite before any of it runs, and refuses one by throwing. */
  readonly admitSuite?: (suite: PlannedSuite) => Promise<Suite>;
}

/** It does no I/O, so a host may make one for each call. */
export function createEngine({ root, settings, editor, admitSuite }: EngineOptions): Engine {
  const { env } = process;

  const stores = storesByRoot.get(root) ?? {
    store: openStore({ root }),
    episodes: openEpisodeStore({ root }),
    replay: openReplayStore({ root }),
    history: openHistory({ root }),
    tasks: openTaskStore({ root }),
    practice: openPracticeStore({ root }),
    checks: openCheckStore({ root }),
    ruleFiles: openRuleFiles({ root }),
  };
  storesByRoot.set(root, stores);

  const { openSlots, ...files } = openWorkspace({ root, cacheFolder: cacheFolder(env), env });
  const workspace: Workspace = {
    ...files,
    async suite(snapshot, stored) {
      const config = overridden(stored, settings.tests);
      const slots = await openSlots(snapshot, {
        ...config,
        confine: settings.tests.confine ?? true,
      });
      const suite = await openSuite({ snapshot, slots, config, env });
      return admitSuite ? admitSuite(suite) : suite;
    },
  };

  const models = createPlayers(settings, { root, ...modelsOptions(editor) });
  return engineOver({ ...stores, workspace, models, syntax, now: () => new Date() });
}

/** A test call to the model that the settings name. It needs no workspace. */
export function tryModel(
  settings: ModelSettings,
  { editor, ...options }: ConnectOptions & Pick<EngineOptions, 'editor'>,
): Promise<void> {
  return trySolver(createModels(settings, modelsOptions(editor)), options);
}

/** A fresh copy of the bundled sample project. */
export function createSample(): Promise<string> {
  return copySample(join(bundleFolder, 'sample'), process.env);
}

/** Whether one of the user's variables holds the key for this endpoint. */
export function hasEnvironmentKey(baseUrl: string): boolean {
  return URL.canParse(baseUrl) && keyFor(new URL(baseUrl), {}, process.env).value !== undefined;
}

export function settingsFromEnvironment(env: NodeJS.ProcessEnv): ModelSettings {
  return {
    baseUrl: env.OPENAI_BASE_URL?.trim() || undefined,
    name: env.GRPO_MODEL?.trim() || undefined,
  };
}

function modelsOptions(editor: EditorModels | undefined): ModelsOptions {
  const { env } = process;
  return { cacheFolder: cacheFolder(env), bundleFolder, env, editor };
}

function overridden(
  stored: TestConfig,
  { command, timeoutSeconds, network }: TestSettings,
): TestConfig {
  // The stored runner, report and packages describe the stored command, not this one.
  const isOther = command !== undefined && command !== stored.command;
  return {
    ...stored,
    ...(isOther && { command, runner: undefined, report: undefined, packages: {} }),
    timeoutSeconds: timeoutSeconds ?? stored.timeoutSeconds,
    network: network ?? stored.network,
  };
}
