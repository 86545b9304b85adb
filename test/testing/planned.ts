import { configSchema } from '../../src/library/config';
import { planSteps } from '../../src/testing/plan/plan';
import { openProject } from '../../src/testing/project';
import { memorySnapshot } from '../support/memory-snapshot';

/** The project and plan of files in memory, on a machine with nothing installed. */
export async function planned(files: Record<string, string>, tests: object = {}) {
  const origin = '/no/such/folder';
  const place = { origin, originTop: origin, env: {}, environment: [] };
  const project = openProject(memorySnapshot(files), place);
  return { project, plan: await planSteps(project, configSchema.parse({ tests }).tests) };
}
