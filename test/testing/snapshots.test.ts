import assert from 'node:assert/strict';
import { engineOver } from '../../src/app/engine';
import { memorySnapshot } from '../support/memory-snapshot';
import { memoryStores } from '../support/memory-store';
import { suiteOf } from '../support/simulation';

describe('a look at the workspace', () => {
  it("pushes no run's snapshot out of the cache", async () => {
    const disposables = [];
    const engine = engineOver({
      ...memoryStores({}),
      workspace: {
        async snapshot({ disposable }) {
          disposables.push(disposable);
          return memorySnapshot({ 'src/a.js': '' });
        },
      },
      openSuite: async () => suiteOf([]),
      ruleFiles: { open: async (path) => ({ kind: 'absent', path }), ignored: async () => [] },
      now: () => new Date(),
    });
    const lesson = await engine.addLesson({ text: 'Keep money in cents.', paths: ['src/**'] });

    await engine.suite();
    await engine.library({ findStale: true });
    await engine.whyStale(lesson);
    await engine.exportLessons({ to: ['agents-md'], dryRun: true });
    await assert.rejects(engine.importRules({}), /has no AGENTS.md/);
    assert.deepEqual(disposables, [true, true, true, true, true]);
  });
});
