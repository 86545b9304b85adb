/** A fresh user for each editor: no settings, extensions, cache or model of the real one's. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder, writeFiles } from '../../../../support/repository';

const QUIET = {
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  // The question is a modal dialog. The tests that are about it turn it back on.
  'grpo.tests.confirm': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'update.mode': 'none',
  'window.dialogStyle': 'custom',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

/** Keeps the TypeScript server from starting, which would take as long as a test. */
export const PLAIN_TEXT = { 'files.associations': { '*.js': 'plaintext' } };

export interface ProfileOptions {
  /** User settings, such as `{ 'grpo.model.name': 'local' }`. */
  settings?: Record<string, unknown>;
  env?: Record<string, string>;
}

export type Profile = ReturnType<typeof makeProfile>;

export function makeProfile({ settings = {}, env = {} }: ProfileOptions = {}) {
  const root = temporaryFolder('profile');
  const data = join(root, 'data');
  const all = { ...QUIET, ...settings };
  const text = JSON.stringify(all, null, 2);
  // code-server counts as a remote, and reads machine settings from a file of their own.
  writeFiles(data, { 'User/settings.json': text, 'Machine/settings.json': text });

  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(OPENAI_|GRPO_MODEL$|VSCODE_|ELECTRON_)|_API_KEY$/.test(name),
  );
  return {
    root,
    data,
    settings: all,
    flags: [`--user-data-dir=${data}`, `--extensions-dir=${join(root, 'extensions')}`],
    env: {
      ...Object.fromEntries(inherited),
      GRPO_CACHE_DIR: join(root, 'cache'),
      GRPO_CONFIG_DIR: join(root, 'config'),
      ...env,
    },
  };
}

export const VENDOR = 'scripted';

/** The editor takes models only from a vendor that some extension's manifest declares. */
export function declareVendor({ root }: Profile) {
  const manifest = {
    name: 'vendor',
    publisher: VENDOR,
    version: '1.0.0',
    engines: { vscode: '^1.104.0' },
    extensionKind: ['workspace'],
    contributes: { languageModelChatProviders: [{ vendor: VENDOR, displayName: 'Scripted' }] },
  };
  writeFiles(root, {
    [`extensions/${VENDOR}.vendor-1.0.0/package.json`]: JSON.stringify(manifest),
  });
}

/** All that the extension wrote to its log channel, in every window of this profile. */
export function extensionLog({ data }: Pick<Profile, 'data'>) {
  return readdirSync(data, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('GRPO Lessons.log'))
    .sort()
    .map((path) => readFileSync(join(data, path), 'utf8'))
    .join('');
}
