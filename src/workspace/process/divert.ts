import { bubblewrapLaunch, mountsOf, type MountedEnclosure, type Mounts } from './confine';
import type { Launch } from './run-process';

type Diversion = Pick<MountedEnclosure, 'bubblewrap' | 'hidden'> & Mounts;

/** Its own processes, so that all end with it. Without capabilities it cannot undo the mounts. */
const SHARED_MACHINE = [
  ...['--unshare-user-try', '--unshare-pid', '--die-with-parent', '--new-session'],
  ...['--cap-drop', 'ALL', '--dev-bind', '/', '/', '--proc', '/proc'],
];

/**
 * Not confinement: the command keeps the user's network, home and rights. Only a few folders are
 * hidden from it, or have others standing in their place.
 */
export function divertedLaunch(line: string, cwd: string, diversion: Diversion): Launch {
  const args = [
    ...SHARED_MACHINE,
    ...diversion.hidden.flatMap((folder) => ['--tmpfs', folder]),
    ...mountsOf(diversion),
  ];
  return bubblewrapLaunch(diversion.bubblewrap, args, { line, cwd });
}
