import assert from 'node:assert/strict';
import { describeProgress } from '../../src/solve/scoring/progress';
import { harmAmong } from '../../src/solve/scoring/related';
import { observe } from '../../src/testing/hangs';
import type { RunProgress, TestResult, TestRun, TestStatus } from '../../src/testing/test-run';
import { once } from 'node:events';
import { manifest } from '../support/projects';
import { resultOf, signal, statuses, suiteOf } from './harness';

const runOf = (...all: TestStatus[]): TestRun => ({
  ...{ end: 'complete', output: '', durationMs: 600_000, strayFiles: [] },
  results: all.map((status, n): TestResult => ({
    id: `${n}`,
    name: '',
    unit: '',
    kind: 'test',
    status,
  })),
});

describe('a long run', () => {
  it('tells how many tests have ended while it goes on', async () => {
    const { suite } = await suiteOf({
      'package.json': manifest({ test: 'mocha --timeout 0' }),
      'test/a.js':
        "it('quick', () => {});\nit('endless', () => void setInterval(() => {}, 99) ?? new Promise(() => {}));",
    });
    const stop = new AbortController();
    const onProgress = ({ finished }: RunProgress) => finished > 0 && stop.abort(finished);
    await assert.rejects(suite.baseline(stop.signal, { onProgress }), (reason) => reason === 1);
  });

  it('is put in words, with the time left where an earlier run tells', () => {
    const earlier = runOf('passed', 'passed', 'failed');
    assert.equal(
      describeProgress({ finished: 2, elapsedMs: 120_000 }, earlier),
      '2 of 3 tests, about 8 min left',
    );
    assert.equal(
      describeProgress({ finished: 4, elapsedMs: 720_000 }, earlier),
      '4 tests, 12 min so far',
    );
    assert.equal(describeProgress({ finished: 0, elapsedMs: 5000 }), '5 s so far');
  });

  it('runs out of time only once no test ends any more', async () => {
    let polls = 0;
    const activity = { progress: () => Math.min(++polls, 4), running: () => [] };
    await once(observe(activity, { quietMs: 1 }).expiry, 'abort');
    assert.equal(polls, 5);
  });

  it('is narrowed to the command that ran the test, where several share a folder', async () => {
    const test = "require('node:test').it('works', () => {});";
    const project = await suiteOf({
      'package.json': manifest({ test: 'node --test unit/*.js && node --test slow/*.js' }),
      ...{ 'unit/a.js': test, 'unit/b.js': test, 'slow/c.js': test },
    });
    const only = [resultOf(await project.baseline(), 'unit/b.js > works')];
    const run = await project.suite.run({ patch: [], only, signal });
    assert.deepEqual(statuses(run), { 'unit/b.js > works': 'passed' });
  });
});

describe('a related test that fails with a patch', () => {
  const cases: [string, TestStatus[], TestStatus[], string[] | undefined][] = [
    ['is broken if it always does', ['failed', 'failed'], ['passed', 'passed'], ['0']],
    ['proves nothing if it needs other company', ['failed'], ['failed'], undefined],
    ['proves nothing if it then passes', ['failed', 'passed'], ['passed'], undefined],
    [
      'proves nothing if it wavers without the patch',
      ['failed', 'failed'],
      ['passed', 'failed'],
      undefined,
    ],
  ];
  for (const [name, withPatch, without, expected] of cases) {
    it(name, async () => {
      const { results } = runOf('passed');
      const harm = await harmAmong(results, {
        patched: async () => runOf(withPatch.shift()!),
        unpatched: async () => runOf(without.shift()!),
        flaky: new Set(),
        before: results,
      });
      assert.deepEqual(harm?.broken, expected);
    });
  }
});
