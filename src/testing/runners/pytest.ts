import { callFor, changeCall, writeScratch, type Runner } from '../runner';
import { eventReaders, prepareEvents } from './formats/events';

const PLUGIN = String.raw`
import os, pathlib, traceback
import pytest
from _pytest.reports import CollectReport
import grpo_report

# The workers of xdist report through their parent, and a pytest that a test starts is not ours.
is_outermost = "GRPO_RUNNER_STARTED" not in os.environ
os.environ["GRPO_RUNNER_STARTED"] = "1"
write = grpo_report.open_report() if is_outermost else None


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests():
    """A conftest.py that cannot be imported ends the run before any test file is tried."""
    outcome = yield
    error = outcome.excinfo and outcome.excinfo[1]
    if is_outermost and type(error).__name__ == "ConftestImportFailure":
        cause = error.__cause__ or error
        failure = "".join(traceback.format_exception(type(cause), cause, cause.__traceback__))
        for path in test_files(pathlib.Path(str(error.path)).parent):
            write(type="load", file=path, failure=failure)
        write(type="end")


def test_files(top):
    for folder, folders, names in os.walk(top):
        is_environment = lambda name: os.path.exists(os.path.join(folder, name, "pyvenv.cfg"))
        folders[:] = [n for n in folders if n[0] != "." and n != "node_modules" and not is_environment(n)]
        for name in names:
            if name.endswith("_test.py") or (name.startswith("test_") and name.endswith(".py")):
                yield os.path.join(folder, name)


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    global is_outermost
    if is_outermost or hasattr(config, "workerinput"):
        config.option.maxfail = 0
        config.option.continue_on_collection_errors = True
        config.pluginmanager.register(Narrower())
        config.pluginmanager.register(Watcher())
        support_subtests()
    if is_outermost:
        is_outermost = False
        config.pluginmanager.register(Reporter(str(config.rootdir)))


def support_subtests():
    """Before version 9, pytest ends a unittest method at its first failed subtest, and names none."""
    from _pytest.unittest import TestCaseFunction

    def add_subtest(item, test, subtest, error):
        failure = error and "".join(traceback.format_exception(*error))
        item.user_properties.append(("grpo_subtest", [subtest._subDescription(), failure]))
        if error and not item._excinfo:
            item.addFailure(test, error)

    if not hasattr(TestCaseFunction, "addSubTest"):
        TestCaseFunction.addSubTest = add_subtest
        TestCaseFunction.failfast = False


class Narrower:
    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector):
        """Importing the other test files is most of the time of a narrow run."""
        is_file = isinstance(collector, pytest.Module) and collector.fspath.basename != "__init__.py"
        if is_file and not grpo_report.is_wanted(str(collector.fspath)):
            return CollectReport(collector.nodeid, "passed", None, [])

    def pytest_collection_modifyitems(self, items):
        # Workers have started by now, and a pytest that a test starts may not find this module.
        others = [name for name in os.environ.get("PYTEST_PLUGINS", "").split(",") if name != __name__]
        os.environ["PYTEST_PLUGINS"] = ",".join(others)
        items[:] = [item for item in items if grpo_report.is_wanted(str(item.fspath))]


class Watcher:
    """Tells what is running, and fails at once what is known to hang."""

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector):
        if isinstance(collector, pytest.Module):
            grpo_report.doing(str(collector.fspath))
            hang = grpo_report.hang_of(str(collector.fspath))
            if hang:
                return CollectReport(collector.nodeid, "failed", hang, [])

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item):
        grpo_report.doing(str(item.fspath), item.nodeid)
        hang = grpo_report.hang_of(str(item.fspath), item.nodeid)
        if hang:
            pytest.fail(hang, pytrace=False)

    def pytest_collection_finish(self):
        grpo_report.doing()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self):
        yield
        grpo_report.doing()


class Reporter:
    def __init__(self, root):
        self.root = root
        self.called = set()
        self.interrupted = False

    def locate(self, report):
        path, _, name = report.nodeid.partition("::")
        groups, bracket, parameters = name.partition("[")
        return os.path.join(self.root, path), groups.replace("::", " > ") + bracket + parameters

    def pytest_collectreport(self, report):
        if report.failed:
            path = self.locate(report)[0]
            for file in test_files(path) if os.path.isdir(path) else [path]:
                write(type="load", file=file, failure=report.longreprtext)
        elif report.skipped:
            file = self.locate(report)[0]
            if os.path.isfile(file) and grpo_report.is_wanted(file):
                write(type="test", key=report.nodeid, file=file, name="the whole file", status="skipped")

    def pytest_runtest_logreport(self, report):
        if report.outcome == "rerun":
            return
        file, name = self.locate(report)
        if str(report.location[2]).startswith("[doctest]"):
            name = "doctest " + name
        test = dict(type="test", key=report.nodeid, file=file, name=name or os.path.basename(file))

        is_subtest = hasattr(report, "context")
        if is_subtest:
            label = report.head_line[len(report.location[2]) + 1:]
            self.write_subtest(test, label, report.outcome, report.longreprtext)
        elif report.when == "call":
            for label, failure in [value for key, value in report.user_properties if key == "grpo_subtest"]:
                self.write_subtest(test, label, "failed" if failure else "passed", failure)

        if report.failed:
            write(status="failed", failure=report.longreprtext, **test)
        elif is_subtest:
            return
        elif report.skipped or hasattr(report, "wasxfail"):
            write(status="skipped", **test)
        elif report.when == "call":
            self.called.add(report.nodeid)
        elif report.when == "teardown" and report.nodeid in self.called:
            write(status="passed", **test)

    def write_subtest(self, test, label, status, failure):
        write(type="test", file=test["file"], name=test["name"] + " > " + label, status=status, failure=failure, isUncounted=True)

    def pytest_sessionfinish(self, exitstatus):
        if exitstatus in (0, 1, 5) and not self.interrupted:
            write(type="end")

    def pytest_keyboard_interrupt(self):
        self.interrupted = True
`;

export const pytest: Runner = {
  name: 'pytest',
  label: 'pytest',
  mention: /(?<![\w.-])py\.?test(?![\w./-])/,
  wordsToStart: ({ program }) => /^py\.?test$/.test(program) && 1,
  oneTest({ path, names }, call = { program: 'python -m pytest', args: [] }) {
    // A subtest follows its function, and cannot be run alone.
    const depth = names.findIndex((name) => name.startsWith('test')) + 1;
    if (!path.endsWith('.py') || depth === 0) return undefined;
    return callFor(call, {
      valued: ['-c', '-p', '--rootdir', '--cov', '--ignore', '--deselect'],
      after: [[path, ...names.slice(0, depth)].join('::')],
    });
  },

  async launch(context) {
    const { step, scratch, env } = context;
    await prepareEvents(context);
    await writeScratch(scratch, 'grpo_pytest.py', PLUGIN);

    const remove = {
      flags: ['-f', '--looponfail', '--pdb', '--sw', '--stepwise', '--snapshot-update'],
      valued: ['--tb'],
    };
    const options = `${env.PYTEST_ADDOPTS ?? ''} --tb=short`;
    return {
      line: step.call ? changeCall(step.call, { remove }) : step.line,
      env: {
        PYTEST_PLUGINS: [env.PYTEST_PLUGINS, 'grpo_pytest'].filter(Boolean).join(','),
        PYTEST_ADDOPTS: options.trim(),
      },
      ...eventReaders(context),
    };
  },
};
