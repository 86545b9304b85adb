/**
 * `grpo train` and then `grpo eval`, in a synthetic repository or in a clone of a real repository whose
 * tests run. The folder keeps the state, so the same command resumes.
 *
 *   learning --folder FOLDER [--conventions cinema|lending|ferry] [--seed 1]
 *            [--mine='FLAGS'] [--train='FLAGS'] [--eval='FLAGS']
 */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { totalTokens } from '../../src/models/usage';
import { signedPoints } from '../../src/training/figures';
import { cinema } from './learning/cinema';
import { ferry } from './learning/ferry';
import { lending } from './learning/lending';
import { buildSynthetic } from './learning/synthetic';
import { written } from './support/figures';
import { grpo } from './support/grpo';
import { openLedger } from './support/ledger';

const CONVENTIONS = { lending, ferry, cinema };

const { values: flags } = parseArgs({
  options: {
    folder: { type: 'string' },
    conventions: { type: 'string' },
    mine: { type: 'string' },
    train: { type: 'string', default: '--epochs 1 --batch-size 6' },
    eval: {
      type: 'string',
      default: '--arms irrelevant,nothing,lessons,episodes,all --candidates 1',
    },
    seed: { type: 'string', default: '1' },
  },
});
const { folder, conventions } = flags;
if (!folder) throw new Error('Give --folder.');
if (conventions && !CONVENTIONS[conventions])
  throw new Error(`The conventions are: ${Object.keys(CONVENTIONS)}.`);
if (conventions && !existsSync(folder)) await buildSynthetic(CONVENTIONS[conventions], folder);

const once = await openLedger(join(folder, '.git', 'learning.jsonl'));
function finish(command: 'train' | 'eval') {
  const args = [command, ...flags[command].split(' '), '--seed', flags.seed];
  // An evaluation is of one training.
  return once(`${args.join(' ')} after ${flags.train}`, async () => {
    const result = await grpo(folder, args);
    if (result.status !== 'finished') throw new Error(result.message);
    return result;
  });
}

if (flags.mine) {
  const args = ['tasks', 'mine', ...flags.mine.split(' ')];
  await once(args.join(' '), () => grpo(folder, args));
}

const training = await finish('train');
console.log(`${training.model}: ${training.message}`);
console.log(`Training took ${totalTokens(training.usage)} tokens.`);
for (const { text, status } of await grpo(folder, ['lessons', 'list'])) {
  console.log(`  ${status}: ${text}`);
}

const { message, caveats, arms, tasks, candidates } = await finish('eval');
console.log([message, ...caveats].join('\n'));
console.log(`${tasks} sealed tasks, ${candidates} first attempts at each, with 95% intervals`);
console.table(
  arms.map(({ label, firstAttempt, difference, tokens }) => ({
    arm: label,
    passed: written(firstAttempt),
    'points over the first arm': difference ? written(difference, signedPoints) : '',
    tokens,
  })),
);
