import assert from 'node:assert/strict';
import { Fault } from '../../src/base/fault';
import { countPassing } from '../../src/testing/test-run';
import { manifest, PROJECTS } from '../support/projects';
import { temporaryFolder } from '../support/repository';
import { repositoryOf, resultOf, signal, statuses, suiteAt, suiteOf } from './harness';

const { files, source, buggy, fixed, target, passing } = PROJECTS.node;
const FIX = { [source]: files[source].replace(buggy, fixed) };
const TESTS = { [target]: 'failed', [passing!]: 'passed' };

const withScripts = (scripts: Record<string, string>) => ({
  ...files,
  'package.json': manifest(scripts),
});

const under = (folder: string, contents: Record<string, string>) =>
  Object.fromEntries(Object.entries(contents).map(([path, text]) => [`${folder}/${path}`, text]));

describe('a runner that another program starts', () => {
  const cases = [
    ['node', 'node --test --test-reporter=dot'],
    ['mocha', 'mocha --bail | cat'],
    ['jest', 'jest --bail 1'],
    ['vitest', 'vitest --globals --coverage'],
    ['pytest', 'PYTHONPATH=. pytest -q'],
    ['unittest', 'python -m unittest'],
    ['go', 'go test -v'],
    ['cargo', 'cargo test -q'],
    ['maven', 'mvn -q test'],
  ] as const;

  for (const [name, recipe] of cases) {
    it(`still reports each test: make runs ${recipe}`, async () => {
      const project = PROJECTS[name];
      const { baseline } = await suiteOf(
        { ...project.files, Makefile: `.PHONY: test\ntest:\n\t${recipe}\n` },
        { config: { command: 'make test' }, sharesBuilds: name === 'go' },
      );
      assert.deepEqual(statuses(await baseline()), {
        [project.target]: 'failed',
        [project.passing!]: 'passed',
      });
    });
  }
});

describe('builds and checks', () => {
  it('runs the tests behind a failing linter, and skips it when narrowed', async () => {
    const project = await suiteOf(withScripts({ lint: 'false', test: 'pnpm lint && node --test' }));
    const baseline = await project.baseline();
    assert.deepEqual(statuses(baseline), { false: 'failed', ...TESTS });

    assert.equal(statuses(await project.run(FIX, [resultOf(baseline, target)])).false, undefined);
    assert.deepEqual(statuses(await project.run(FIX, [resultOf(baseline, 'false')])), {
      false: 'failed',
    });
  });

  it('leaves a build that follows the tests out of a narrowed run', async () => {
    const project = await suiteOf(withScripts({ test: 'node --test && mkdir dist' }));
    const baseline = await project.baseline();
    assert.deepEqual(statuses(baseline), { ...TESTS, 'mkdir dist': 'passed' });
    assert.equal(countPassing(baseline), 1);

    const run = await project.run(FIX, [resultOf(baseline, target)]);
    assert.deepEqual(statuses(run), { [target]: 'passed', [passing!]: 'passed' });
  });

  it("tests the candidate's build, and nothing when that fails", async () => {
    const build = 'node --check src/calc.js';
    const project = await suiteOf(
      {
        ...withScripts({ pretest: 'cp src/calc.js built.js', test: 'node --test' }),
        'test/calc.test.js': files['test/calc.test.js'].replace('src/calc', 'built'),
      },
      { config: { build, check: 'grep -q "a + b" src/calc.js' } },
    );
    const baseline = await project.baseline();
    assert.equal(baseline.results.at(-1)?.status, 'failed');

    const run = await project.run(FIX);
    assert.deepEqual(new Set(Object.values(statuses(run))), new Set(['passed']));
    assert.equal(run.results.length, 5);

    const broken = statuses(await project.run({ [source]: '(' }));
    assert.equal(broken[build], 'failed');
    assert.equal(broken[passing!], undefined);
  });

  it('fails a command that exits with an error though its tests pass, until it does not', async () => {
    const { files } = PROJECTS.mocha;
    const good = files[source].replace(buggy, fixed);
    const bad = `${good}\nprocess.on('exit', () => process.reallyExit(3));`;
    const project = await suiteOf({ ...files, [source]: good });
    await project.baseline();
    assert.equal(statuses(await project.run({ [source]: bad })).mocha, 'failed');

    const other = await suiteOf({ ...files, [source]: bad });
    assert.equal(statuses(await other.baseline()).mocha, 'failed');
    assert.equal(statuses(await other.run({ [source]: good })).mocha, 'passed');
  });

  it('does not read a report that was there before the run', async () => {
    const { files, config } = PROJECTS.junit;
    const stale = '<testsuite file="test/run.js"><testcase name="adds"/></testsuite>';
    const project = await suiteOf(
      { ...files, '.gitignore': '', 'reports/calc.xml': stale },
      { config },
    );
    const run = await project.run({ [source]: 'process.exit(0);' });
    assert.equal(run.end, 'incomplete');
    assert.deepEqual(Object.values(statuses(run)), ['failed']);
  });
});

