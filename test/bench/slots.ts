/**
 * How long a warm snapshot plus a slot reset takes, with work in progress in the tree.
 *
 *   slots [files ...]
 */
import { DEFAULT_CONFIG } from '../../src/library/config';
import { openWorkspace } from '../../src/workspace/workspace';
import { makeRepository, temporaryFolder } from '../support/repository';
import { filler, fillerPath, median, timed } from './support/timing';

const TARGET_SECONDS: Record<number, number> = { 5000: 0.3, 50_000: 1.5 };
const ROUNDS = 7;
const OPTIONS = { ...DEFAULT_CONFIG.tests, confine: true };

async function measure(size: number) {
  const repository = makeRepository(filler(size));
  const cacheFolder = temporaryFolder('cache');
  const workspace = openWorkspace({ root: repository.root, cacheFolder, env: process.env });

  async function round(number: number) {
    repository.write(filler(20, `edited ${number}`));
    repository.write(filler(20, `new ${number}`, (index) => `new/${index}.js`));
    const patch = [{ path: fillerPath(30), before: null, after: Buffer.from(`// ${number}\n`) }];

    const [snapshot, freeze] = await timed(() => workspace.snapshot({}));
    const [slots, opening] = await timed(() => workspace.openSlots(snapshot, OPTIONS));
    const { signal } = new AbortController();
    const [, reset] = await timed(() => slots.withSlot(patch, signal, async () => {}));
    await snapshot.close();
    return { freeze, opening, reset, total: freeze + reset };
  }

  const cold = await round(0);
  const warm: (typeof cold)[] = [];
  for (let number = 1; number <= ROUNDS; number++) warm.push(await round(number));
  const typical = (part: keyof typeof cold) =>
    Number(median(warm.map((one) => one[part])).toFixed(3));

  return {
    files: size,
    'first use': Number(cold.total.toFixed(2)),
    'opening slots': typical('opening'),
    snapshot: typical('freeze'),
    reset: typical('reset'),
    'snapshot + reset': typical('total'),
    target: TARGET_SECONDS[size],
  };
}

const given = process.argv.slice(2).map(Number);
const rows = [];
for (const size of given.length > 0 ? given : [5000, 50_000]) rows.push(await measure(size));

console.log(`Seconds; after the first use, medians of ${ROUNDS} rounds.`);
console.table(rows);
if (rows.some((row) => row['snapshot + reset'] > row.target)) process.exitCode = 1;
