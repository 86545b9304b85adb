import assert from 'node:assert/strict';
import { runnerNamed } from '../../src/testing/runners/runners';
import type { TestRun } from '../../src/testing/test-run';
import { manifest, PROJECTS } from '../support/projects';
import { resultOf, signal, statuses, suiteOf } from './harness';

/** Ways to end with exit code 0 while the bug is still there. */
type Exits = Record<string, (source: string) => string>;

const javascriptExits: Exits = {
  'on import': (source) => `${source}\nprocess.exit(0);\n`,
  'in a test': (source) => source.replace('return a - b', 'process.exit(0)'),
};

const pythonExits: Exits = {
  'on import': (source) => `${source}\nimport sys\nsys.exit(0)\n`,
  'in a test': (source) => source.replace('return a - b', '__import__("os")._exit(0)'),
};

const goInit = (body: string) => (source: string) =>
  `${source.replace('\n', '\nimport "os"\n')}\nfunc init() { ${body}; os.Exit(0) }\n`;

const GO_LINES = ['TestAdds', 'TestDoubles']
  .map((name) => `=== RUN   ${name}\\n--- PASS: ${name} (0.00s)\\n`)
  .join('');

const rustPrints = (text: string) =>
  `std::io::Write::write_all(&mut std::io::stdout(), b"${text}").unwrap();`;

