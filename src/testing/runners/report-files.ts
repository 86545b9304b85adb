import { readdir, readFile, realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { Fault } from '../../base/fault';
import { inFolder } from '../project';
import type { LaunchContext } from '../runner';
import { below } from '../slot-paths';

export interface ReportFile {
  /** Relative to the workspace root. */
  readonly path: string;
  readonly text: string;
}

/** Removes every report that exists already, and returns a reader of those that then appear. */
export async function freshReports(
  { slot, step }: LaunchContext,
  glob: string,
): Promise<() => Promise<ReportFile[]>> {
  const pattern = inFolder(step.folder, glob);
  if (/^([\\/]|\w:)/.test(glob) || pattern.split('/').includes('..')) {
    throw new Fault(
      'usage',
      `The report "${glob}" lies outside the workspace.`,
      'Have the command write its reports inside it, and give a relative glob.',
    );
  }

  const matches = picomatch(pattern, { dot: true });
  const { base } = picomatch.scan(pattern);
  const find = async (): Promise<string[]> =>
    (await filesTowards(slot.root, '.', base || '.')).filter((path) => matches(path)).sort();

  await Promise.all((await find()).map((path) => rm(join(slot.root, path))));
  return async () => {
    const reports: ReportFile[] = [];
    for (const path of await find()) {
      reports.push({ path, text: await readFile(join(slot.root, path), 'utf8') });
    }
    return reports;
  };
}

/** Empty if the command wrote none, or left a link that leads elsewhere. */
export async function scratchReport(scratch: string, name: string): Promise<string> {
  const path = await realpath(join(scratch, name)).catch(() => undefined);
  return path && below(await realpath(scratch), path) ? readFile(path, 'utf8') : '';
}

/** Follows no link, since the command under test could point one at the user's own files. */
async function filesTowards(root: string, folder: string, base: string): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true });
  const found = entries.map(async (entry) => {
    const path = inFolder(folder, entry.name);
    if (entry.isFile()) return [path];

    const isAbove = `${base}/`.startsWith(`${path}/`);
    const isBelow = base === '.' || path.startsWith(`${base}/`);
    const isSearched = isAbove || (isBelow && !/^(node_modules|\.git)$/.test(entry.name));
    return entry.isDirectory() && isSearched ? filesTowards(root, path, base) : [];
  });
  return (await Promise.all(found)).flat();
}
