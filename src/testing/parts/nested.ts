/** How to follow a command into the script that it runs, leaving the project's files as they are. */
import { isUtf8 } from 'node:buffer';
import { readFile, realpath, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { escapeRegExp } from '../../base/text/text';
import { mentionedRunner, mentionsChecker, sessionToolOf } from '../plan/recognise';
import { MAKEFILES, sourcesOf } from '../plan/sources';
import { writeScratch, type LaunchContext } from '../runner';
import { optionValues, quote, wordsOf } from '../shell';
import { below, workspacePaths } from '../slot-paths';
import { instrument, type Marking } from './instrument';
import { followedSessions } from './sessions';

export interface Invocation extends Pick<LaunchContext, 'project' | 'slot'> {
  readonly argv: readonly string[];
  /** As the command sees it. */
  readonly cwd: string;
  /** An empty folder for this command. */
  readonly scratch: string;
  readonly marking: Marking;
}

const SHELL = /^(ba|da)?sh$/;
const SCRIPT_RUNNER = /^(npm|pnpm|yarn|run-[sp]|npm-run-all2?)$/;

/** The shell text that runs the command with its parts marked, if it has any that we can reach. */
export async function followed(invocation: Invocation): Promise<string | undefined> {
  const { argv } = invocation;
  const [program = '', ...args] = basename(argv[0] ?? '') === 'env' ? argv.slice(1) : argv;
  const name = basename(program);

  if (/^g?make$/.test(name)) return followedMake(invocation);
  if (SCRIPT_RUNNER.test(name)) return followedPackageScripts(invocation);
  const tool = sessionToolOf(wordsOf(argv));
  if (tool) return followedSessions(tool, invocation);
  if (!SHELL.test(name))
    return program.includes('/') ? followedFile(program, invocation) : undefined;

  const text = inlineScript(argv);
  if (text === undefined) {
    const file = args.find((arg) => !/^[-+]|^(pipefail|errexit|nounset)$/.test(arg));
    return file === undefined ? undefined : followedFile(file, invocation);
  }
  const marked = await instrument(text, invocation.marking);
  return argv.map((word) => quote(word === text ? marked : word)).join(' ');
}

/** The script of `sh -c script`. */
export function inlineScript(argv: readonly string[]): string | undefined {
  const flag = argv.findIndex((word) => /^-[a-z]*c$/.test(word));
  const isShell = argv.slice(0, Math.max(flag, 0)).some((word) => SHELL.test(basename(word)));
  return isShell ? argv[flag + 1] : undefined;
}

/** For `. "$(wrapper . file)"`. */
export async function followedSource(invocation: Invocation): Promise<string> {
  const file = invocation.argv[1] ?? '';
  const swap = file.includes('/') ? await swapIn(file, invocation) : undefined;
  return `${swap ?? ':'}; printf %s "$2"`;
}

async function followedFile(file: string, invocation: Invocation): Promise<string | undefined> {
  const swap = await swapIn(file, invocation);
  return swap && `${swap}; "$@"`;
}

/**
 * A script finds its neighbours by its own path, so the marked copy takes its place. The copy's first
 * act is to put the original back, while the shell reads on from the file that it has open.
 */
async function swapIn(file: string, invocation: Invocation): Promise<string | undefined> {
  const { project, slot, cwd, scratch, marking, argv } = invocation;
  const path = resolve(cwd, file);
  const script = await projectText(path, invocation);
  const isShellScript =
    /^#!.*\b(ba|da)?sh\b/.test(script) || (argv[0] !== file && !script.startsWith('#!'));
  if (!script || !isShellScript) return undefined;

  // A script that starts no runner or checker is one part. It may even be the code under test.
  const { source } = await sourcesOf(project, workspacePaths(slot)(cwd), script);
  const leadsOn = /\b(make|[tn]ox)\b|\.sh\b|"\$@"/.test(source);
  if (!mentionedRunner(source) && !mentionsChecker(source) && !leadsOn) return undefined;

  const [own, aside] = [quote(path), quote(`${path}.grpo`)];
  const prelude = `command -p mv -f ${aside} ${own}`;
  const copy = join(scratch, 'script');
  await writeFile(copy, await instrument(script, { ...marking, prelude }), { mode: 0o755 });
  return `command -p mv ${own} ${aside} && command -p cp ${quote(copy)} ${own}`;
}

/** Empty unless it is a text file of the project. The code under test may have made it a link. */
async function projectText(path: string, { project, slot }: Invocation): Promise<string> {
  const relative = workspacePaths(slot)(path);
  if (!project.has(relative)) return '';
  const real = await realpath(join(slot.root, relative)).catch(() => undefined);
  if (!real || !below(await realpath(slot.root), real)) return '';
  const bytes = await readFile(real);
  return isUtf8(bytes) ? bytes.toString() : '';
}

/** Read after the project's own. Make 3.81, which macOS has, knows no `.SHELLFLAGS`. */
const MAKEFILE = `
MAKEFILE_LIST := $(subst $(GRPO_MAKEFILE),,$(MAKEFILE_LIST))
grpo_shell := $(SHELL)
grpo_flags := $(.SHELLFLAGS)
grpo_arguments = $(GRPO_SITE) $(or $(firstword $@),-) $(grpo_shell)
ifneq ($(filter sh bash dash,$(notdir $(SHELL))),)
ifneq ($(filter oneshell,$(.FEATURES)),)
override SHELL = $(GRPO_WRAPPER)
override .SHELLFLAGS = $(grpo_arguments) $(grpo_flags)
else
override SHELL = $(GRPO_WRAPPER) $(grpo_arguments)
endif
endif
`;

/** Each line of a recipe asks how to run, with its target for a label. */
async function followedMake(invocation: Invocation): Promise<string | undefined> {
  const { argv, cwd, scratch, marking } = invocation;
  const words = wordsOf(argv);
  const folder = resolve(cwd, ...optionValues(words, ['-C', '--directory']));
  const named = optionValues(words, ['-f', '--file']);
  const names = named.length > 0 ? named : MAKEFILES;
  const texts = await Promise.all(
    names.map((name) => projectText(resolve(folder, name), invocation)),
  );
  const found = texts.findIndex((text) => text !== '');
  if (found < 0 || argv.some((word) => /^-[Cf]./.test(word))) return undefined;

  const tolerated = toleratedLines(texts.join('\n'));
  const site = marking.register({ text: '', stakes: 'failure', tolerated });
  const ours = await writeScratch(scratch, 'parts.mk', MAKEFILE);
  const files = named.length > 0 ? [ours] : [names[found] ?? '', ours];
  const isOneShell = /^\.ONESHELL\b/m.test(texts.join('\n'));
  const wrapper = isOneShell ? marking.wrapper : marking.wrapper.replace(/[ ']/g, '\\$&');
  const variables = `GRPO_MAKEFILE=${quote(ours)} GRPO_WRAPPER=${quote(wrapper)} GRPO_SITE=${site}`;
  return `${variables} "$@" ${files.map((file) => `-f ${quote(file)}`).join(' ')}`;
}

/** The lines whose failure make ignores: those marked with `-`, and those of `$(shell ...)`. */
function toleratedLines(makefile: string): RegExp[] {
  const lines = makefile.matchAll(/^\t[@+ ]*-[@+ ]*(.*?)\\?$|\$\(shell +([^()$]+)/gm);
  return [...lines].map(([, marked, expanded = '']) => {
    const literals = (marked ?? expanded).trim().split(/\$(?:\([^)]*\)|\{[^}]*\}|.)/);
    return new RegExp(`^${literals.map(escapeRegExp).join('.*')}`);
  });
}

/** Each script that the package manager starts asks how to run, with its name for a label. */
async function followedPackageScripts(invocation: Invocation): Promise<string | undefined> {
  const { project, scratch, marking } = invocation;
  if (/^script-shell\b/m.test(await project.text('.npmrc'))) return undefined;

  const site = marking.register({ text: '', stakes: 'failure' });
  const shell = join(scratch, 'shell');
  const ask = `exec ${quote(marking.wrapper)} ${site} "\${npm_lifecycle_event:--}" /bin/sh "$@"`;
  await writeFile(shell, `#!/bin/sh\n${ask}\n`, { mode: 0o755 });
  return `npm_config_script_shell=${quote(shell)} pnpm_config_script_shell=${quote(shell)} "$@"`;
}