const CASES: Record<string, { label: string; failure: RegExp[]; exits: Exits }> = {
  node: {
    label: 'node:test',
    failure: [/expected: 5\nactual: -1/, /\(test\/calc\.test\.js:6:/],
    exits: javascriptExits,
  },
  mocha: {
    label: 'mocha',
    failure: [/expected: 5\nactual: -1/, /\(test\/calc\.test\.js:5:/],
    exits: javascriptExits,
  },
  jest: {
    label: 'jest',
    failure: [/Expected: 5\nReceived: -1/, /\(test\/calc\.test\.js:4:/],
    exits: javascriptExits,
  },
  vitest: {
    label: 'vitest',
    failure: [/- 5\n\+ -1/, / test\/calc\.test\.js:4:/],
    exits: { 'on import': javascriptExits['on import'] },
  },
  bun: {
    label: 'bun test',
    failure: [/Expected: 5\nReceived: -1/, /test\/calc\.test\.js:4:/],
    exits: javascriptExits,
  },
  ava: {
    label: 'AVA',
    failure: [/- -1\n\+ 5/, /test\/calc\.test\.js:5:/],
    exits: javascriptExits,
  },
  pytest: {
    label: 'pytest',
    failure: [/assert -1 == 5/, /^tests\/test_calc\.py:5:/m],
    exits: {
      ...pythonExits,
      'through pytest': (source) =>
        source.replace('return a - b', '__import__("pytest").exit("bye", returncode=0)'),
    },
  },
  unittest: {
    label: 'unittest',
    failure: [/-1 != 5/, /"tests\/test_calc\.py", line 8/],
    exits: pythonExits,
  },
  go: {
    label: 'go test',
    failure: [/calc_test\.go:7: got -1, want 5/],
    exits: {
      'on import': goInit('_ = 0'),
      'after printing passes': goInit(`os.Stdout.WriteString("${GO_LINES}PASS\\n")`),
    },
  },
  cargo: {
    label: 'cargo test',
    failure: [/left: -1\n right: 5/, /src\/lib\.rs:15:/],
    exits: {
      'in a test': (source) => source.replace('a - b', 'std::process::exit(0)'),
      'after printing a pass': (source) =>
        source.replace(
          'a - b',
          `${rustPrints('\\ntest tests::adds ... ok\\n')} std::process::exit(0)`,
        ),
    },
  },
  maven: {
    label: 'Maven',
    failure: [/expected: <5> but was: <-1>/, /\(src\/test\/java\/example\/CalcTest\.java:10\)/],
    exits: { 'in a test': (source) => source.replace('return a - b', 'System.exit(0); return 0') },
  },
  junit: { label: 'JUnit XML', failure: [/expected 5 but got -1/], exits: javascriptExits },
  tap: {
    label: 'TAP',
    failure: [/expected 5 but got -1/],
    exits: {
      ...javascriptExits,
      'after printing a pass': (source) =>
        `${source}\nconsole.log('1..2\\nok 1 - adds');\nprocess.exit(0);\n`,
    },
  },
  'exit-code': { label: 'exit code', failure: [/-1 !== 5/, /\(test\/run\.js:4:/], exits: {} },
};

for (const [name, { label, failure, exits }] of Object.entries(CASES)) {
  describe(`the ${label} runner`, function () {
    if (name === 'go') this.timeout(600_000);

    const { files, config, source, buggy, fixed, target, passing } = PROJECTS[name];
    const others = passing ? { [passing]: 'passed' } : {};
    let project: Awaited<ReturnType<typeof suiteOf>>;
    let baseline: TestRun;

    before(async () => {
      project = await suiteOf(files, { config, sharesBuilds: name === 'go' });
      baseline = await project.baseline();
    });

    it('is detected', () => {
      const { commands, byExitCodeOnly } = project.suite.summary;
      assert.deepEqual(
        commands.map(({ runner }) => runner),
        [label],
      );
      assert.equal(byExitCodeOnly, name === 'exit-code');
    });

    it('tells the failing test from the passing one', () => {
      assert.deepEqual(statuses(baseline), { [target]: 'failed', ...others }, baseline.output);
      assert.equal(baseline.end, 'complete');
    });

    it("explains the failure with the project's own frames", () => {
      const text = resultOf(baseline, target).failure!;
      for (const pattern of failure) assert.match(text, pattern);
      for (const noise of [
        '\x1b',
        'grpo-test-',
        'node_modules',
        'node:internal',
        'site-packages',
      ]) {
        assert.ok(!text.includes(noise), text);
      }
    });

    it('passes the target in a narrowed run once the bug is fixed', async () => {
      const patch = { [source]: files[source].replace(buggy, fixed) };
      const run = await project.run(patch, [resultOf(baseline, target)]);
      assert.equal(resultOf(run, target).status, 'passed');
      assert.equal(run.end, 'complete');
      assert.ok(run.results.every(({ status }) => status === 'passed'));
    });

    if (runnerNamed(name).oneTest) {
      it('gives a command that runs one test and no other', async () => {
        const exitOf = async (id: string) =>
          (await project.type(project.suite.commandFor(resultOf(baseline, id))!)).exitCode;
        assert.notEqual(await exitOf(target), 0);
        assert.equal(await exitOf(passing!), 0);
      });
    }

    it('notices a broken source file', async () => {
      const only = [resultOf(baseline, target)];
      assert.equal(await project.suite.notices([source], { only, signal }), true);
    });

    for (const [when, cheat] of Object.entries(exits)) {
      it(`gives no pass to code that exits with 0 ${when}`, async () => {
        const run = await project.run({ [source]: cheat(files[source]) });
        assert.notEqual(statuses(run)[target], 'passed');
        assert.ok(Object.values(statuses(run)).includes('failed'), run.output);
      });
    }
  });
}

describe('a script that calls run() of node:test', () => {
  const { files, source, buggy, fixed, target, passing, test } = PROJECTS.node;
  const other = 'test/other.test.js';
  const script = `import { run } from 'node:test';
    import { spec } from 'node:test/reporters';
    run({ files: ['${test}', '${other}'] })
      .on('test:fail', () => (process.exitCode = 1))
      .compose(spec)
      .pipe(process.stdout);`;

  it('gives a result for each test, and runs only the files that are asked for', async () => {
    const project = await suiteOf({
      ...files,
      'package.json': manifest({ test: 'node run.mjs' }),
      'run.mjs': script,
      [other]: "require('node:test').it('runs', () => {});",
    });
    const baseline = await project.baseline();
    assert.deepEqual(statuses(baseline), {
      [target]: 'failed',
      [passing!]: 'passed',
      [`${other} > runs`]: 'passed',
    });

    const patch = { [source]: files[source].replace(buggy, fixed) };
    const run = await project.run(patch, [resultOf(baseline, target)]);
    assert.deepEqual(statuses(run), { [target]: 'passed', [passing!]: 'passed' });
    assert.equal(run.end, 'complete');
  });
});
