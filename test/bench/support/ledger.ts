import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { MODEL } from './grpo';

/** One model's results in a JSON Lines file, each worked out once, so that a long run can be resumed. */
export async function openLedger(file: string) {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
  const known = new Map(
    lines.map((line) => JSON.parse(line)).map(({ key, value }) => [key, value]),
  );

  async function once(key: string, work: () => unknown) {
    if (!known.has(key)) {
      known.set(key, await work());
      appendFileSync(file, `${JSON.stringify({ key, value: known.get(key) })}\n`);
    }
    return known.get(key);
  }

  const owner = await once('model', () => MODEL);
  if (owner !== MODEL) {
    throw new Error(
      `${file} holds the results of "${owner}". Measure "${MODEL}" in another place.`,
    );
  }
  return once;
}
