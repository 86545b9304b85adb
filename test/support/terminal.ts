import { execa } from 'execa';
import { CLI } from './cli';

const IN_TERMINAL =
  'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';

interface TerminalOptions {
  /** The keys to press at a yes-or-no question, given all that the screen has shown. */
  reply: (screen: string) => string;
  env?: Record<string, string>;
}

/** Runs `grpo` for a developer in a real pseudo-terminal. */
export async function atTerminal(user, args: string[], { reply, env = {} }: TerminalOptions) {
  // Through `env`, since the developer's PATH may lack Python.
  const { PATH, ...others } = { ...user.environment, ...env };
  const command = ['env', `PATH=${PATH}`, process.execPath, CLI, ...args];
  const running = execa('python3', ['-c', IN_TERMINAL, ...command], {
    cwd: user.root,
    env: { ...others, PATH: process.env.PATH },
    extendEnv: false,
    reject: false,
  });

  let screen = '';
  let questions = 0;
  running.stdout.on('data', (chunk) => {
    screen += chunk;
    if (screen.split('[y/N]').length - 1 <= questions) return;
    questions++;
    running.stdin.write(reply(screen));
  });
  const { exitCode } = await running;
  return { screen, questions, exitCode };
}
