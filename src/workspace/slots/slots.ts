import { existsSync, mkdirSync, mkdtempSync } from 'node:fs';
import { delimiter, dirname, join, posix, relative, resolve } from 'node:path';
import { inspect, remove } from '../../base/disk';
import { Fault } from '../../base/fault';
import { shortHash } from '../../base/hash';
import { withAnyLock } from '../../base/lock';
import type { Patch } from '../../base/patch';
import { slotLocksFolder } from '../cache-layout';
import type { Bubblewrap } from '../process/bubblewrap';
import { testEnvironment } from '../process/environment';
import { isWithin } from '../process/paths';
import { probeConfinement, type Probe } from '../process/probe';
import { runProcess, shellLaunch, type Launch } from '../process/run-process';
import { refuseIfHindered } from '../process/seatbelt/refusals';
import { findToolchains } from '../process/toolchains';
import { fromRoot } from '../relative-path';
import { explainCacheError, historyFolders, type Site } from '../site';
import type { Frozen } from '../snapshot/frozen';
import type { Snapshot } from '../snapshot/snapshot';
import { installedElsewhere, installedWithin } from './answers';
import { findBorrowed } from './borrowed';
import type { Borrowed } from './dependencies';
import { historyMount, viewHistory } from './history-view';
import { privateValues } from './private-values';
import type { Loan, Slot, SlotCommand, SlotOptions, Slots } from './slot';
import {
  keepOnlyBuildsOf,
  resetSlot,
  slotFolders,
  writePatch,
  type SlotFolders,
} from './slot-reset';
import { standInFor, writeStandIns } from './stand-ins';

const TURNED_OFF: Probe = {
  kind: 'unavailable',
  reason: 'Confinement is turned off in your settings.',
};

export async function openSlots(
  frozen: Frozen,
  snapshot: Snapshot,
  options: SlotOptions,
): Promise<Slots> {
  const { site } = frozen;
  const { replay } = options;
  const env = testEnvironment(site.env, options.environment);
  const [probe, history, { installed, files, granted, withheld, survey }] = await Promise.all([
    probeFor(site, options),
    replay === 'shown' ? undefined : viewHistory(frozen, { ...options, commit: snapshot.commit }),
    findBorrowed(frozen, options),
  ]);

  const bubblewrap = probe.kind === 'works' ? probe.bubblewrap : undefined;
  const layered = installed.filter((item) => canBeLayered(item, bubblewrap));
  const copied = [...installed.filter((item) => !layered.includes(item)), ...files];
  const mount = history && historyMount(history, site.top);
  const names = Array.from({ length: options.parallel }, (_, index) => `${index + 1}`);
  const locks = slotLocksFolder(site.cacheFolder, site.repository?.commonFolder ?? site.top);
  mkdirSync(site.cache.notes, { recursive: true });

  const answers = replay ? await installedWithin(snapshot, installed) : [];
  const isLayered = (path: string): boolean =>
    layered.some((item) => path.startsWith(`${item.path}/`));

  async function launch(command: SlotCommand, folders: SlotFolders): Promise<Launch> {
    const folder = join(site.prefix, command.folder);
    checkFolder(folders.tree, folder);
    const cwd = resolve(bubblewrap ? site.top : folders.tree, folder);
    if (probe.kind !== 'works') return shellLaunch(command.line, cwd);

    const readable = [
      ...survey.outside,
      ...(history?.furtherObjects ?? []),
      ...(command.readable ?? []),
    ];
    const covered = [
      ...answers.filter(isLayered).map((path) => join(site.top, path)),
      ...(replay ? await installedElsewhere(snapshot, { site, readable }) : []),
    ];
    return probe.confine(command.line, cwd, {
      env: site.env,
      toolchains: findToolchains(site.env),
      hidden: [site.cacheFolder, ...historyFolders(site)],
      readable,
      covered,
      writable: [
        { source: folders.tree, target: site.top },
        { source: folders.scratch, target: folders.scratch },
        { source: folders.kept, target: folders.kept },
      ],
      layered: layered.map(({ path, source }) => ({ source, target: join(site.top, path) })),
      stateFolder: folders.state,
      network: options.network,
      borrowed: mount ? [mount] : [],
      limits: options.limits,
    });
  }

  async function prepare(
    number: number,
    { patch, without = [], standIns }: Loan & { readonly patch: Patch },
    signal: AbortSignal,
  ): Promise<Slot> {
    const name = replay === 'shown' ? `shown-${number}` : `${number}`;
    const folders = slotFolders(join(site.cache.slots, name));
    if (replay === 'shown') await keepOnlyBuildsOf(frozen.id, folders);
    const visibleTop = bubblewrap ? site.top : folders.tree;
    const omitted = new Set(without.map((path) => posix.join(site.prefix, path)));
    await resetSlot(
      folders,
      {
        frozen,
        copied: copied.filter(({ path }) => !omitted.has(path)),
        layered,
        visibleTop,
        history: history &&
          mount && { view: history, objects: bubblewrap ? mount.target : mount.source },
      },
      signal,
    );
    for (const path of answers) if (!isLayered(path)) await remove(join(folders.tree, path));
    const root = resolve(folders.tree, site.prefix);
    mkdirSync(root, { recursive: true });
    writePatch(root, patch);
    writeStandIns(standIns?.files ?? [], { origin: site.root, root });

    const variables = standIns?.variables.map(
      (name) => [name, standInFor(site.env[name] ?? '')] as const,
    );
    const slotEnv = {
      ...Object.fromEntries(variables ?? []),
      ...movedInto(visibleTop, env, site.top),
      CI: 'true',
      GRPO_SLOT: `${number}`,
    };
    return {
      root,
      visibleRoot: resolve(visibleTop, site.prefix),
      scratch: folders.scratch,
      kept: folders.kept,
      async run(command) {
        const result = await runProcess(await launch(command, folders), {
          env: { ...slotEnv, ...command.env },
          timeoutMs: command.timeoutMs,
          expiry: command.expiry,
          onLine: command.onLine,
          signal,
        });
        const isSeatbelted = probe.kind === 'works' && !bubblewrap;
        if (isSeatbelted && patch.length === 0 && result.exitCode !== 0) {
          await refuseIfHindered({
            output: result.output,
            reports: folders.scratch,
            own: dirname(folders.tree),
            network: options.network,
          });
        }
        return result;
      },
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
    key: shortHash(JSON.stringify([frozen.id, history?.key, survey.signature, named, replay])),
    privateValues: privateValues(
      granted.map(({ source }) => source),
      options.environment.flatMap((name) => env[name] ?? []),
    ),
    ignoredFiles: files.map(({ path }) => fromRoot(site.prefix, path)),
    withheld: {
      files: withheld.map((path) => fromRoot(site.prefix, path)),
      variables: Object.keys(site.env).filter((name) => !(name in env)),
    },
    withSlot: (patch, signal, use, loan) =>
      withAnyLock(
        names.map((name) => join(locks, name)),
        async (index) => {
          const slot = await prepare(index + 1, { ...loan, patch }, signal).catch(
            explainCacheError,
          );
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
  return probeConfinement(site.env, folder).finally(() => remove(folder));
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
