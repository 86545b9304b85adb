import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Patch } from '../../src/base/patch';
import { DEFAULT_CONFIG } from '../../src/library/config';
import { findProgram } from '../../src/workspace/process/paths';
import type { SlotCommand, SlotOptions, Slots } from '../../src/workspace/slots/slot';
import type { SnapshotOptions } from '../../src/workspace/snapshot/snapshot';
import { openWorkspace } from '../../src/workspace/workspace';
import { temporaryFolder } from '../support/repository';

export const NEVER = new AbortController().signal;
const WORKSPACE_MODULE = new URL('../../src/workspace/workspace.ts', import.meta.url).href;

export const SLOT_OPTIONS: SlotOptions = {
  parallel: 1,
  network: false,
  confine: false,
  ignoredFiles: [],
  environment: [],
  limits: DEFAULT_CONFIG.tests.limits,
};

interface Surroundings {
  env?: NodeJS.ProcessEnv;
  cacheFolder?: string;
}

/** A workspace with a cache of its own, and a decoy for a home folder. */
export function open(
  root: string,
  { env = {}, cacheFolder = temporaryFolder('cache') }: Surroundings = {},
) {
  const options = {
    root,
    cacheFolder,
    env: { PATH: process.env.PATH, HOME: temporaryFolder('home'), ...env },
  };
  const workspace = openWorkspace(options);
  return {
    ...workspace,
    options,
    async slots(slotOptions: Partial<SlotOptions> = {}, snapshotOptions: SnapshotOptions = {}) {
      const snapshot = await workspace.snapshot(snapshotOptions);
      return workspace.openSlots(snapshot, { ...SLOT_OPTIONS, ...slotOptions });
    },
  };
}

/** The three ways in which a slot gets its dependencies and runs a command. */
export const MODES = ['unconfined', 'confined', 'confined without overlays'] as const;

export async function slotsIn(
  mode: (typeof MODES)[number],
  root: string,
  { env = {}, cacheFolder, ...options }: Partial<SlotOptions> & Surroundings = {},
) {
  let PATH = env.PATH ?? process.env.PATH;
  if (mode === 'confined without overlays') PATH = `${olderBubblewrap()}:${PATH}`;
  const confine = mode !== 'unconfined';
  const slots = await open(root, { env: { ...env, PATH }, cacheFolder }).slots({
    ...options,
    confine,
  });
  assert.equal(slots.confinement.kind === 'confined', confine, JSON.stringify(slots.confinement));
  return slots;
}

/** The real bubblewrap, behind a script that lacks the overlay options as versions before 0.11 do. */
function olderBubblewrap() {
  const folder = temporaryFolder('bin');
  const script = `#!/bin/sh
    case "$*" in *--overlay-src*) echo 'bwrap: Unknown option --overlay-src' >&2; exit 1 ;; esac
    exec ${findProgram('bwrap', process.env)} "$@"`;
  writeFileSync(join(folder, 'bwrap'), script, { mode: 0o755 });
  return folder;
}

/** A folder for PATH that has only these programs. */
export function pathWith(...programs: string[]) {
  const folder = temporaryFolder('bin');
  for (const name of programs) symlinkSync(findProgram(name, process.env)!, join(folder, name));
  return folder;
}

export function change(path: string, before: string | null, after: string | null) {
  const bytes = (text: string | null) => (text === null ? null : Buffer.from(text));
  return { path, before: bytes(before), after: bytes(after) };
}

export function run(
  slots: Slots,
  line: string,
  { patch = [], signal = NEVER, ...command } = {} as Partial<SlotCommand> & {
    patch?: Patch;
    signal?: AbortSignal;
  },
) {
  return slots.withSlot(patch, signal, (slot) =>
    slot.run({ line, folder: '.', timeoutMs: 60_000, ...command }),
  );
}

/** What a command that must succeed printed. */
export async function printed(...args: Parameters<typeof run>) {
  const { exitCode, output } = await run(...args);
  assert.equal(exitCode, 0, output);
  return output.trim();
}

/** A `sleep` that can be told from every other process on the machine. */
export function sleeper() {
  const seconds = `100.${randomInt(1e9)}`;
  const isOurs = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8') === `sleep\0${seconds}\0`;
    } catch {
      return false;
    }
  };
  return { line: `sleep ${seconds}`, running: () => readdirSync('/proc').filter(isOurs).length };
}

export async function until(condition: () => boolean) {
  const deadline = Date.now() + 30_000;
  while (!condition()) {
    assert.ok(Date.now() < deadline, `Still false: ${condition}`);
    await sleep(20);
  }
}

/** Runs a script in a process of its own, where `workspace` is open with these options. */
export function inOtherProcess(options: object, script: string) {
  const source = `
    const { openWorkspace } = await import(${JSON.stringify(WORKSPACE_MODULE)});
    const workspace = openWorkspace(${JSON.stringify(options)});
    ${script}`;
  return spawn(process.execPath, ['--import=tsx', '--input-type=module', '--eval', source], {
    stdio: ['ignore', 'inherit', 'inherit'],
  });
}
