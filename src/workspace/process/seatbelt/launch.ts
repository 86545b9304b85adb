/**
 * Confinement on macOS, whose sandbox can refuse a path but cannot put another in its place. So a
 * command sees the copy where it lies, and is given a home and a temporary folder of its own.
 */
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { shortHash } from '../../../base/hash';
import type { Enclosure } from '../confine';
import { homeFolder, isWithin, outermost, realPath, realPaths } from '../paths';
import type { Launch } from '../run-process';
import { profileArguments } from './profile';

const PRIVATE_FOLDERS = [
  ...['/Users', '/Volumes', '/Network', '/Library/Keychains', '/private/tmp'],
  ...['folders', 'root', 'run', 'tmp'].map((name) => `/private/var/${name}`),
];

/** Each names a folder that tools write to, or that holds their settings. */
const HOME_VARIABLES = [
  ...['XDG_CACHE_HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME'],
  ...['CARGO_HOME', 'GOPATH', 'MAVEN_USER_HOME'],
];

/** On descriptor 3 it tells that the sandbox has let it start. */
const WRAPPER = 'echo >&3; exec /bin/sh -c "$0" 3>&-';

export function seatbeltLaunch(
  line: string,
  cwd: string,
  enclosure: Enclosure & { readonly program: string },
): Launch {
  const { program, env, toolchains, stateFolder, network, limits } = enclosure;
  const { hidden, readable } = sightOf(enclosure);
  const home = furnishHome(enclosure, readable);
  const temporary = enclosure.temporary ?? mkdtempSync(join(stateFolder, 'tmp-'));
  const copies = enclosure.writable.map(({ source }) => source);
  const shortTemporary = shortcutTo(temporary, enclosure);

  const profile = profileArguments({
    hidden,
    readable: realPaths(readable),
    writable: [...copies, home, temporary],
    covered: realPaths([
      ...(enclosure.covered ?? []),
      ...toolchains.credentials,
      ...toolchains.settings.map(({ path }) => path),
    ]),
    passable: [...readable, shortTemporary].flatMap((path) => realPath(dirname(path)) ?? []),
    network,
  });
  return {
    program,
    args: [...profile, '/bin/sh', '-c', WRAPPER, line],
    cwd,
    announcesStart: true,
    allowance: { limits, onDisk: [stateFolder, ...copies] },
    adjustEnv: (given) => ({
      ...given,
      ...movedHome(given, { from: homeFolder(env), to: home }),
      HOME: home,
      TMPDIR: shortTemporary,
      // Java and Apple's launchers of git, clang and Python ask the system for these folders.
      JAVA_TOOL_OPTIONS: `-Duser.home="${home}" -Djava.io.tmpdir="${shortTemporary}" ${given.JAVA_TOOL_OPTIONS ?? ''}`,
      xcrun_db: join(temporary, 'xcrun_db'),
    }),
  };
}

/** What a copy would be mounted over is hidden, and so is every toolchain that lies there. */
function sightOf(enclosure: Enclosure): { hidden: string[]; readable: string[] } {
  const { env, toolchains, writable, borrowed } = enclosure;
  const replaced = writable.flatMap(({ source, target }) => (source === target ? [] : target));
  const own = [homeFolder(env), env.TMPDIR].flatMap((path) => path || []);
  const hidden = realPaths([...PRIVATE_FOLDERS, ...own, ...enclosure.hidden, ...replaced]);

  const mayBeShown = (path: string): boolean => {
    const real = realPath(path);
    if (!real || replaced.some((folder) => isWithin(real, folder))) return false;
    return !hidden.some((folder) => isWithin(folder, real) && !replaced.includes(folder));
  };
  const wanted = [...toolchains.installs, ...toolchains.packageCaches, ...enclosure.readable];
  return {
    hidden,
    readable: [
      ...wanted.map((path) => resolve(path)).filter(mayBeShown),
      ...borrowed.map(({ source }) => source),
    ],
  };
}

/** Tools stop at a home that refuses them, so this one has only links to toolchains, and settings. */
function furnishHome(
  { env, toolchains, stateFolder }: Enclosure,
  readable: readonly string[],
): string {
  const real = homeFolder(env);
  // New for each command, since the last may have left links anywhere in its own.
  const home = mkdtempSync(join(stateFolder, 'home-'));
  const placeFor = (path: string): string => {
    const place = join(home, relative(real, path));
    mkdirSync(dirname(place), { recursive: true });
    return place;
  };

  const linked = outermost(readable.filter((path) => isWithin(path, real)));
  for (const path of linked) symlinkSync(path, placeFor(path));
  for (const { path, text } of toolchains.settings) {
    const isLinked = linked.some((folder) => isWithin(path, folder));
    if (isWithin(path, real) && !isLinked) writeFileSync(placeFor(path), text, { flag: 'wx' });
  }
  return home;
}

function movedHome(
  env: Readonly<Record<string, string>>,
  { from, to }: { readonly from: string; readonly to: string },
): Record<string, string> {
  const moved = Object.entries(env)
    .filter(([name, path]) => HOME_VARIABLES.includes(name) && isWithin(path, from))
    .map(([name, path]) => [name, join(to, relative(from, path))] as const);
  return Object.fromEntries(moved);
}

/** A socket's path may have 104 bytes, and the path of a slot uses most of them. */
function shortcutTo(folder: string, { env, stateFolder }: Enclosure): string {
  const link = join(env.TMPDIR || '/tmp', `grpo-${shortHash(stateFolder, 8)}`);
  rmSync(link, { force: true });
  symlinkSync(folder, link);
  return link;
}
