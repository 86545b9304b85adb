/** Which folder a call is about, and where its paths lie in it. */
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Fault } from '../../base/fault';
import { findRoot } from '../../workspace/find-root';

const ROOTS_WAIT_MS = 5000;

/**
 * From the client's roots, or else the current folder. Among several roots it takes the one that
 * holds the current folder, then one with a `.grpo/`, then the first.
 */
export async function findWorkspace(
  server: McpServer['server'],
  signal: AbortSignal,
): Promise<string> {
  const here = process.cwd();
  const roots = await clientRoots(server, signal);
  const chosen =
    roots.find((root) => within(root, here) !== undefined) ??
    roots.find((root) => existsSync(join(root, '.grpo'))) ??
    roots[0];
  const root = await findRoot(chosen ?? here);

  // Some clients name no root and start their servers in an arbitrary folder.
  if (chosen !== undefined || isProject(root)) return root;
  throw new Fault(
    'workspace',
    `The client names no project folder, and the server was started in ${here}, which is in no git repository and has no .grpo/.`,
    'The user can add "--root <folder>" to the command of this MCP server.',
  );
}

async function clientRoots(server: McpServer['server'], signal: AbortSignal): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  const { roots } = await server
    .listRoots(undefined, { timeout: ROOTS_WAIT_MS })
    .catch(() => ({ roots: [] }));
  signal.throwIfAborted();
  return roots.flatMap(({ uri }) => folderAt(uri) ?? []);
}

/** `undefined` for a file, or for a folder of another machine. */
function folderAt(uri: string): string | undefined {
  try {
    const path = fileURLToPath(uri);
    return statSync(path).isDirectory() ? path : undefined;
  } catch {
    return undefined;
  }
}

function isProject(folder: string): boolean {
  const isInRepository = (at: string): boolean =>
    existsSync(join(at, '.git')) || (dirname(at) !== at && isInRepository(dirname(at)));
  return existsSync(join(folder, '.grpo')) || isInRepository(folder);
}

export function pathFromRoot(root: string, path: string): string {
  const inside = within(root, resolve(root, path));
  if (inside !== undefined) return inside;
  throw new Fault(
    'usage',
    `${path} lies outside the workspace, ${root}.`,
    "Give an absolute path inside it, or one from the workspace's root.",
  );
}

/** The way from a folder to a path inside it. Either may have been named through a link. */
function within(folder: string, path: string): string | undefined {
  const way = [relative(folder, path), relative(real(folder), real(path))].find(
    (one) => one.split(sep)[0] !== '..' && !isAbsolute(one),
  );
  return way === '' ? '.' : way?.split(sep).join('/');
}

/** Without links, as far as the path exists. */
function real(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(real(dirname(path)), basename(path));
}
