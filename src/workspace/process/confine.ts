import { mkdirSync, readFileSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { ensureFolder, inspect } from '../../base/disk';
import { parentsOf } from '../relative-path';
import { ISOLATION, type Bubblewrap } from './bubblewrap';
import type { TestLimits } from './limits';
import { homeFolder, isWithin, outermost, realPath, realPaths } from './paths';
import type { Launch } from './run-process';
import type { Toolchains } from './toolchains';

/** What a confined command may see and change. All else is read-only or hidden. */
export interface Enclosure {
  /** The user's own environment, which tells where the private folders are. */
  readonly env: NodeJS.ProcessEnv;
  readonly toolchains: Toolchains;
  readonly hidden: readonly string[];
  readonly readable: readonly string[];
  readonly writable: readonly Mount[];
  /** Writes go to a layer in `stateFolder` and never to the source. Needs `bubblewrap.overlays`. */
  readonly layered: readonly Mount[];
  /** Files and folders that are shown empty, in the layers or anywhere else. */
  readonly covered?: readonly string[];
  /** A folder that the command cannot reach, and that the caller empties to forget the layers. */
  readonly stateFolder: string;
  /** Stands for `/tmp`, which is otherwise new for each command. */
  readonly temporary?: string;
  readonly network: boolean;
  /** Shown read-only, inside the writable folders. */
  readonly borrowed: readonly Mount[];
  readonly limits: TestLimits;
}

export interface MountedEnclosure extends Enclosure {
  readonly bubblewrap: Bubblewrap;
}

export type Mounts = Pick<Enclosure, 'writable' | 'layered' | 'covered' | 'stateFolder'>;

export interface Mount {
  readonly source: string;
  readonly target: string;
}

const PRIVATE_FOLDERS = ['/home', '/root', '/tmp', '/var/tmp', '/run', '/mnt', '/media'];
/** NixOS reaches its programs through `/run`. */
const SYSTEM_FOLDERS = ['/run/current-system', '/run/opengl-driver'];
/** The name server's address is often a link into `/run`, where databases listen too. */
const NETWORK_PATHS = ['/etc/resolv.conf', '/run/postgresql', '/run/mysqld', '/run/redis'];

/**
 * If the machine runs out of memory, the kernel is to end this command first. On descriptor 3 the
 * wrapper tells that the command has started, and afterwards the network's counters.
 */
const WRAPPER = `
{ echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null
echo >&3
/bin/sh -c "$0" 3>&-
status=$?
{ while read -r row; do echo "$row"; done </proc/net/snmp; } >&3 2>/dev/null
exit $status`;

export function confinedLaunch(line: string, cwd: string, enclosure: MountedEnclosure): Launch {
  const args = [
    ...ISOLATION,
    ...(enclosure.network ? ['--share-net'] : []),
    ...surroundings(enclosure),
    ...mountsOf(enclosure),
    ...enclosure.borrowed.flatMap(({ source, target }) => ['--ro-bind', source, target]),
  ];
  const temporary = enclosure.temporary ? [{ source: enclosure.temporary, target: '/tmp' }] : [];
  const layers = enclosure.layered.map(({ target }) => target);
  for (const mount of enclosure.writable) clearWay(mount, layers);
  for (const mount of temporary) clearWay(mount, args);

  const launch = bubblewrapLaunch(enclosure.bubblewrap, args, { line, cwd });
  const allowance = {
    limits: enclosure.limits,
    inMemory: [
      '/dev',
      ...privateFolders(enclosure).filter(
        (folder) => !isReplaced(folder, enclosure) && !standInFor(folder, enclosure),
      ),
    ],
    onDisk: [enclosure.stateFolder, ...enclosure.writable.map(({ source }) => source)],
  };
  return { ...launch, allowance, countsConnections: !enclosure.network };
}

export function mountsOf({ writable, layered, covered = [], stateFolder }: Mounts): string[] {
  return [
    ...writable.flatMap(({ source, target }) => ['--bind', source, target]),
    ...layered.flatMap((mount, index) => layer(mount, join(stateFolder, `layer-${index}`))),
    ...covered.flatMap((path) =>
      inspect(path)?.isFile() ? ['--ro-bind', '/dev/null', path] : ['--tmpfs', path],
    ),
  ];
}

export function bubblewrapLaunch(
  { program }: Bubblewrap,
  setup: readonly string[],
  { line, cwd }: { readonly line: string; readonly cwd: string },
): Launch {
  const start = ['--chdir', cwd, '/bin/sh', '-c', WRAPPER, line];
  return { program, args: [...setup, ...start], cwd: '/', announcesStart: true };
}

/** Hides the private folders, and then brings back the parts of them that tests need. */
function surroundings(enclosure: MountedEnclosure): string[] {
  const { toolchains, network } = enclosure;
  const secret = privateFolders(enclosure);
  const isHidden = (path: string): boolean => secret.some((folder) => isWithin(path, folder));
  const restorable = (paths: readonly string[]): string[] =>
    paths
      .flatMap(spellings)
      .filter((path) => isHidden(path) && !isReplaced(path, enclosure))
      .filter((path) => !secret.some((folder) => isWithin(folder, realPath(path) ?? path)));

  const caches = restorable(toolchains.packageCaches);
  const restored = outermost([
    ...caches,
    ...restorable([...toolchains.installs, ...enclosure.readable, ...SYSTEM_FOLDERS]),
    ...restorable(network ? NETWORK_PATHS : []),
  ]);
  const isVisible = (path: string): boolean =>
    !isReplaced(path, enclosure) &&
    (!isHidden(path) || restored.some((folder) => isWithin(path, folder)));
  const blanked = realPaths([...toolchains.credentials, ...(network ? [] : listeningSockets())]);
  const blank = join(enclosure.stateFolder, 'blank');
  writeFileSync(blank, '');

  return [
    ...secret.flatMap((folder) => {
      const standIn = standInFor(folder, enclosure);
      return standIn ? ['--bind', standIn, folder] : ['--tmpfs', folder];
    }),
    ...restored.flatMap((path, index) =>
      enclosure.bubblewrap.overlays && caches.includes(path)
        ? layer({ source: path, target: path }, join(enclosure.stateFolder, `cache-${index}`))
        : ['--ro-bind', path, path],
    ),
    ...blanked.filter(isVisible).flatMap((path) => ['--ro-bind', blank, path]),
    ...toolchains.settings.flatMap(({ path, text }, index) => {
      const copy = join(enclosure.stateFolder, `settings-${index}`);
      writeFileSync(copy, text);
      return ['--ro-bind', copy, isVisible(path) ? (realPath(path) ?? path) : path];
    }),
  ];
}

/** Each gets an empty file system in memory. Outer ones come first. */
function privateFolders({ env, hidden }: Enclosure): string[] {
  const own = [homeFolder(env), env.TMPDIR, env.XDG_RUNTIME_DIR].flatMap((path) => path || []);
  return realPaths([...PRIVATE_FOLDERS, ...hidden, ...own])
    .filter((folder) => folder !== '/')
    .sort();
}

function standInFor(folder: string, { temporary }: Enclosure): string | undefined {
  return folder === '/tmp' ? temporary : undefined;
}

/** Bubblewrap would follow a link that an earlier command left on the way to a mount point. */
function clearWay({ source, target }: Mount, paths: readonly string[]): void {
  for (const path of paths.filter((one) => isWithin(one, target))) {
    const inside = relative(target, path);
    for (const folder of parentsOf(inside)) {
      if (inspect(join(source, folder))) ensureFolder(join(source, folder));
    }
    if (inspect(join(source, inside))?.isSymbolicLink()) unlinkSync(join(source, inside));
  }
}

function isReplaced(path: string, { writable }: Enclosure): boolean {
  return writable.some(({ target }) => isWithin(path, target));
}

function layer({ source, target }: Mount, folder: string): string[] {
  const parts = [join(folder, 'upper'), join(folder, 'work')];
  for (const part of parts) mkdirSync(part, { recursive: true });
  return ['--overlay-src', source, '--overlay', ...parts, target];
}

/** A socket can be connected to through a read-only mount, so each one in sight is covered. */
function listeningSockets(): string[] {
  try {
    const paths = readFileSync('/proc/net/unix', 'utf8').match(/(?<= )\/.*$/gm) ?? [];
    return realPaths(paths).filter((path) => !isWithin(path, '/dev') && statSync(path).isSocket());
  } catch {
    return [];
  }
}

/** A link is of no use without what it leads to. */
function spellings(path: string): string[] {
  const real = realPath(path);
  return real ? [resolve(path), real] : [];
}
