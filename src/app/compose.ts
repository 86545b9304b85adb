/** Settings in, wired engine out. Every host gets its engine here. */
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cacheFolder } from '../base/cache-folder';
import { createSyntax } from '../code/syntax/syntax';
import { openRuleFiles } from '../export/rule-files';
import { openReplayStore } from '../learning/evolution/replay-buffer';
import { openConversations } from '../learning/seeding/conversations';
import { openEpisodeStore } from '../library/episodes/episode-store';
import { openStore } from '../library/store';
import { BUILT_IN_MODELS } from '../local-model/local-model';
import { createModels, trySolver, type ModelsOptions } from '../models/connect';
import type { EditorModels } from '../models/editor/editor-models';
import { isKeyVariable, keyFor } from '../models/keys';
import type { ConnectOptions } from '../models/model';
import type { ModelSettings } from '../models/settings';
import { createSandboxes } from '../solve/candidates/sandbox/open';
import { openDrafts } from '../solve/runs/draft-store';
import { openRuns } from '../solve/runs/run-store';
import { isEmpty, type Access } from '../testing/access/access';
import { createGate } from '../testing/access/gate';
import { openGrantStore, type Grantor, type GrantStore } from '../testing/access/grants';
import type { SuiteConfig } from '../testing/config';
import { openSuite, type PlannedSuite, type Suite } from '../testing/suite';
import { openPracticeStore } from '../training/practice-store';
import { openTaskStore } from '../training/tasks/task-store';
import { openHistory } from '../workspace/history';
import { whyUnconfined, type TestSettings } from '../workspace/slots/confinement';
import type { Snapshot } from '../workspace/snapshot/snapshot';
import { openWorkspace } from '../workspace/workspace';
import { createPlayers } from './connect-agent';
import { openCheckStore } from './consult/check-store';
import { engineOver, type Engine, type Outside } from './engine';
import { copySample } from './sample';
import type { Settings } from './settings';

/** Where the built bundles and their assets lie. */
const bundleFolder = dirname(fileURLToPath(import.meta.url));

type Stores = Omit<
  Outside,
  'workspace' | 'openSuite' | 'openSandboxes' | 'models' | 'syntax' | 'now'
>;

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

  const stores = storesByRoot.get(root) ?? {
    store: openStore({ root }),
    runs: openRuns(root),
    drafts: openDrafts(root),
    episodes: openEpisodeStore({ root }),
    replay: openReplayStore({ root }),
    history: openHistory({ root }),
    conversations: openConversations({ root, env: process.env }),
    tasks: openTaskStore({ root }),
    practice: openPracticeStore({ root }),
    checks: openCheckStore({ root }),
    ruleFiles: openRuleFiles({ root }),
  };
  storesByRoot.set(root, stores);

  const isKey = (name: string): boolean => isKeyVariable(name, settings.model);
  // Neither the workspace nor the tests are ever handed a model's key.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isKey(name)));
  const place = { root, cacheFolder: cacheFolder(env), env };
  const gate = createGate({
    workspace: root,
    settings: settings.tests,
    store: grantsOf(root),
    grantor,
    isKey,
    whyUnconfined: () => whyUnconfined(place, settings.tests),
  });

  const { openSlots, ...workspace } = openWorkspace(place);

  /** The one way to a repository's tests, so that no host and no command can pass the gate by. */
  async function openAdmittedSuite(snapshot: Snapshot, stored: SuiteConfig): Promise<Suite> {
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
  }

  const models = createPlayers(settings, { root, ...modelsOptions(editor) });
  const engine = engineOver({
    ...stores,
    workspace,
    openSuite: openAdmittedSuite,
    openSandboxes: createSandboxes({
      workspace: place,
      syntax,
      limits: async () => (await stores.store.config()).tests.limits,
      // Unconfined tests are no leave for an unconfined shell.
      confine: (settings.tests.confine ?? true) || !settings.tests.unconfinedShell,
      allowsUnconfined: (reason) => gate.allowsUnconfinedShell(reason),
    }),
    models,
    syntax,
    now: () => new Date(),
  });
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
  return { cacheFolder: cacheFolder(env), bundleFolder, env, editor, builtIn: BUILT_IN_MODELS };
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
