/** A candidate's shell: its own copy, confined like a test slot, and with nothing that the user granted. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { ensureFolder, remove } from '../../../base/disk';
import { redactSecrets } from '../../../base/secrets/secrets';
import type { Syntax } from '../../../code/syntax/syntax';
import { ignoredSourceMask } from '../../../testing/copy/ignored-source';
import { environmentFor } from '../../../testing/environments/environment';
import { openProject, type Project } from '../../../testing/project';
import { quote } from '../../../testing/shell';
import { testEnvironment } from '../../../workspace/process/environment';
import type { TestLimits } from '../../../workspace/process/limits';
import { findProgram } from '../../../workspace/process/paths';
import type { Probe } from '../../../workspace/process/probe';
import { runProcess, shellLaunch, type Launch } from '../../../workspace/process/run-process';
import { findToolchains } from '../../../workspace/process/toolchains';
import { fromRoot } from '../../../workspace/relative-path';
import {
  explainCacheError,
  historyFolders,
  locateSite,
  type Site,
  type WorkspaceOptions,
} from '../../../workspace/site';
import { surveyBorrowed } from '../../../workspace/slots/dependencies';
import { movedInto, probeFor } from '../../../workspace/slots/slots';
import { admit } from '../copy/admit';
import { answersOutside, makeCopy, type Copy } from '../copy/copy';
import { withoutSecrets } from '../copy/secrets';
import { withoutLessons } from '../copy/showing';
import { viewOf, type View } from '../copy/view';
import type { OpenSandboxes, Sandbox, ShellCommand, ShellResult } from './sandbox';

interface SandboxOptions {
  /** Its variables hold no model's key. */
  readonly workspace: WorkspaceOptions;
  readonly syntax: Syntax;
  /** `false` does without confinement even where it works. */
  readonly confine: boolean;
  readonly limits: () => Promise<TestLimits>;
  /** Whether the user agrees to a shell that cannot be confined, for this reason. */
  readonly allowsUnconfined: (reason: string) => Promise<boolean>;
}

/** What the sandboxes of one task share. */
interface Shared {
  readonly view: View;
  readonly project: Project;
  readonly probe: Probe;
  readonly limits: TestLimits;
  /** What the dependencies lead to outside the repository. */
  readonly outside: readonly string[];
  readonly mask: (output: string) => string;
}

interface Shell {
  readonly copy: Copy;
  readonly env: Readonly<Record<string, string>>;
  launch(line: string): Promise<Launch>;
}

/** Nobody is there to page, edit or answer. */
const UNATTENDED = {
  CI: 'true',
  TERM: 'dumb',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  EDITOR: 'true',
  VISUAL: 'true',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  PYTHONUNBUFFERED: '1',
};

/** `GRPO_SLOT` keeps a shell's test runs apart from those of slots and agents. */
const SLOTS_BEFORE = 200;

export function createSandboxes(options: SandboxOptions): OpenSandboxes {
  return async ({ snapshot, statement }) => {
    const site = await locateSite(options.workspace).catch(explainCacheError);
    const probe = await probeFor(site, options).catch(explainCacheError);
    if (probe.kind !== 'works' && !(await options.allowsUnconfined(probe.reason))) {
      return { kind: 'unavailable', why: probe.reason };
    }
    const bubblewrap = probe.kind === 'works' ? probe.bubblewrap : undefined;

    async function share(): Promise<Shared> {
      const view = await viewOf(
        site,
        withoutSecrets(withoutLessons(snapshot, statement.context.importedRules)),
      );
      const { outside } = await surveyBorrowed(view.frozen, view.installed);
      const place = { origin: site.root, originTop: site.top, env: site.env, environment: [] };
      const project = openProject(snapshot, place);
      const handWritten = view.code.filter(({ isOutput }) => !isOutput);
      const withoutSource = ignoredSourceMask(
        project,
        handWritten.map(({ path }) => fromRoot(site.prefix, path)),
      );
      const mask = (output: string): string =>
        redactSecrets(withoutSource(stripVTControlCharacters(output)));
      return { view, project, probe, outside, mask, limits: await options.limits() };
    }

    let shared: Promise<Shared> | undefined;
    return {
      kind: 'available',
      root: bubblewrap && site.root,
      open: () => openSandbox(() => (shared ??= share()), options.syntax),
    };
  };
}

