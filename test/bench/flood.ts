/**
 * Our peak memory while a test command floods its output and every line is read.
 *
 *   flood [megabytes]
 */
import { DEFAULT_CONFIG } from '../../src/library/config';
import { openWorkspace } from '../../src/workspace/workspace';
import { makeRepository, temporaryFolder } from '../support/repository';

const TARGET_MEGABYTES = 200;
const megabytes = Number(process.argv[2] ?? 1024);
const cut = `head -c ${megabytes * 1024 ** 2}`;
const floods = {
  'short lines': `yes 'Warning: this is printed by every test, over and over again.' | ${cut}`,
  'one endless line': `${cut} /dev/zero`,
};

const workspace = openWorkspace({
  root: makeRepository({ 'README.md': '' }).root,
  cacheFolder: temporaryFolder('cache'),
  env: process.env,
});
const snapshot = await workspace.snapshot({});
const options = { ...DEFAULT_CONFIG.tests, confine: true };
const slots = await workspace.openSlots(snapshot, options);
const peak = () => Math.round(process.resourceUsage().maxRSS / 1024);

console.log(`${megabytes} MB of output, ${slots.confinement.kind}. Peak before: ${peak()} MB.`);
for (const [name, line] of Object.entries(floods)) {
  const start = performance.now();
  let lines = 0;
  const { exitCode, output } = await slots.withSlot([], new AbortController().signal, (slot) =>
    slot.run({ line, folder: '.', timeoutMs: 600_000, onLine: () => lines++ }),
  );
  if (exitCode !== 0) throw new Error(`The flood failed: ${output}`);
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(`${name}: ${lines} read in ${seconds} s, peak ${peak()} MB of ${TARGET_MEGABYTES}.`);
}
await snapshot.close();
if (peak() > TARGET_MEGABYTES) process.exitCode = 1;
