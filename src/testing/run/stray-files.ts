import { readdir, readFile, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { LaunchContext } from '../runner';
import { below } from '../slot-paths';

type Place = Pick<LaunchContext, 'project' | 'slot' | 'scratch'>;

/** Has Node list every script that it loads. Under confinement the user's tree is out of reach. */
export function tracingEnvironment({ project, slot, scratch }: Place): Record<string, string> {
  return slot.visibleRoot === project.origin ? {} : { NODE_V8_COVERAGE: scratch };
}

/** The files that Node or Python loaded from the user's tree, relative to it. */
export async function strayFiles({ project, slot, scratch }: Place): Promise<string[]> {
  if (slot.visibleRoot === project.origin) return [];

  const loaded = new Set<string>();
  for (const name of await readdir(scratch)) {
    const paths = await tracedPaths(scratch, name);
    paths.forEach((path) => loaded.add(path));
  }
  const origin = await realpath(project.origin);
  const ours = await Promise.all([slot.root, slot.scratch].map((path) => realpath(path)));
  return [...loaded]
    .filter((path) => !ours.some((folder) => below(folder, path)))
    .flatMap((path) => below(origin, path) ?? [])
    .filter((path) => !/(^|\/)(node_modules|site-packages)\//.test(path));
}

async function tracedPaths(folder: string, name: string): Promise<string[]> {
  if (name.endsWith('.strays')) return (await readFile(join(folder, name), 'utf8')).split('\n');
  if (!/^coverage-.*\.json$/.test(name)) return [];

  const urls = (await readFile(join(folder, name), 'utf8')).matchAll(/"url":"(file:\/\/\/[^"]+)"/g);
  return [...urls].map(([, url = '']) => fileURLToPath(url));
}
