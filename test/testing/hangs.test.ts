import assert from 'node:assert/strict';
import { brokenIn, fixedIn } from '../../src/testing/comparison';
import { PROJECTS } from '../support/projects';
import { resultOf, statuses, suiteOf } from './harness';

const SPIN = '(() => { for (;;); })()';
const PYTHON_SPIN = 'all(True for _ in iter(int, 1))';

/** The runner, what takes the place of the bug, and a limit that leaves the runner time to start. */
const CASES = [
  ['node', SPIN, 12],
  ['mocha', SPIN, 12],
  ['jest', SPIN, 24],
  ['vitest', SPIN, 24],
  ['pytest', '__import__("threading").Event().wait()', 12],
  ['unittest', PYTHON_SPIN, 8],
  ['go', 'func() int { for {} }()', 24],
  ['cargo', 'loop { let _ = (a, b); }', 24],
  ['maven', 'java.util.stream.IntStream.generate(() -> a).sum()', 60],
] as const;

describe('a test that hangs', function () {
  this.timeout(600_000);

  for (const [name, hang, timeoutSeconds] of CASES) {
    it(`fails, and the others still run, under ${name}`, async () => {
      const { files, source, buggy, fixed, target, passing } = PROJECTS[name];
      const sharesBuilds = name === 'go';
      if (sharesBuilds) await (await suiteOf(files, { sharesBuilds })).baseline();

      const hanging = { ...files, [source]: files[source].replace(buggy, hang) };
      const project = await suiteOf(hanging, { config: { timeoutSeconds }, sharesBuilds });
      const baseline = await project.baseline();
      assert.deepEqual(statuses(baseline), { [target]: 'failed', [passing!]: 'passed' });
      assert.match(resultOf(baseline, target).failure!, /did not finish within|timed out after/);

      const run = await project.run({ [source]: files[source].replace(buggy, fixed) });
      assert.deepEqual(fixedIn(run, [resultOf(baseline, target)], []), [target]);
      assert.deepEqual(brokenIn(run, baseline.results), []);
    });
  }

  for (const [name, file, text, command] of [
    ['node', 'test/a.test.js', 'setInterval(() => {}, 1000);', 'node --test; echo done'],
    ['unittest', 'tests/test_a.py', PYTHON_SPIN, 'python -m unittest'],
  ] as const) {
    it(`is its file when no test is under way, under ${name}`, async () => {
      const { files, target, passing } = PROJECTS[name];
      const config = { command, timeoutSeconds: 10 };
      const baseline = await (await suiteOf({ ...files, [file]: text }, { config })).baseline();
      assert.deepEqual(statuses(baseline), {
        [`${file} (loading)`]: 'failed',
        [target]: 'failed',
        [passing!]: 'passed',
      });
    });
  }

  for (const [name, text] of [
    ['is only slow', "for (let n = 0; n < 200; n++) it('waits', (done) => setTimeout(done, 100));"],
    ['stays open after its tests', 'setInterval(() => {}, 1000);'],
  ]) {
    it(`is not found in a suite that ${name}`, async () => {
      const files = { ...PROJECTS.mocha.files, 'test/more.test.js': text };
      const { baseline } = await suiteOf(files, { config: { timeoutSeconds: 6 } });
      await assert.rejects(baseline(), /did not finish within 6 s[^]*raise the test timeout/);
    });
  }
});
