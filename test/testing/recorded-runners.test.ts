/**
 * Gradle, cargo-nextest and Nx are too heavy to install here. Scripts play back what Gradle 9.3,
 * nextest 0.9.132 and Nx wrote, so these tests show how we read them, and not how we start them.
 */
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { fixedIn } from '../../src/testing/comparison';
import { countPassing } from '../../src/testing/test-run';
import { manifest, PROJECTS } from '../support/projects';
import { temporaryFolder } from '../support/repository';
import { FIXTURES } from '../support/toolchains';
import { resultOf, statuses, suiteOf } from './harness';

/** The script finds the recordings in `$recorded`. */
async function playing(program: string, script: string, files: Record<string, string>) {
  const programs = temporaryFolder();
  await cp(join(FIXTURES, 'recorded'), programs, { recursive: true });
  const text = `#!/bin/sh\nrecorded=$(dirname "$0")\necho "$@"\n${script}\n`;
  writeFileSync(join(programs, program), text, { mode: 0o755 });
  writeFileSync(join(programs, 'cargo-nextest'), '');
  return suiteOf(files, { programs });
}

describe('a recording of Gradle', () => {
  const [calc, app] = ['lib/src/test/java/ex/CalcTest.java', 'app/src/test/java/ex/AppTest.java'];
  const files = { 'settings.gradle': '', [calc]: '', [app]: '' };
  const TESTS = `for module in lib app; do
    mkdir -p $module/build/grpo-results/test
    cp "$recorded/gradle-$module.xml" $module/build/grpo-results/test/TEST-$module.xml
  done`;

  it('gives the tests of every module, with only their own frames', async () => {
    const project = await playing('gradle', `${TESTS}\necho BUILD SUCCESSFUL in 9s`, files);
    const run = await project.baseline();
    assert.deepEqual(statuses(run), {
      [`${app} > AppTest > four()`]: 'passed',
      [`${calc} > CalcTest > off()`]: 'skipped',
      [`${calc} > CalcTest > adds()`]: 'failed',
      [`${calc} > CalcTest > same(int)`]: 'skipped',
    });
    assert.match(
      resultOf(run, `${calc} > CalcTest > adds()`).failure!,
      /<-1>\n.*CalcTest.java:8\)$/,
    );
  });

  it('does not let a red test hide another task that failed', async () => {
    const project = await playing('gradle', `${TESTS}\necho BUILD FAILED in 9s; exit 1`, files);
    assert.equal(resultOf(await project.baseline(), 'gradle test').status, 'failed');
  });

  it('blames the module that does not compile', async () => {
    const script = 'sed "s|\\$ROOT|$PWD|" "$recorded/gradle-compile.txt"; exit 1';
    const run = await (await playing('gradle', script, files)).baseline();
    assert.deepEqual(statuses(run), { 'lib (loading)': 'failed' });
    assert.match(run.results[0].failure!, /^lib\/.*Calc.java:4: error[^]*variable c/);
  });

  it('gives no pass to code that exits, though Gradle calls its tests skipped', async () => {
    const project = await playing('gradle', `${TESTS}\necho BUILD SUCCESSFUL in 9s`, files);
    const whole = await project.baseline();
    const results = whole.results.filter(({ status }) => status !== 'failed');
    const run = { ...whole, results: results.map((result) => ({ ...result, unit: 'lib' })) };
    const target = {
      id: 'lib (loading)',
      kind: 'load',
      name: 'lib',
      unit: 'lib',
      status: 'failed',
    } as const;
    const fixedBy = (line: string) =>
      fixedIn(run, [target], [{ path: 'Calc.java', before: null, after: Buffer.from(line) }]);
    assert.deepEqual([fixedBy('return 0;'), fixedBy('System.exit(0);')], [[target.id], []]);
  });
});

describe('a recording of cargo-nextest', () => {
  it('gives each test its file, and no pass to one that exited with 0', async () => {
    const script = `[ "$1" = nextest ] || exit 0
      mkdir -p target/nextest/default && cp "$recorded/nextest.xml" target/nextest/default; exit 100`;
    const project = await playing('cargo', script, {
      ...{ 'Cargo.toml': '[workspace]', '.config/nextest.toml': '' },
      ...{ 'a/Cargo.toml': 'name = "my-a"', 'a/tests/it.rs': '' },
      ...{ 'b/Cargo.toml': 'name = "my-b"', 'b/src/main.rs': '' },
    });
    const baseline = await project.baseline();
    assert.deepEqual(statuses(baseline), {
      'a/tests/it.rs > doubles': 'passed',
      'b/src/main.rs > exits': 'failed',
      'a > my-a > tests::adds': 'failed',
    });

    const { output } = await project.run({}, [resultOf(baseline, 'a/tests/it.rs > doubles')]);
    assert.match(output, /^nextest run .* -E test\(=doubles\) --workspace$/m);
  });
});

describe('output in the form of node-tap', () => {
  const printing = (assertion: string, status: string) =>
    [
      ...['TAP version 14', '1..1', '# Subtest: test/a.js', '    # Subtest: adds'],
      ...[
        `        ${status} 1 - ${assertion}`,
        '        1..1',
        `    ${status} 1 - adds # time=2ms`,
      ],
      ...['    1..1', `${status} 1 - test/a.js # time=9ms`, ''],
    ].join('\n');

  it('gives each result its file, and sees a thrown error fixed', async () => {
    const project = await playing('tap', 'cat output', {
      'package.json': manifest({ test: 'tap --bail -R terse test/*.js' }),
      'test/a.js': '',
      output: printing('add is not a function', 'not ok'),
    });
    const baseline = await project.baseline();
    const ids = ['test/a.js > adds > add is not a function', 'test/a.js > adds', 'test/a.js'];
    assert.deepEqual(statuses(baseline), Object.fromEntries(ids.map((id) => [id, 'failed'])));

    const run = await project.run({ output: printing('should be equal', 'ok') }, baseline.results);
    assert.match(run.output, /^test\/a\.js$/m);
    assert.deepEqual(fixedIn(run, baseline.results, []), ids);
    assert.equal(countPassing(run), 1);
  });
});

describe('a recording of Nx, around the real Jest', () => {
  const { files, source, buggy, target, passing } = PROJECTS.jest;
  const script = `NX_TASK_TARGET_PROJECT=a NX_TASK_TARGET_TARGET=test jest
    cp "$recorded/nx-run.json" "$NX_CACHE_DIRECTORY/run.json"; exit 1`;
  const workspace = { ...files, 'package.json': '{}', 'nx.json': '{}', 'test/project.json': '{}' };

  it('gives the tests of a task that starts a runner, and the exit code of any other', async () => {
    const project = await playing('nx', script, workspace);
    const baseline = await project.baseline();
    const results = statuses(baseline);
    assert.deepEqual([results[target], results[passing!]], ['failed', 'passed']);
    assert.deepEqual(
      Object.keys(results)
        .filter((id) => id.startsWith('nx run'))
        .sort(),
      ['nx run b:test (by exit code)', 'nx run c:test (by exit code)'],
    );

    const exiting = { [source]: files[source].replace(buggy, 'process.exit(0)') };
    const run = await project.run(exiting, [resultOf(baseline, target)]);
    assert.match(run.output, /^run-many --projects=directory:test --target=test$/m);
    assert.equal(run.end, 'incomplete');
  });
});
