import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { VIRTUAL_ENVIRONMENT } from '../support/toolchains';
import { repositoryOf, statuses, suiteAt } from './harness';

const SOURCE = `#include <Python.h>
static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_fast"};
PyMODINIT_FUNC PyInit__fast(void) {
  PyObject *module = PyModule_Create(&definition);
  PyModule_AddIntConstant(module, "ANSWER", 41);
  return module;
}
`;

const FILES = {
  '.gitignore': '*.so\n.venv\n',
  'setup.py': `from setuptools import Extension, setup
setup(name="calc", packages=["calc"], ext_modules=[Extension("calc._fast", ["calc/_fast.c"])])
`,
  'calc/__init__.py': '',
  'calc/_fast.c': SOURCE,
  'test_calc.py': `import unittest
from calc._fast import ANSWER
class Calc(unittest.TestCase):
    def test_answer(self):
        self.assertEqual(ANSWER, 42)
`,
};

describe("a patch to a Python package's C extension", () => {
  for (const hasSetuptools of [true, false]) {
    it(`is compiled and judged, ${hasSetuptools ? 'with' : 'without'} setuptools`, async () => {
      const { root } = repositoryOf(FILES);
      const python = (...args: string[]) =>
        execFileSync(join(VIRTUAL_ENVIRONMENT, 'bin', 'python'), args, { cwd: root });
      python('setup.py', '-q', 'build_ext', '--inplace', '-b', '.venv/lib', '-t', '.venv/temp');
      if (!hasSetuptools) python('-m', 'venv', '--without-pip', '.venv');

      const project = await suiteAt(root, { config: { command: 'python -m unittest' } });
      const id = 'test_calc.py > Calc > test_answer';
      assert.deepEqual(statuses(await project.baseline()), { [id]: 'failed' });
      const fixed = await project.run({ 'calc/_fast.c': SOURCE.replace('41', '42') });
      assert.deepEqual(statuses(fixed)[id], 'passed', fixed.output);
      assert.match(fixed.output, hasSetuptools ? /^\$ python setup\.py/ : /^\$ cc /);
    });
  }
});
