/** Settings in, wired engine out. Every host gets its engine here. */
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createPlayers } from './adapters/agent/connect';
import { cacheFolder } from './adapters/cache-folder';
import { openRuleFiles } from './adapters/exports/rule-files';
import { openGrantStore } from './adapters/grants';
import { openHistory } from './adapters/history';
import { isKeyVariable, keyFor } from './adapters/model/keys';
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
import { whyUnconfined } from './adapters/workspace/confinement';
import { openWorkspace } from './adapters/workspace/workspace';
import { isEmpty, type Access } from './core/access';
import type { EditorModels } from './core/editor-models';
import type { ModelSettings, Settings, TestSettings } from './core/settings';
import { createGate } from './engine/access/gate';
import type { Grantor, GrantStore } from './engine/access/port';
import type { Engine } from './engine/api';
import { engineOver } from './engine/engine';
import type { ConnectOptions, Ports, Suite, SuiteConfig, Workspace } from './engine/ports';

export { listModels } from './adapters/model/catalog';
export { PRESETS } from './adapters/model/presets';
export { refuseConflicts, stageLibrary } from './adapters/staging';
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
  /** Without one, tests get only what the settings or a remembered answer grant. */
  readonly grantor?: Grantor;
  /** Sees each suite before any of it runs, and refuses one by throwing. */
  readonly admitSuite?: (suite: PlannedSuite) => Promise<Suite>;
}

const NOBODY: Grantor = {
  ask: () => Promise.resolve(null),
  tell: () => undefined,
  howToGrant: () => '',
};

/** It does no I/O, and a host makes one for each call. */
export function createEngine(options: EngineOptions): Engine {
  const { root, settings, editor, grantor = NOBODY, admitSuite } = options;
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

  const place = { root, cacheFolder: cacheFolder(env), env };
  const gate = createGate({
    workspace: root,
    settings: settings.tests,
    store: grantsOf(root),
    grantor,
    isKey: (name) => isKeyVariable(name, settings.model),
    whyUnconfined: () => whyUnconfined(place, settings.tests),
  });

  const { openSlots, ...files } = openWorkspace(place);
  const workspace: Workspace = {
    ...files,
    // The one way to a repository's tests, so that no host and no command can pass the gate by.
    async suite(snapshot, stored) {
      const { granted, notGranted } = await gate.admit(stored);
      const config = withAccess(overridden(stored, settings.tests), granted);
      const slots = await openSlots(snapshot, {
        ...config,
        confine: settings.tests.confine ?? true,
      });
      if (slots.confinement.kind === 'unconfined')
        await gate.allowUnconfined(slots.confinement.reason);

      const opened = await openSuite({ snapshot, slots, config, env });
      const suite = isEmpty(notGranted)
        ? opened
        : { ...opened, summary: { ...opened.summary, notGranted } };
      return admitSuite ? admitSuite(suite) : suite;
    },
  };

  const models = createPlayers(settings, { root, ...modelsOptions(editor) });
  const engine = engineOver({ ...stores, workspace, models, syntax, now: () => new Date() });
  return {
    ...engine,
    // It alone spends tokens before it opens a suite.
    async evolve(request, host) {
      await gate.settleConfinement();
      return engine.evolve(request, host);
    },
  };
}

/** What the user has answered about this workspace's tests. */
export function grantsOf(root: string): GrantStore {
  return openGrantStore(root, process.env);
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

/** What the repository asked for is replaced by what the user granted. */
function withAccess(
  config: SuiteConfig,
  { network, environment, ignoredFiles }: Access,
): SuiteConfig {
  return { ...config, network, environment: [...environment], ignoredFiles: [...ignoredFiles] };
}

function overridden(stored: SuiteConfig, { command, timeoutSeconds }: TestSettings): SuiteConfig {
  // The stored runner, report and packages describe the stored command, not this one.
  const isOther = command !== undefined && command !== stored.command;
  return {
    ...stored,
    ...(isOther && { command, runner: undefined, report: undefined, packages: {} }),
    timeoutSeconds: timeoutSeconds ?? stored.timeoutSeconds,
  };
}
