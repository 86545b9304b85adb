import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';

/** Ends every process that a command started. */
export interface Watchdog {
  /** To be added to the command's environment, where its descendants inherit it. */
  readonly mark: Readonly<Record<string, string>>;
  /** Names the command's first process, which must lead a process group. */
  watch(child: ChildProcess): void;
  /** Settles once the processes are gone. It may be called again. */
  endAll(): Promise<void>;
}

export function startWatchdog(): Watchdog {
  return process.platform === 'win32' ? windowsWatchdog() : posixWatchdog();
}

/**
 * The script acts when its input closes, which also happens when we are killed outright. It finds
 * processes by group, by the mark in their environment and by descent from either, since a daemon
 * may leave the group and a child may clear its environment.
 */
const SCRIPT = `
read -r mark; read -r group; read -r closed

marked() {
  if [ -d /proc/self ]; then
    grep -lsF "$mark" /proc/[0-9]*/environ | cut -d/ -f3
  else
    ps -AEww -o pid= -o command= | while read -r pid rest; do
      case $rest in *"$mark"*) echo "$pid" ;; esac
    done
  fi
}

family() {
  ps -A -o pid= -o ppid= -o pgid= -o stat= | awk -v group="$group" -v seeds="$*" '
    BEGIN { split(seeds, list); for (i in list) ours[list[i]] }
    $4 !~ /^Z/ { parent[$1] = $2; if ($3 == group) ours[$1] }
    END {
      do {
        grew = 0
        for (pid in parent) if (!(pid in ours) && (parent[pid] in ours)) { ours[pid]; grew = 1 }
      } while (grew)
      for (pid in ours) print pid
    }'
}

[ -n "$mark" ] || exit
round=0
while [ $((round += 1)) -le 100 ]; do
  found=$(marked)
  found="$found $(family $found)"
  [ -n "$group" ] && kill -s KILL -- "-$group"
  [ "$found" = " " ] && exit
  kill -s KILL $found
done
`;

function posixWatchdog(): Watchdog {
  const token = randomUUID();
  const shell = spawn('/bin/sh', ['-c', SCRIPT], {
    cwd: '/',
    env: { PATH: '/usr/bin:/bin:/run/current-system/sw/bin' },
    // In a session of its own, it outlives a signal to our whole group.
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const finished = new Promise((resolve) => shell.once('exit', resolve).once('error', resolve));
  shell.stdin.on('error', () => {});
  shell.stdin.write(`${token}\n`);

  return {
    // A name of its own keeps the mark of an enclosing run, when the tests themselves run us.
    mark: { [`GRPO_RUN_${token.slice(0, 8)}`]: token },
    watch: ({ pid }) => void shell.stdin.write(`${pid ?? ''}\n`),
    async endAll() {
      shell.stdin.end();
      await finished;
    },
  };
}

/**
 * Untried. `taskkill` finds descendants only through parents that are still alive. Once the first
 * process has ended, Windows may give its id to any other, so nothing is killed by it then.
 */
function windowsWatchdog(): Watchdog {
  const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  let root: ChildProcess | undefined;
  let ending: Promise<void> | undefined;

  return {
    mark: {},
    watch: (child) => void (root = child),
    async endAll() {
      if (root?.exitCode !== null || root.signalCode !== null) return ending;
      const args = ['/pid', `${root.pid}`, '/t', '/f'];
      await (ending ??= new Promise((resolve) => {
        execFile(taskkill, args, { windowsHide: true }, () => resolve());
      }));
    },
  };
}
