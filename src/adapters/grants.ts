/** Remembered answers: a file for each repository, among the user's own settings. */
import { readFile, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { NO_GRANTS, type Grants } from '../core/access';
import { Fault, messageOf } from '../core/fault';
import { shortHash } from '../core/hash';
import type { GrantStore } from '../engine/access/port';
import { parseIfJson } from './json';
import { isWithin, realPath } from './process/paths';
import { writeDurably } from './store/durable';

const VERSION = 1;

const names = z.array(z.string());
const GrantsFile = z.object({
  version: z.literal(VERSION),
  unconfined: z.boolean(),
  request: z
    .object({
      access: z.object({ network: z.boolean(), environment: names, ignoredFiles: names }),
      granted: z.boolean(),
    })
    .nullable(),
});

/** Opening does no I/O. */
export function openGrantStore(root: string, env: NodeJS.ProcessEnv): GrantStore {
  const folder = join(configFolder(env), 'grants');
  const workspace = (): string => realPath(root) ?? root;
  const file = (): string => join(folder, `${shortHash(workspace(), 32)}.json`);

  /** A file there could have come with the repository. */
  function liesInWorkspace(): boolean {
    return isWithin(folder, root) || isWithin(realPath(folder) ?? folder, workspace());
  }

  /** A file that cannot be read grants nothing, and the user is asked again. */
  async function read(): Promise<Grants> {
    if (liesInWorkspace()) return NO_GRANTS;
    const text = await readFile(file(), 'utf8').catch(() => '');
    const { unconfined, request } = GrantsFile.safeParse(parseIfJson(text)).data ?? NO_GRANTS;
    return { unconfined, request };
  }

  async function update(change: Partial<Grants>): Promise<void> {
    if (liesInWorkspace()) {
      throw new Fault(
        'store',
        `${folder} lies in the workspace.`,
        'Set GRPO_CONFIG_DIR elsewhere.',
      );
    }
    const saved = { version: VERSION, workspace: workspace(), ...(await read()), ...change };
    await writeDurably(file(), `${JSON.stringify(saved, null, 2)}\n`, { mode: 0o600 });
  }

  async function forget(): Promise<void> {
    await rm(file(), { force: true }).catch((error: unknown) => {
      const reason = `Your answers could not be removed (${messageOf(error)}).`;
      throw new Fault('store', reason, `Delete ${file()}.`);
    });
  }

  return { read, update, forget };
}

/** Not the cache folder, which CI systems restore from other runs. */
function configFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.GRPO_CONFIG_DIR || join(platformConfig(env), 'grpo-lessons'));
}

function platformConfig(env: NodeJS.ProcessEnv): string {
  if (process.platform === 'win32') return env.APPDATA || join(homedir(), 'AppData', 'Roaming');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || join(homedir(), '.config');
}
