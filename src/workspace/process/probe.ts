import { delimiter } from 'node:path';
import { probeBubblewrap, type Bubblewrap } from './bubblewrap';
import { confinedLaunch, type Enclosure } from './confine';
import { withAuthor } from './git-author';
import { findProgram } from './paths';
import type { Launch } from './run-process';
import { seatbeltLaunch } from './seatbelt/launch';
import { flawOfSeatbelt } from './seatbelt/trial';

export type Probe =
  | {
      readonly kind: 'works';
      /** Only bubblewrap can mount a copy at the repository's path. Without it, each folder stays where it is. */
      readonly bubblewrap?: Bubblewrap;
      readonly confine: (line: string, cwd: string, enclosure: Enclosure) => Launch;
    }
  | { readonly kind: 'unavailable'; readonly reason: string };

const ON_WINDOWS =
  'Windows has no sandbox for this. For confinement, run `wsl --install`, clone the ' +
  'repository inside WSL and install bubblewrap there. A dev container also keeps commands off your machine.';

/** Finds the system's sandbox and tries it out. `folder` is an empty one, beside the slots. */
export async function probeConfinement(env: NodeJS.ProcessEnv, folder: string): Promise<Probe> {
  if (process.platform === 'win32') return unavailable(ON_WINDOWS);

  const bwrap = process.platform === 'linux' && findProgram('bwrap', env);
  if (bwrap) {
    const bubblewrap = await probeBubblewrap(bwrap, folder);
    if ('problem' in bubblewrap) return unavailable(bubblewrap.problem);
    return {
      kind: 'works',
      bubblewrap,
      confine: (line, cwd, enclosure) =>
        confinedLaunch(withAuthor(line), cwd, { ...enclosure, bubblewrap }),
    };
  }

  // The system's own comes first, since `npx` puts a repository's programs on PATH.
  const program = findProgram('sandbox-exec', { PATH: `/usr/bin${delimiter}${env.PATH}` });
  if (program) {
    const flaw = await flawOfSeatbelt(program, { env, folder });
    if (flaw) return unavailable(`The sandbox of macOS did not pass its trial here: ${flaw}.`);
    return {
      kind: 'works',
      confine: (line, cwd, enclosure) =>
        seatbeltLaunch(withAuthor(line), cwd, { ...enclosure, program }),
    };
  }

  return unavailable(
    process.platform === 'linux'
      ? 'Bubblewrap is not installed. Install the "bubblewrap" package to have tests confined.'
      : 'This system has no sandbox for this. Open the repository in a dev container.',
  );
}

function unavailable(reason: string): Probe {
  return { kind: 'unavailable', reason };
}