function openSandbox(share: () => Promise<Shared>, syntax: Syntax): Sandbox {
  let shell: Shell | undefined;
  let latest: Promise<unknown> = Promise.resolve();

  async function run({
    line,
    patch,
    input,
    timeoutMs,
    signal,
  }: ShellCommand): Promise<ShellResult> {
    const shared = await share();
    shell ??= await openShell(shared, signal);
    const { copy, env } = shell;
    await copy.hold(patch, signal);

    const inputFile = join(copy.folders.state, 'input');
    writeFileSync(inputFile, input ?? '');
    const ended = await runProcess(await shell.launch(line), { env, inputFile, timeoutMs, signal });

    const { shown } = shared.view;
    const admitted = await admit(await copy.changes(signal), { shown, base: patch, syntax });
    await copy.hold(admitted.patch, signal);
    const { exitCode, timedOut, output } = ended;
    return { exitCode, timedOut, output: shared.mask(output), ...admitted };
  }

  function close(): void {
    shell?.copy.close();
    shell = undefined;
  }

  /** What a cancelled command left was never read, so the next one gets a new copy. */
  function giveUp(error: unknown): never {
    close();
    return explainCacheError(error);
  }

  return {
    run(command) {
      const result = latest.then(() => run(command)).catch(giveUp);
      latest = Promise.allSettled([result]);
      return result;
    },
    close: () => latest.then(close),
  };
}

async function openShell(shared: Shared, signal: AbortSignal): Promise<Shell> {
  const { view, project, probe, limits } = shared;
  const bubblewrap = probe.kind === 'works' ? probe.bubblewrap : undefined;
  const { site } = view.frozen;
  const copy = await makeCopy(view, { kind: 'shell', bubblewrap, signal });
  const { folders, visibleTop } = copy;
  const visibleRoot = resolve(visibleTop, site.prefix);

  try {
    const temporary = join(folders.state, 'tmp');
    mkdirSync(temporary);
    const tools = await environmentFor({
      project,
      step: { folder: '.', env: {}, source: '' },
      slot: { visibleRoot, kept: folders.kept },
      scratch: folders.scratch,
    });
    const env = {
      ...movedInto(visibleTop, testEnvironment(site.env, []), site.top),
      ...tools.env,
      ...UNATTENDED,
      TMPDIR: bubblewrap ? '/tmp' : temporary,
      GRPO_SLOT: `${SLOTS_BEFORE + copy.number}`,
    };

    const readable = [...shared.outside, ...tools.readable];
    const covered = [...copy.mounts.covered, ...(await answersOutside(view, readable))];
    const toolchains = findToolchains(site.env);
    const launch = async (line: string): Promise<Launch> => {
      const start = await inBash(line, { site, folder: folders.scratch });
      if (probe.kind !== 'works') return shellLaunch(start, visibleRoot);
      return probe.confine(start, visibleRoot, {
        ...copy.mounts,
        env: site.env,
        toolchains,
        hidden: [site.cacheFolder, ...historyFolders(site)],
        readable,
        covered,
        temporary,
        network: false,
        borrowed: [],
        limits,
      });
    };
    return { copy, env, launch };
  } catch (error) {
    copy.close();
    throw error;
  }
}

/** A file holds a line of any length, and one pipe for both streams keeps their lines in order. */
async function inBash(
  line: string,
  { site, folder }: { site: Site; folder: string },
): Promise<string> {
  if (process.platform === 'win32') return line;
  const file = join(folder, 'command');
  ensureFolder(folder);
  await remove(file);
  writeFileSync(file, line, { flag: 'wx' });
  const shell = quote(findProgram('bash', site.env) ?? '/bin/sh');
  return `exec ${shell} -c ${quote(`eval "$(cat ${quote(file)})"`)} bash 2>&1`;
}