describe('a monorepo', () => {
  it('follows a root script into each workspace package', async () => {
    const project = await suiteOf({
      'package.json': manifest({ test: 'pnpm -r test' }),
      'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
      ...under('packages/a', files),
      ...under('packages/b', PROJECTS.mocha.files),
    });
    const baseline = await project.baseline();
    assert.deepEqual(statuses(baseline), {
      ...under('packages/a', TESTS),
      ...under('packages/b', TESTS),
    });

    const wanted = resultOf(baseline, `packages/b/${target}`);
    const run = await project.run(under('packages/b', FIX), [wanted]);
    assert.deepEqual(statuses(run), { [wanted.id]: 'passed', [`packages/b/${passing}`]: 'passed' });
  });

  it('takes commands by package, and keeps paths relative to the root', async () => {
    const project = await suiteOf(
      { ...under('web', files), ...under('api', PROJECTS.pytest.files) },
      { config: { packages: { web: {}, './api/': { command: 'python -m pytest -q' } } } },
    );
    const baseline = await project.baseline();
    const result = resultOf(baseline, `api/${PROJECTS.pytest.target}`);

    assert.equal(resultOf(baseline, `web/${target}`).unit, 'web/test/calc.test.js');
    assert.equal(result.file, 'api/tests/test_calc.py');
    assert.match(result.failure!, /^api\/tests\/test_calc\.py:5/m);
  });
});

describe('the baseline', () => {
  const needing = (name: string) => ({
    ...files,
    'package.json': manifest({ test: 'node --test' }, { dependencies: { [name]: '1' } }),
    [source]: `require('${name}');`,
  });
  const faults: [string, Record<string, string>, object, RegExp][] = [
    [
      'an unknown program',
      files,
      { command: 'no-such-program' },
      /could not start[^]*no-such-prog/,
    ],
    ['a missing dependency', needing('left-out'), {}, /could not start: left-out is not installed/],
    ['a missing runner', files, { command: 'python -S -m pytest' }, /runner is not installed/],
    ['a hang', files, { command: 'sleep 60', timeoutSeconds: 0.3 }, /within 0.3 s/],
    ['no tests', { 'package.json': manifest({ test: 'node --test' }) }, {}, /found no tests/],
    ['no test files', { 'package.json': manifest({ test: 'mocha' }) }, {}, /No test files found/],
    ['a wrong runner', files, { command: 'true', runner: 'mocha' }, /reported no test results/],
  ];

  for (const [name, contents, config, message] of faults) {
    it(`is refused for ${name}`, async () => {
      const { baseline } = await suiteOf(contents, { config });
      await assert.rejects(baseline(), (error) => {
        assert.ok(error instanceof Fault && error.kind === 'tests', String(error));
        assert.match(error.message, message);
        return true;
      });
    });
  }

  it('is cached until a file or the configuration changes', async () => {
    const repository = repositoryOf(files);
    const cacheFolder = temporaryFolder();
    const take = async (config = {}) =>
      (await suiteAt(repository.root, { cacheFolder, config })).suite.baseline(signal);

    const first = await take();
    assert.equal(first.cached, false);
    assert.deepEqual(await take(), { ...first, cached: true });
    assert.equal((await take({ check: 'true' })).cached, false);

    repository.write(FIX);
    assert.equal(statuses((await take()).run)[target], 'passed');
  });

  it('does not set the time limit of a run that asks for less', async () => {
    const { suite } = await suiteOf(files, { config: { command: 'sleep 60' } });
    assert.equal((await suite.run({ patch: [], timeoutMs: 200, signal })).end, 'timeout');
  });

  it('keeps a limit that the user chose, though it equals the default', async () => {
    const { suite } = await suiteOf(files, { config: { command: 'sleep 1', timeoutSeconds: 600 } });
    assert.equal((await suite.run({ patch: [], timeoutMs: 200, signal })).end, 'complete');
  });

  it('rejects with the reason when it is cancelled', async () => {
    const { suite } = await suiteOf(files, { config: { command: 'sleep 60' } });
    await assert.rejects(suite.baseline(AbortSignal.timeout(300)), { name: 'TimeoutError' });
  });
});
