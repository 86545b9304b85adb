import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECTS } from '../support/projects';
import { writeFiles } from '../support/repository';
import { VIRTUAL_ENVIRONMENT } from '../support/toolchains';
import { repositoryOf, resultOf, signal, statuses, suiteAt, suiteOf } from './harness';

describe('an editable Python install', () => {
  const { files, source, buggy, fixed, target, test } = PROJECTS.pytest;
  const styles = [
    ['a path file', 'src/calc', 'package-dir = { "" = "src" }', []],
    ['a finder', 'calc', 'packages = ["calc"]', []],
    ['a finder that renames', 'lib', 'packages = ["calc"]\npackage-dir = { calc = "lib" }', []],
    [
      'a tree of links',
      'lib',
      'packages = ["calc"]\npackage-dir = { calc = "lib" }',
      ['--config-settings', 'editable_mode=strict'],
    ],
  ] as const;

  /** The project's own environment borrows pip, setuptools and pytest from the prepared one. */
  function install(root: string, options: readonly string[]) {
    const run = (program: string, ...args: string[]) =>
      execFileSync(program, args, { cwd: root, stdio: 'pipe' });
    const site = join('lib', readdirSync(join(VIRTUAL_ENVIRONMENT, 'lib'))[0], 'site-packages');

    run(join(VIRTUAL_ENVIRONMENT, 'bin/python'), '-m', 'venv', '--without-pip', '.venv');
    writeFiles(join(root, '.venv', site), { 'prepared.pth': join(VIRTUAL_ENVIRONMENT, site) });
    const offline = ['--no-index', '--no-build-isolation', '--no-deps'];
    run(join(root, '.venv/bin/python'), '-m', 'pip', 'install', ...offline, '-e', '.', ...options);
  }

  for (const [style, folder, settings, options] of styles) {
    it(`tests the candidate's code through ${style}`, async () => {
      const { root } = repositoryOf({
        '.gitignore': '.venv/\nbuild/\n*.egg-info/\n',
        'pyproject.toml': `[project]\nname = "calc"\nversion = "1"\n[tool.setuptools]\n${settings}\n`,
        [`${folder}/__init__.py`]: files[source],
        [test]: files[test],
      });
      install(root, options);

      for (const confine of [true, false]) {
        // This way of starting pytest keeps the working folder off the path.
        const config = { command: 'cd tests && python -m pytest --import-mode=importlib' };
        const project = await suiteAt(root, { confine, config });
        const run = await project.run({
          [`${folder}/__init__.py`]: 'from .added import *\n',
          [`${folder}/added.py`]: files[source].replace(buggy, fixed),
        });
        assert.equal(resultOf(run, target).status, 'passed');
        assert.deepEqual(run.strayFiles, []);
      }
      assert.equal(existsSync(join(root, folder, '__pycache__')), false);
    });
  }
});

describe('one slot, used again', () => {
  for (const name of ['unittest', 'cargo'] as const) {
    it(`does not run the previous patch of the same size under ${name}`, async () => {
      const { files, config, source, buggy, fixed, target } = PROJECTS[name];
      const project = await suiteOf(files, { config, confine: false });
      const seen = [];
      for (const text of [fixed, 'a * b', fixed]) {
        seen.push(statuses(await project.run({ [source]: files[source].replace(buggy, text) })));
      }
      seen.push(statuses(await project.run({})));
      assert.deepEqual(
        seen.map((run) => run[target]),
        ['passed', 'failed', 'passed', 'failed'],
      );
    });
  }
});

describe('the self-check', () => {
  const absoluteImports = {
    node: (root: string, text: string) => text.replace('../src', `${root}/src`),
    pytest: (root: string, text: string) => `import sys\nsys.path.insert(0, "${root}")\n${text}`,
  };

  for (const [name, rewrite] of Object.entries(absoluteImports)) {
    it(`finds out that ${name} tests load the user's own tree`, async () => {
      const { files, test, source, target } = PROJECTS[name as 'node' | 'pytest'];
      const repository = repositoryOf(files);
      repository.write({ [test]: rewrite(repository.root, files[test]) });
      const project = await suiteAt(repository.root, { confine: false });
      const baseline = await project.baseline();

      assert.deepEqual(baseline.strayFiles, [source]);
      const only = [resultOf(baseline, target)];
      assert.equal(await project.suite.notices([source], { only, signal }), false);
    });
  }

  it('does not take a linter for the tests, and remembers its answer', async () => {
    const { files } = PROJECTS.node;
    const config = { check: 'node --check src/unused.js' };
    const { suite } = await suiteOf({ ...files, 'src/unused.js': '' }, { config });

    assert.equal(await suite.notices(['src/unused.js'], { signal }), false);
    // Only a remembered answer can come without a run.
    assert.equal(await suite.notices(['src/unused.js'], { signal: AbortSignal.abort() }), false);
  });
});
