/**
 * Random merges, rebases, squashes and cherry-picks with real git, between branches that each
 * learned. It stops at the first conflict or lost event.
 *
 *   merges [operations] [seed]
 */
import { mergeAtRandom } from '../support/branch-merging';

const OPERATIONS_PER_REPOSITORY = 25;

const total = Number(process.argv[2] ?? 1000);
const seed = process.argv[3] ?? 'bench';
const totals: Record<string, number> = {};

for (let done = 0; done < total; done += OPERATIONS_PER_REPOSITORY) {
  const operations = Math.min(OPERATIONS_PER_REPOSITORY, total - done);
  const tally = await mergeAtRandom({ seed: `${seed}-${done}`, operations });
  for (const [name, count] of Object.entries(tally)) totals[name] = (totals[name] ?? 0) + count;
  console.error(`${done + operations} of ${total}`);
}

console.table(totals);
console.log(`${total} operations: no conflict, and no event or lesson lost.`);
