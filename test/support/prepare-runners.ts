/** Installs the test runners that the tests drive: npx tsx test/support/prepare-runners.ts */
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shortHash } from '../../src/base/hash';
import { PROJECTS } from './projects';
import { prepareQuickToolchains } from './quick-toolchains';
import { temporaryFolder, writeFiles } from './repository';
import * as installed from './toolchains';

const PYTHON_PACKAGES = [
  'pytest>=9,<10',
  'pytest-xdist>=3,<4',
  'syrupy>=4',
  'setuptools>=77',
  'wheel',
  ...['tox>=4,<5', 'nox'],
  ...['ruff', 'black', 'flake8', 'mypy', 'pyright'],
];

/** It is installed apart, since its program has the name of the current one's. */
const OLD_MOCHA_PACKAGE = 'mocha@5.2.0';

/** Its install script puts the program in place. */
const BUN_PACKAGE = 'bun@1';

const TOOLCHAINS = [
  ['python3', '--version', 'Python 3.9 or later, with venv'],
  ['go', 'version', 'Go 1.21 or later'],
  ['cargo', '--version', 'Rust, with cargo'],
  ['mvn', '--version', 'Maven, and a JDK of version 11 or later'],
  ['make', '--version', 'make'],
];

function run(cwd: string, program: string, ...args: string[]) {
  const { status } = spawnSync(program, args, { cwd, stdio: 'inherit' });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed.`);
}

function install() {
  for (const [program, flag, name] of TOOLCHAINS) {
    if (spawnSync(program, [flag]).status !== 0) throw new Error(`Install ${name}.`);
  }
  const { FIXTURES, VIRTUAL_ENVIRONMENT, MAVEN_REPOSITORY, OLD_MOCHA, BUN } = installed;
  const quietly = ['--ignore-scripts', '--no-audit', '--no-fund'];
  run(FIXTURES, 'npm', 'ci', ...quietly);
  run(FIXTURES, 'npm', 'install', '--prefix', OLD_MOCHA, ...quietly, OLD_MOCHA_PACKAGE);
  run(FIXTURES, 'npm', 'install', '--prefix', BUN, '--no-audit', '--no-fund', BUN_PACKAGE);
  run(FIXTURES, 'python3', '-m', 'venv', VIRTUAL_ENVIRONMENT);
  run(FIXTURES, join(VIRTUAL_ENVIRONMENT, 'bin', 'pip'), 'install', '-q', ...PYTHON_PACKAGES);

  // Surefire fetches its JUnit provider only once there is a test to run.
  const { files, source, buggy, fixed } = PROJECTS.maven;
  const project = temporaryFolder('maven');
  writeFiles(project, { ...files, [source]: files[source].replace(buggy, fixed) });
  run(project, 'mvn', '-q', '-B', `-Dmaven.repo.local=${MAVEN_REPOSITORY}`, 'test');
}

const lock = readFileSync(join(installed.FIXTURES, 'package-lock.json'), 'utf8');
const wanted = shortHash(
  [lock, OLD_MOCHA_PACKAGE, BUN_PACKAGE, PYTHON_PACKAGES, PROJECTS.maven.files['pom.xml']].join(),
);
const isPrepared =
  [installed.PREPARED, installed.NODE_MODULES].every((path) => existsSync(path)) &&
  readFileSync(installed.PREPARED, 'utf8') === wanted;

if (!isPrepared) {
  rmSync(installed.PREPARED, { force: true });
  install();
  writeFileSync(installed.PREPARED, wanted);
}
prepareQuickToolchains();
