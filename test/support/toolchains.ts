import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const FIXTURES = fileURLToPath(new URL('../fixtures', import.meta.url));
export const NODE_MODULES = join(FIXTURES, 'node_modules');
export const VIRTUAL_ENVIRONMENT = join(FIXTURES, '.installed', 'venv');
export const MAVEN_REPOSITORY = join(FIXTURES, '.installed', 'maven');
export const OLD_MOCHA = join(FIXTURES, '.installed', 'old-mocha');
export const BUN = join(FIXTURES, '.installed', 'bun');
export const QUICK_TOOLCHAINS = join(FIXTURES, '.installed', 'quick');
export const PREPARED = join(FIXTURES, '.installed', 'prepared');

/** The environment in which the projects of `projects.ts` find their runners. */
export function runnerEnvironment(): NodeJS.ProcessEnv {
  if (!existsSync(PREPARED)) {
    throw new Error('The test runners are missing. Run: npx tsx test/support/prepare-runners.ts');
  }
  const programs = [
    join(NODE_MODULES, '.bin'),
    join(BUN, 'node_modules', '.bin'),
    join(QUICK_TOOLCHAINS, 'bin'),
  ];
  return {
    ...process.env,
    PATH: [...programs, process.env.PATH].join(delimiter),
    VIRTUAL_ENV: VIRTUAL_ENVIRONMENT,
    MAVEN_OPTS: `-Dmaven.repo.local=${MAVEN_REPOSITORY}`,
  };
}
