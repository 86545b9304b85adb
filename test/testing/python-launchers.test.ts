import assert from 'node:assert/strict';
import { oneTestCommand } from '../../src/testing/one-test';
import { countPassing } from '../../src/testing/test-run';
import { statuses, suiteOf } from './harness';
import { planned } from './planned';

const DJANGO = { 'shop/tests.py': 'from django.test import TestCase' };
const MANAGE = 'execute_from_command_line(sys.argv)';
const RUN_TESTS = 'execute_from_command_line([sys.argv[0], "test", *sys.argv[1:]])';

describe('Python tests that a script or Django must start', () => {
  const found: [string, Record<string, string>][] = [
    ['python3 manage.py test', { 'manage.py': MANAGE }],
    ['cd site && python3 manage.py test', { 'site/manage.py': MANAGE }],
    ['make test', { Makefile: 'test:\n\tSETTINGS=a \\\n\tpython -m django test tests\n' }],
    ['python3 runtests.py', { 'runtests.py': RUN_TESTS, 'manage.py': MANAGE }],
    ['python3 tests/run_tests.py', { 'tests/run_tests.py': 'get_runner(settings)()' }],
    [
      'python3 -m django test --settings=tests.settings',
      { 'tests/settings.py': '', 'example/manage.py': MANAGE },
    ],
  ];
  for (const [command, files] of found) {
    it(`are run by ${command}`, async () => {
      const { plan } = await planned({ ...DJANGO, ...files });
      assert.deepEqual(
        plan.map((step) => [step.command, step.runner]),
        [[command, 'unittest']],
      );
    });
  }

  it('are left to pytest where it is set up', async () => {
    const { plan } = await planned({ ...DJANGO, 'manage.py': MANAGE, 'pytest.ini': '[pytest]' });
    assert.equal(plan[0].command, 'python3 -m pytest');
  });

  const given = {
    'make test': 'unittest',
    'tox -e py': 'unittest',
    'coverage run ./runtests.py': 'unittest',
    'python tasks.py test': 'pytest',
    'python tasks.py build': 'exit-code',
    'python manage.py check': 'exit-code',
    'make lint': 'exit-code',
  };
  for (const [command, runner] of Object.entries(given)) {
    it(`are read as ${runner} behind ${command}`, async () => {
      const files = {
        'manage.py': MANAGE,
        'runtests.py': RUN_TESTS,
        'tasks.py': 'pytest.main()',
        Makefile: 'test:\n\t./runtests.py\nlint:\n\tflake8 runtests.py\n',
        'tox.ini': '[testenv]\ncommands = coverage run runtests.py {posargs}',
      };
      assert.equal((await planned(files, { command })).plan[0].runner, runner);
    });
  }

  it('are run one at a time by the same script', async () => {
    const { plan } = await planned({ ...DJANGO, 'runtests.py': RUN_TESTS });
    const test = { id: '', name: 'Cart > test_tax', unit: 'shop/tests.py' };
    assert.equal(
      oneTestCommand(plan, { ...test, kind: 'test', status: 'failed' }),
      'python3 runtests.py shop.tests.Cart.test_tax',
    );
  });

  it('give a result each under a runner of their own, and subtests are not counted', async () => {
    const project = await suiteOf({
      'runtests.py': `import os, unittest
class Runner(unittest.TextTestRunner):
    def run(self, suite):
        result = unittest.TestResult()
        suite(result)
        return result
os.environ["SETTINGS"] = "ready"
unittest.main(module="test_cart", testRunner=Runner)
`,
      'test_cart.py': `import os, unittest
class Cart(unittest.TestCase):
    def test_ready(self):
        with self.subTest(n=1):
            self.assertIn("SETTINGS", os.environ)
    def test_red(self):
        self.fail()
`,
    });
    const run = await project.baseline();
    assert.deepEqual(statuses(run), {
      'test_cart.py > Cart > test_ready > (n=1)': 'passed',
      'test_cart.py > Cart > test_ready': 'passed',
      'test_cart.py > Cart > test_red': 'failed',
    });
    assert.equal(countPassing(run), 1);
  });
});
