import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { TOOLCHAIN_VARIABLES, withoutLogins } from './environment';
import { findProgram, homeFolder, pathList, realPath } from './paths';

/** What confined tests need from folders that are otherwise hidden. */
export interface Toolchains {
  readonly installs: readonly string[];
  /** Downloaded packages. Their tools like to write there, even offline. */
  readonly packageCaches: readonly string[];
  /** Settings that builds depend on, such as a mirror's name, with their secrets taken out. */
  readonly settings: readonly { readonly path: string; readonly text: string }[];
  /** Files to blank, should they lie in a folder that can be seen. */
  readonly credentials: readonly string[];
}

const UNDER_HOME = `
  .nvm .fnm .volta .nodenv .bun/bin .yarn/berry/cache .node_modules
  .pyenv .virtualenvs .conda/envs .local/lib .local/pipx/venvs
  .rustup .rbenv .rvm .gem/ruby .sdkman/candidates .jdks .jenv .asdf .tool-versions sdk
  Library/Python Library/pnpm Library/Java/JavaVirtualMachines Library/Android/sdk
`;
const UNDER_DATA = `
  fnm mise/installs pnpm uv/python uv/tools pipx/venvs pypoetry/venv virtualenvs hatch/env
`;
const UNDER_CACHE = 'node/corepack pypoetry/virtualenvs ms-playwright puppeteer Cypress';

/** These are often links into an install that is not on PATH itself. */
const PROGRAMS =
  'node npm pnpm yarn python python3 pytest go cargo java mvn gradle bun tox nox ruby';

export function findToolchains(env: NodeJS.ProcessEnv): Toolchains {
  const home = homeFolder(env);
  const cargo = env.CARGO_HOME ?? join(home, '.cargo');
  const config = env.XDG_CONFIG_HOME ?? join(home, '.config');
  const macData = join(home, 'Library', 'Application Support');
  const goPaths = pathList(env.GOPATH ?? join(home, 'go'));
  const programs = words(PROGRAMS)
    .flatMap((name) => findProgram(name, env) ?? [])
    .flatMap((path) => realPath(path) ?? []);
  const programFolders = [...pathList(env.PATH), ...programs.map((path) => dirname(path))];

  const installs = programFolders.map((folder) => installOf(resolve(folder), home));

  return {
    installs: [
      ...installs,
      ...TOOLCHAIN_VARIABLES.flatMap((name) => pathList(env[name])),
      ...under(home, UNDER_HOME),
      ...under(env.XDG_DATA_HOME ?? join(home, '.local', 'share'), UNDER_DATA),
      ...under(env.XDG_CACHE_HOME ?? join(home, '.cache'), UNDER_CACHE),
      ...under(macData, UNDER_DATA),
      ...under(join(home, 'Library', 'Caches'), UNDER_CACHE),
      ...under(config, 'mise/config.toml'),
      ...under(cargo, 'bin'),
    ],
    packageCaches: [
      ...under(cargo, 'registry git'),
      ...under(home, '.m2/repository .m2/wrapper .gradle/caches .gradle/wrapper .nuget/packages'),
      ...goPaths.flatMap((folder) => under(folder, 'pkg/mod')),
    ],
    settings: [
      ...under(cargo, 'config config.toml'),
      ...under(home, '.m2/settings.xml .m2/toolchains.xml'),
      ...under(config, 'go/env'),
      ...under(macData, 'go/env'),
    ].flatMap(redacted),
    credentials: [
      ...under(cargo, 'credentials credentials.toml'),
      ...installs.flatMap((folder) => under(folder, 'etc/npmrc .condarc pip.conf')),
      '/etc/pip.conf',
    ],
  };
}

/**
 * The whole install that a folder of programs belongs to. A `bin` folder alone proves nothing:
 * `~/.docker` and many a project have one, beside their secrets.
 */
export function installOf(programFolder: string, home: string): string {
  const packages = packagesHolding(programFolder);
  if (packages) return packages;

  const parent = dirname(programFolder);
  const has = (name: string): boolean => existsSync(join(parent, name));
  const isShared = parent === home || parent === join(home, '.local');
  const isInstall = ['lib', 'libexec', 'pkg/tool'].some(has) && !has('.git');
  return basename(programFolder) === 'bin' && isInstall && !isShared ? parent : programFolder;
}

/** The outermost `node_modules` around a path. A package finds its own dependencies there. */
export function packagesHolding(path: string): string | undefined {
  return /^.*?\/node_modules(?=\/)/.exec(path)?.[0];
}

function redacted(path: string): { path: string; text: string }[] {
  try {
    const text = withoutLogins(readFileSync(path, 'utf8'))
      .replace(/<(servers|proxies)>[^]*?<\/\1>/g, '')
      .replace(/<([\w.-]*(?:password|passphrase|token|secret|key)[\w.-]*)>[^<]*<\/\1>/gi, '')
      .replace(/^[^<\n]*(?:password|token|secret|key|auth)[\w"-]*\s*=.*$/gim, '');
    return [{ path, text }];
  } catch {
    return [];
  }
}

function under(folder: string, names: string): string[] {
  return words(names).map((name) => join(folder, name));
}

function words(text: string): string[] {
  return text.trim().split(/\s+/);
}
