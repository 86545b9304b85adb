import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { Fault, messageOf } from '../../base/fault';
import { shortHash } from '../../base/hash';
import { optionalText } from '../../base/optional-text';
import { parseIfJson } from '../../base/json';
import type { Remedy } from '../../base/remedy';
import { writeDurably } from '../../base/store/durable';
import { isWithin, realPath } from '../../workspace/process/paths';
import { NO_GRANTS, type Access, type Grants } from './access';

/** One repository's remembered answers, kept where the repository cannot write. */
export interface GrantStore {
  read(): Promise<Grants>;
  update(change: Partial<Grants>): Promise<void>;
  forget(): Promise<void>;
}

/** The person whose access it is, as a host reaches them. Never a model. */
export interface Grantor {
  /** `null` if nobody is there, or they left it open. */
  ask(question: AccessQuestion): Promise<boolean | null>;
  tell(text: string, remedies?: readonly Remedy[]): void;
  /** A sentence on how to grant this in that host. */
  howToGrant(access: Access): string;
}

export interface AccessQuestion {
  readonly kind: 'request' | 'unconfined' | 'shell';
  /** What is at stake, in plain text of several lines. */
  readonly detail: string;
  /** One sentence, to be answered with yes or no. */
  readonly question: string;
}

const VERSION = 1;

const names = z.array(z.string());
const GrantsFile = z.object({
  version: z.literal(VERSION),
  unconfined: z.boolean(),
  unconfinedShell: z.boolean().optional(),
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
    const text = await optionalText(file());
    const { unconfined, unconfinedShell, request }: Grants =
      GrantsFile.safeParse(parseIfJson(text)).data ?? NO_GRANTS;
    return { unconfined, request, ...(unconfinedShell !== undefined && { unconfinedShell }) };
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
