import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { optionalText } from '../../base/optional-text';
import { foldersWith } from '../project';
import { inSlot, upTo } from '../slot-paths';
import { goModuleCache } from './go-cache';
import { gradle } from './gradle';
import type { Place, Provide } from './provider';
import { python } from './python';

/** Every language of the project is provided for, because any script may start any tool. */
export async function environmentFor(
  place: Place,
): Promise<{ env: Record<string, string>; readable: string[] }> {
  const { project, step } = place;
  const needs = await Promise.all(
    [javascript, python, go, cargo, maven, gradle].map(async (provide) => provide(place)),
  );
  const list = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(delimiter);

  const moved = (paths = ''): string =>
    list(...paths.split(delimiter).map((path) => inSlot(place, path)));
  const ownPython = needs.find(({ pythonPath }) => pythonPath)?.pythonPath;

  // Runners add to these, so they must see the values that the command would get anyway.
  const passedOn = ['NODE_OPTIONS', 'PYTEST_ADDOPTS', 'PYTEST_PLUGINS', 'GOFLAGS']
    .filter((name) => name === 'GOFLAGS' || project.environment.includes(name))
    .map((name) => [name, project.env[name] ?? ''] as const);

  return {
    readable: needs.flatMap(({ readable = [] }) => readable).filter((path) => existsSync(path)),
    env: {
      ...Object.fromEntries(passedOn),
      ...Object.fromEntries(needs.flatMap(({ env = {} }) => Object.entries(env))),
      ...step.env,
      ...(ownPython && {
        PYTHONPATH: list(ownPython, moved(step.env.PYTHONPATH ?? project.env.PYTHONPATH)),
      }),
      PATH: list(
        ...needs.flatMap(({ programs = [] }) => programs),
        moved(project.env.PATH ?? project.env.Path),
      ),
    },
  };
}

const javascript: Provide = ({ project, step, slot }) => {
  const top = inSlot({ project, slot }, project.originTop);
  const folders = upTo(join(slot.visibleRoot, step.folder), top);
  return {
    programs: folders.map((folder) => join(folder, 'node_modules', '.bin')),
    // Neither `npx` nor pnpm may install what is missing.
    env: {
      npm_config_yes: 'false',
      npm_config_update_notifier: 'false',
      npm_config_verify_deps_before_run: 'false',
      // From version 11, pnpm reads only variables of its own.
      pnpm_config_verify_deps_before_run: 'false',
    },
  };
};

const go: Provide = async ({ project, slot }) => {
  if (foldersWith(project, 'go.mod').length === 0) return {};

  const modules = await goModuleCache(project.env);
  return {
    env: { GOCACHE: join(slot.kept, 'go-build'), GOMODCACHE: modules, GOPROXY: 'off' },
    readable: [modules],
  };
};

const cargo: Provide = ({ project, slot }) => {
  if (foldersWith(project, 'Cargo.toml').length === 0) return {};

  return {
    env: {
      // A target folder that is shared hands one patch's binaries to the next, or to the user.
      CARGO_TARGET_DIR: join(slot.kept, 'cargo-target'),
      CARGO_NET_OFFLINE: 'true',
      // Rustup would try to fetch whatever `rust-toolchain.toml` lists, needed or not.
      RUSTUP_AUTO_INSTALL: '0',
      CARGO_TERM_COLOR: 'never',
    },
  };
};

const maven: Provide = async (place) => {
  const { project } = place;
  if (foldersWith(project, 'pom.xml').length === 0) return {};

  const home = project.env.MAVEN_USER_HOME ?? inHome(place, '.m2');
  const options = project.env.MAVEN_OPTS ?? '';
  const settings = (await optionalText(join(home, 'settings.xml'))).replace(/<!--.*?-->/gs, '');
  const configured = /<localRepository>(.+?)<\//.exec(settings)?.[1];
  const repository =
    /-Dmaven\.repo\.local=(\S+)/.exec(options)?.[1] ??
    configured?.replace('${user.home}', () => inHome(place, '.')) ??
    join(home, 'repository');
  return {
    env: { MAVEN_USER_HOME: home, GRPO_MAVEN_REPOSITORY: repository },
    readable: [repository, join(home, 'wrapper')],
  };
};

function inHome({ project }: Place, path: string): string {
  return join(project.env.HOME ?? homedir(), path);
}
