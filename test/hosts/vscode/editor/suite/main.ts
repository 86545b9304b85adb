import { Mocha } from 'mocha';
import { writeFileSync } from 'node:fs';
import { WAIT_MS } from '../support/eventually';

/** VS Code calls this in the extension host. */
export async function run() {
  const mocha = new Mocha({
    timeout: 2 * WAIT_MS,
    color: false,
    grep: process.env.GRPO_TEST_PATTERN,
  });
  // The tests are bundled with this file, so mocha has none to load and must be told to set its globals.
  mocha.suite.emit('pre-require', globalThis, 'extension.test.ts', mocha);
  await import('./extension.test');
  await import('./editor-models.test');
  await import('./language.test');
  await import('./user-only.test');
  await import('./mcp.test');

  const runner = mocha.run();
  await new Promise((resolve) => runner.once('end', resolve));
  writeFileSync(process.env.GRPO_TEST_TOTALS!, JSON.stringify(runner.stats));
  if (runner.failures > 0) throw new Error(`${runner.failures} of the suite's tests failed.`);
}
