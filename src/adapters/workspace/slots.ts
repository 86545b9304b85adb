import { existsSync, mkdirSync, mkdtempSync } from 'node:fs';
import { delimiter, join, relative, resolve } from 'node:path';
import { Fault } from '../../core/fault';
import { shortHash } from '../../core/hash';
import type { Patch } from '../../core/patch';
import { probeBubblewrap, type Bubblewrap, type Probe } from '../process/bubblewrap';
import { confinedLaunch } from '../process/confine';
import { testEnvironment } from '../process/environment';
import { isWithin } from '../process/paths';
import { runProcess, shellLaunch, type Launch } from '../process/run-process';
import { findToolchains } from '../process/toolchains';
import { slotLocksFolder } from './cache-layout';
import { findDependencies, surveyBorrowed, type Borrowed } from './dependencies';
import { inspect, remove } from '../disk';
import { findIgnoredFiles } from './ignored-files';
import { withAnyLock } from '../lock';
import { privateValues } from './private-values';
import { explainCacheError, historyFolders, type Site } from './site';
import type { Slot, SlotCommand, SlotOptions, Slots } from './slot';
import { resetSlot, slotFolders, writePatch, type SlotFolders } from './slot-reset';
import type { Frozen } from './snapshot';

const TURNED_OFF: Probe = {
  kind: 'unavailable',
  reason: 'Confinement is turned off in your settings.',
};

export async function openSlots(frozen: Frozen, options: SlotOptions): Promise<Slots> {
  const { site } = frozen;
  const env = testEnvironment(site.env, options.environment);
  const dependencies = findDependencies(frozen);
  const ignored = await findIgnoredFiles(frozen, options.ignoredFiles, dependencies);
  const [probe, survey] = await Promise.all([
    probeFor(site, options),
    surveyBorrowed(frozen, [...dependencies, ...ignored]),
  ]);

  const bubblewrap = probe.kind === 'works' ? probe.bubblewrap : undefined;
  const layered = dependencies.filter((item) => canBeLayered(item, bubblewrap));
  const copied = [...dependencies, ...ignored].filter((item) => !layered.includes(item));
  const names = Array.from({ length: options.parallel }, (_, index) => `${index + 1}`);
  const locks = slotLocksFolder(site.cacheFolder, site.repository?.commonFolder ?? site.top);
  mkdirSync(site.cache.notes, { recursive: true });

  function launch(command: SlotCommand, folders: SlotFolders): Launch {
    const folder = join(site.prefix, command.folder);
    checkFolder(folders.tree, folder);
    if (!bubblewrap) return shellLaunch(command.line, resolve(folders.tree, folder));

    return confinedLaunch(command.line, resolve(site.top, folder), {
      bubblewrap,
      env: site.env,
      toolchains: findToolchains(site.env),
      hidden: [site.cacheFolder, ...historyFolders(site)],
      readable: [...survey.outside, ...(command.readable ?? [])],
      writable: [
        { source: folders.tree, target: site.top },
        { source: folders.scratch, target: folders.scratch },
        { source: folders.kept, target: folders.kept },
      ],
      layered: layered.map(({ path, source }) => ({ source, target: join(site.top, path) })),
      stateFolder: folders.state,
      network: options.network,
    });
  }

  async function prepare(number: number, patch: Patch, signal: AbortSignal): Promise<Slot> {
    const folders = slotFolders(join(site.cache.slots, `${number}`));
    const visibleTop = bubblewrap ? site.top : folders.tree;
    await resetSlot(folders, { frozen, copied, layered, visibleTop }, signal);
    const root = resolve(folders.tree, site.prefix);
    mkdirSync(root, { recursive: true });
    writePatch(root, patch);

    const slotEnv = { ...movedInto(visibleTop, env, site.top), CI: 'true', GRPO_SLOT: `${number}` };
    return {
      root,
      visibleRoot: resolve(visibleTop, site.prefix),
      scratch: folders.scratch,
      kept: folders.kept,
      run: async (command) =>
        runProcess(launch(command, folders), {
          env: { ...slotEnv, ...command.env },
          timeoutMs: command.timeoutMs,
          expiry: command.expiry,
          onLine: command.onLine,
          signal,
        }),
    };
  }

  const named = options.environment.map((name) => [name, env[name]]);
  return {
    origin: site.root,
    originTop: site.top,
    cacheFolder: site.cache.notes,
    confinement:
      probe.kind === 'works'
        ? { kind: 'confined', network: options.network }
        : { kind: 'unconfined', reason: probe.reason },
    key: shortHash(JSON.stringify([frozen.id, survey.signature, named])),
    privateValues: privateValues(
      ignored.map(({ source }) => source),
      options.environment.flatMap((name) => env[name] ?? []),
    ),
    withSlot: (patch, signal, use) =>
      withAnyLock(
        names.map((name) => join(locks, name)),
        async (index) => {
          const slot = await prepare(index + 1, patch, signal).catch(explainCacheError);
          return use(slot);
        },
        signal,
      ),
  };
}

export function canBeLayered({ source }: Borrowed, bubblewrap: Bubblewrap | undefined): boolean {
  return bubblewrap?.overlays === true && inspect(source)?.isDirectory() === true;
}

export async function probeFor(
  site: Site,
  { confine }: Pick<SlotOptions, 'confine'>,
): Promise<Probe> {
  if (!confine) return TURNED_OFF;
  mkdirSync(site.cache.folder, { recursive: true });
  const folder = mkdtempSync(join(site.cache.folder, 'probe-'));
  return probeBubblewrap(site.env, folder).finally(() => remove(folder));
}

/** An activated virtual environment, say, must be the slot's and not the user's. */
export function movedInto(
  visibleTop: string,
  env: Readonly<Record<string, string>>,
  top: string,
): Record<string, string> {
  const move = (path: string): string =>
    isWithin(path, top) ? join(visibleTop, relative(top, path)) : path;
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [
      name,
      value.split(delimiter).map(move).join(delimiter),
    ]),
  );
}

function checkFolder(tree: string, folder: string): void {
  const path = resolve(tree, folder);
  if (isWithin(path, tree) && existsSync(path)) return;
  throw new Fault(
    'tests',
    `Tests are to run in ${folder}, but the snapshot has no such folder.`,
    'Check "tests.packages" in .grpo/config.json, and that git does not ignore the folder.',
  );
}
