import { join } from 'node:path';
import { configSchema } from '../../src/library/config';
import { planTests } from '../../src/testing/plan/plan';
import { openProject } from '../../src/testing/project';
import { memorySnapshot } from '../support/memory-snapshot';
import { temporaryFolder, writeFiles } from '../support/repository';

/** The project and plan of files in memory, on a machine with nothing installed. */
export async function planned(files: Record<string, string>, tests: object = {}) {
  const origin = '/no/such/folder';
  const place = { origin, originTop: origin, env: {}, environment: [] };
  const project = openProject(memorySnapshot(files), place);
  const { steps } = await planTests(project, configSchema.parse({ tests }).tests);
  return { project, plan: steps };
}

/** `onDisk` is what the user has beside the tracked files. Their project is also their home. */
export async function commandsOf(files: Record<string, string>, onDisk: string[]) {
  const origin = temporaryFolder();
  writeFiles(origin, Object.fromEntries(onDisk.map((path) => [path, ''])));
  const env = { HOME: origin, PATH: join(origin, 'bin') };
  const place = { origin, originTop: origin, env, environment: [] };
  const project = openProject(memorySnapshot(files), place);
  const { steps } = await planTests(project, configSchema.parse({}).tests);
  return [...new Set(steps.map(({ command }) => command))];
}
