/** The real tox and nox, with environments that are put together without a network. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { brokenIn, fixedIn } from '../../src/testing/comparison';
import { sessionCommand } from '../../src/testing/plan/sessions';
import { PROJECTS } from '../support/projects';
import { writeFiles } from '../support/repository';
import { VIRTUAL_ENVIRONMENT } from '../support/toolchains';
import { repositoryOf, resultOf, statuses, suiteAt } from './harness';
import { planned } from './planned';

const { files, test, target, passing, buggy, fixed } = PROJECTS.pytest;
const SOURCE = 'lib/calc/__init__.py';
const PROGRAMS = join(VIRTUAL_ENVIRONMENT, 'bin');
const LINT = 'ruff check --select F401 lib';

const TOOLS = {
  tox: {
    settings: {
      'tox.ini': `[tox]\nenvlist = unit\n[testenv]\nsetenv = PYTHONPATH = tools\nallowlist_externals = ruff
commands =\n  ${LINT}\n  - python -c "raise SystemExit(3)"\n  pytest -x\n`,
    },
    create: ['--notest', '--skip-pkg-install'],
    found: 'tox -e unit',
  },
  nox: {
    settings: {
      'noxfile.py': `import nox\n\n@nox.session\ndef unit(session):
    session.install(".")
    session.run(*"${LINT}".split(), external=True)
    session.run("pytest", "-x", env={"PYTHONPATH": "tools"})\n`,
    },
    create: ['--install-only', '--noxfile', 'empty.py'],
    found: 'nox -s unit',
  },
};

/** As the tool would leave it: with pytest, and with a copy of the project that has the bug. */
function install(session: string) {
  const site = join('lib', readdirSync(join(session, 'lib'))[0], 'site-packages');
  writeFiles(session, {
    [`${site}/runners.pth`]: join(VIRTUAL_ENVIRONMENT, site),
    [`${site}/calc/__init__.py`]: files['calc.py'],
    [`${site}/calc-1.dist-info/METADATA`]: 'Name: calc\nVersion: 1\n',
    [`${site}/calc-1.dist-info/RECORD`]: 'calc/__init__.py,,\n',
    [`${site}/calc-1.dist-info/direct_url.json`]: '{"url": "file:///calc-1.tar.gz"}',
    'bin/pytest': '#!/bin/sh\nexec python -m pytest "$@"\n',
  });
  chmodSync(join(session, 'bin/pytest'), 0o755);
}

for (const [tool, { settings, create, found }] of Object.entries(TOOLS)) {
  describe(tool, () => {
    const all = {
      ...settings,
      '.gitignore': '.tox/\n.nox/\n__pycache__/\n',
      'pyproject.toml': '[project]\nname = "calc"\nversion = "1"\n',
      'empty.py': 'import nox\n\n@nox.session\ndef unit(session):\n    pass\n',
      'lib/calc/unused.py': 'import os\n',
      [SOURCE]: files['calc.py'],
      [test]: files[test],
    };
    let root: string;

    before(() => {
      ({ root } = repositoryOf(all));
      const env = { ...process.env, VIRTUALENV_NO_SEED: '1' };
      execFileSync(join(PROGRAMS, tool), create, { cwd: root, env, stdio: 'pipe' });
      install(join(root, `.${tool}`, 'unit'));
    });

    it('is the test command where only its environment has pytest', async () => {
      const { project } = await planned(all);
      const installed = { ...project, origin: root, originTop: root, env: { PATH: PROGRAMS } };
      assert.equal(await sessionCommand(installed, '.'), found);
      assert.equal(await sessionCommand({ ...installed, env: {} }, '.'), undefined);
    });

    it('reports each test past a failing linter, and runs the patch and not its own copy', async () => {
      const project = await suiteAt(root, { config: { command: tool } });
      const baseline = await project.baseline();
      assert.deepEqual(
        statuses(baseline),
        { [target]: 'failed', [passing!]: 'passed', [LINT]: 'failed' },
        baseline.output,
      );

      const run = await project.run({ [SOURCE]: all[SOURCE].replace(buggy, fixed) });
      assert.deepEqual(fixedIn(run, [resultOf(baseline, target)], []), [target]);
      assert.deepEqual(brokenIn(run, baseline.results), []);
    });
  });
}
