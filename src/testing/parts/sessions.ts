/** Follows tox or nox into the commands of its sessions. */
import { delimiter } from 'node:path';
import type { SessionTool } from '../environments/sessions';
import { writeScratch } from '../runner';
import { quote } from '../shell';
import type { Marking } from './instrument';

/** Imported when the tool's own interpreter starts. */
const HOOK = String.raw`
import os, shutil, subprocess, sys

ours = os.path.dirname(os.path.dirname(__file__))
wanted_import = os.environ["GRPO_SESSION_IMPORT"]
ask = [os.environ["GRPO_WRAPPER"], os.environ["GRPO_SITE"], "-"]
start = subprocess.Popen.__init__


def callers(frame):
    return {**callers(frame.f_back), frame.f_code.co_name: frame.f_locals} if frame else {}


def with_reporter(given):
    """Tox passes on few variables, and either tool lets a session replace them."""
    env = {**{name: os.environ[name] for name in ("CI", "PYTHONDONTWRITEBYTECODE") if name in os.environ}, **given}
    env.update({name: value for name, value in os.environ.items() if name.startswith("GRPO_")})
    env["GRPO_PYTHON_IMPORT"] = wanted_import
    env["PYTEST_ADDOPTS"] = "--tb=short " + env.get("PYTEST_ADDOPTS", "")
    needed = [("PYTHONPATH", os.pathsep, ours), ("PYTEST_PLUGINS", ",", os.environ.get("PYTEST_PLUGINS"))]
    for name, separator, first in needed:
        env[name] = separator.join(filter(None, dict.fromkeys([first, *env.get(name, "").split(separator)])))
    return env


def start_followed(self, args, *rest, **options):
    frames = callers(sys._getframe())
    is_of_nox = "popen" in frames and not {"install", "run_install", "create"} & set(frames)
    if options.get("env") and (is_of_nox or "run_command_set" in frames):
        env = options["env"] = with_reporter(options["env"])
        command = frames.get("run_command_set", {}).get("cmd")
        may_fail = getattr(command, "ignore_exit_code", False) or getattr(command, "invert_exit_code", False)
        if not may_fail and not any(frames.get("run", {}).get("success_codes") or []):
            # Its path would differ from slot to slot.
            name = os.path.basename(args[0])
            args = [*ask, name if shutil.which(name, path=env.get("PATH")) == str(args[0]) else args[0], *args[1:]]
    start(self, args, *rest, **options)


subprocess.Popen.__init__ = start_followed
`;

/** Building the project needs the network. Its source is put before the installed copy instead. */
const NO_INSTALL = { tox: '--skip-pkg-install', nox: '-R' };
const REINSTALLS =
  /^(-r|--recreate|-N|--no-reuse-existing-virtualenvs|--reuse-existing-virtualenvs)$/;

/** The launchers of pipx start Python with `-E`, with which it would not load the hook. */
const INTERPRETER = String.raw`$(command -p sed -n '1s/^#!\(.*python[0-9.]*\) -E$/\1/p' "$(command -v "$1")")`;

export async function followedSessions(
  tool: SessionTool,
  { argv, scratch, marking }: { argv: readonly string[]; scratch: string; marking: Marking },
): Promise<string> {
  await writeScratch(scratch, 'grpo_sessions.py', HOOK);
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const own = argv.slice(1, end).filter((word) => !REINSTALLS.test(word));
  const args = [...own, NO_INSTALL[tool], ...argv.slice(end)].map((word) => quote(word));

  return [
    `grpo_python=${INTERPRETER};`,
    `GRPO_WRAPPER=${quote(marking.wrapper)}`,
    `GRPO_SITE=${marking.register({ text: '"$@"', stakes: 'failure' })}`,
    'GRPO_SESSION_IMPORT="$GRPO_PYTHON_IMPORT" GRPO_PYTHON_IMPORT=grpo_sessions',
    `PYTHONPATH=${quote(scratch + delimiter)}"$PYTHONPATH"`,
    '${grpo_python:+"$grpo_python"} "$(command -v "$1")"',
    ...args,
  ].join(' ');
}
