import { posix } from 'node:path';
import { callFor, changeCall, writeScratch, type Runner } from '../runner';
import { eventReaders, prepareEvents } from './formats/events';

/** Imported when the interpreter starts, so it serves any runner that calls a suite. */
const DRIVER = String.raw`
import contextlib, os, sys, traceback, unittest
from unittest import loader
import grpo_report

call, load_name = unittest.BaseTestSuite.__call__, unittest.TestLoader.loadTestsFromName
get_module, set_up_class = unittest.TestLoader._get_module_from_name, unittest.TestSuite._handleClassSetUp


@contextlib.contextmanager
def watching(file):
    hang = grpo_report.hang_of(file)
    if hang:
        raise TimeoutError(hang)
    grpo_report.doing(file)
    try:
        yield
    finally:
        grpo_report.doing()


def get_watched_module(self, name):
    with watching(file_of_module(name)):
        return get_module(self, name)


def set_up_watched_class(self, test, result):
    grpo_report.doing(file_of(test))
    set_up_class(self, test, result)
    grpo_report.doing()


def load_or_fail(self, name, module=None):
    """A named module that does not import would end the run, or lose its full name."""
    try:
        with watching(file_of_module(name)):
            suite = load_name(self, name, module)
    except (Exception, SystemExit):
        return self.suiteClass([loader._FailedTest(name, ImportError(traceback.format_exc()))])
    for test in flatten(suite):
        if isinstance(test, loader._FailedTest):
            return self.suiteClass([loader._FailedTest(name, test._exception)])
    return suite


def flatten(suite):
    if not isinstance(suite, unittest.TestSuite):
        return [suite]
    return [test for child in suite for test in flatten(child)]


def file_of_module(name):
    parts = name.split(".")
    stems = [os.path.join(top, *parts[:n]) for n in range(len(parts), 0, -1) for top in sys.path]
    paths = [stem + ending for stem in stems for ending in (".py", os.sep + "__init__.py")]
    return os.path.abspath(next(filter(os.path.isfile, paths), name))


def file_of(test):
    if isinstance(test, loader._FailedTest):
        return file_of_module(test._testMethodName)
    if hasattr(test, "_dt_test"):
        return os.path.abspath(test._dt_test.filename or ".")
    return os.path.abspath(getattr(sys.modules.get(type(test).__module__), "__file__", None) or ".")


def name_of(test):
    if hasattr(test, "_dt_test"):
        return "doctest " + test.id()
    prefix = "%s.%s." % (type(test).__module__, type(test).__qualname__)
    name = test.id()
    return type(test).__qualname__ + " > " + name[len(prefix):] if name.startswith(prefix) else name


def recording(base, tests, write):
    def record(test, status, failure=None):
        if isinstance(test, loader._FailedTest):
            return write(type="load", file=file_of(test), failure=str(test._exception))
        # A failed setUpClass or tearDownModule stands for all the tests that it serves.
        if not isinstance(test, unittest.TestCase):
            scope = test.id().partition("(")[2].rstrip(")") + "."
            for served in [each for each in tests if each.id().startswith(scope)]:
                record(served, status, failure)
            return
        if type(test).__module__ != loader.__name__:
            write(type="test", key=id(test), file=file_of(test), name=name_of(test), status=status, failure=failure)

    def record_subtest(subtest, status, failure=None):
        test = subtest.test_case
        name = name_of(test) + " > " + subtest._subDescription()
        write(type="test", file=file_of(test), name=name, status=status, failure=failure, isUncounted=True)

    class Result(base):
        def startTest(self, test):
            super().startTest(test)
            grpo_report.doing(file_of(test), test.id())
            hang = grpo_report.hang_of(file_of(test), test.id())
            if hang:
                test.setUp = lambda: test.fail(hang)

        def stopTest(self, test):
            super().stopTest(test)
            grpo_report.doing()

        def addSuccess(self, test):
            super().addSuccess(test)
            record(test, "passed")

        def addFailure(self, test, error):
            super().addFailure(test, error)
            record(test, "failed", self._exc_info_to_string(error, test))

        def addError(self, test, error):
            super().addError(test, error)
            record(test, "failed", self._exc_info_to_string(error, test))

        def addSubTest(self, test, subtest, error):
            super().addSubTest(test, subtest, error)
            failure = error and self._exc_info_to_string(error, test)
            record_subtest(subtest, "failed" if error else "passed", failure)
            if error:
                record(test, "failed", failure)

        def addSkip(self, test, reason):
            super().addSkip(test, reason)
            if isinstance(test, unittest.case._SubTest):
                record_subtest(test, "skipped")
                test = test.test_case
            record(test, "skipped")

        def addExpectedFailure(self, test, error):
            super().addExpectedFailure(test, error)
            record(test, "skipped")

        def addUnexpectedSuccess(self, test):
            super().addUnexpectedSuccess(test)
            record(test, "failed", "It passed, but is marked as an expected failure.")

    return Result


def call_and_report(suite, result, *args, **options):
    # An inner suite is not ours, nor is one that a test starts.
    if not os.environ.pop("GRPO_PYTHON_IMPORT", None):
        return call(suite, result, *args, **options)
    write = grpo_report.open_report()
    tests = flatten(suite)
    if grpo_report.ONLY:
        tests = [test for test in tests if grpo_report.is_wanted(file_of(test))]
        suite = unittest.TestSuite(tests)
    plain = type(result)
    result.failfast = False
    result.__class__ = recording(plain, tests, write)
    call(suite, result, *args, **options)
    result.__class__ = plain
    write(type="end")
    os.environ["GRPO_PYTHON_IMPORT"] = __name__
    return result


unittest.BaseTestSuite.__call__ = call_and_report
unittest.TestLoader.loadTestsFromName = load_or_fail
unittest.TestLoader._get_module_from_name = get_watched_module
unittest.TestSuite._handleClassSetUp = set_up_watched_class
`;

export const unittest: Runner = {
  name: 'unittest',
  label: 'unittest',
  mention: /-m unittest\b|(\bmanage\.py|\bdjango-admin|-m django) test\b/,
  wordsToStart: ({ program, args, previous }) =>
    /^(manage\.py|django(-admin)?)$/.test(program)
      ? args[0] === 'test' && 2
      : program === 'unittest' && previous === '-m' && 1,
  oneTest({ path, names: [group, method] }, call = { program: 'python -m unittest', args: [] }) {
    if (!path.endsWith('.py') || !method) return undefined;
    // Discovery from a folder puts that folder on the path, so such a test may load in no other way.
    if (call.args.some(({ value }) => value === 'discover')) {
      const pattern = `*${posix.basename(path, '.py')}.${group}.${method}`;
      return changeCall(call, { after: ['-k', pattern] });
    }
    const module = path.replace(/\.py$/, '').replaceAll('/', '.');
    return callFor(call, {
      valued: ['--settings', '--testrunner'],
      after: [`${module}.${group}.${method}`],
    });
  },

  async launch(context) {
    await prepareEvents(context);
    await writeScratch(context.scratch, 'grpo_unittest.py', DRIVER);
    return {
      line: context.step.line,
      // Django's workers report no passing subtests, and cannot send most failures back.
      env: { GRPO_PYTHON_IMPORT: 'grpo_unittest', DJANGO_TEST_PROCESSES: '1' },
      ...eventReaders(context),
    };
  },
};
