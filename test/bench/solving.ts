/**
 * HumanEvalFix through `grpo solve`, against plain resampling with as many tokens, and against Aider.
 * Even task numbers are for tuning, and odd ones for reporting. It needs pytest and bubblewrap, and
 * the results file lets it resume.
 *
 *   solving --data FOLDER --results FILE [--set tune|report] [--tasks 80] [--seed 1] [--jobs 1]
 *           [--no-resampling] [--aider PROGRAM] [--aider-tasks 20]
 */
import { applyPatch, parsePatch } from 'diff';
import { parseArgs } from 'node:util';
import pLimit from 'p-limit';
import { seededRandom, shuffled } from '../../src/base/random';
import { mean, sum } from '../../src/base/statistics';
import { totalTokens } from '../../src/models/usage';
import { signedPoints } from '../../src/training/figures';
import { differenceOf, rateOf } from '../../src/training/measures';
import { solveWithAider } from './solving/aider';
import {
  isFair,
  LANGUAGES,
  passes,
  readTasks,
  requestFor,
  workspaceOf,
} from './solving/humanevalfix';
import { startRelay } from './solving/relay';
import { firstAttempts, isRight, needsRepair, resampled, tokensOf } from './solving/resampling';
import { written } from './support/figures';
import { grpo } from './support/grpo';
import { openLedger } from './support/ledger';

const WAVE = 4;
const MOST_WAVES = 6;

const { values: flags } = parseArgs({
  options: {
    data: { type: 'string' },
    results: { type: 'string' },
    set: { type: 'string', default: 'tune' },
    tasks: { type: 'string', default: '80' },
    seed: { type: 'string', default: '1' },
    jobs: { type: 'string', default: '1' },
    'no-resampling': { type: 'boolean', default: false },
    aider: { type: 'string' },
    'aider-tasks': { type: 'string', default: '20' },
  },
});
if (!flags.data || !flags.results) throw new Error('Give --data and --results.');
const once = await openLedger(flags.results);
const limit = pLimit(Number(flags.jobs));
const sideBySide = (items, work) => Promise.all(items.map((item) => limit(work, item)));

async function fairTasks(language: string) {
  const parity = flags.set === 'report' ? 1 : 0;
  const all = readTasks(flags.data, language).filter(({ number }) => number % 2 === parity);
  const fair = [];
  for (const task of shuffled(all, seededRandom(language))) {
    if (fair.length >= Number(flags.tasks) / 2) break;
    if (await once(`${task.task_id} fair`, () => isFair(task))) fair.push(task);
  }
  return fair;
}

function solve(task, options: (string | number)[]) {
  return once(`${task.task_id} ${options.join(' ')}`, async () => {
    const { source, program } = LANGUAGES[task.language];
    const command = ['solve', requestFor(task), '--no-learn', '--test-timeout', 10, ...options];
    // A bug that hangs the suite gives no baseline, which counts against us.
    const run = await grpo(workspaceOf(task).root, command, { quiet: true, expected: ['tests'] });

    const candidates = [];
    for (const { diff, reward, firstReward, attempt, usage, note, state } of run.candidates) {
      if (state === 'faulted') throw new Error(`${task.task_id}: ${note}`);
      const own = parsePatch(diff).find(({ newFileName }) => newFileName === `b/${source}`);
      const fixed = own && applyPatch(program(task), own);
      const right = Boolean(fixed) && (await passes(task, fixed, task.test));
      const tokens = totalTokens(usage);
      candidates.push({ right, reward, firstReward, attempt, tokens, note, diff });
    }
    console.error(`${task.task_id} ${options.join(' ')}: ${run.verdict}`);
    const winner = run.verdict === 'solved' ? run.winner : null;
    return { model: run.plan?.model, message: run.message, winner, candidates };
  });
}

function report(what: string, outcomes: number[], tokens?: number[]) {
  const cost = tokens ? `, at ${Math.round(mean(tokens))} tokens a task` : '';
  console.log(
    `${what}: ${sum(outcomes)} of ${outcomes.length}, ${written(rateOf(outcomes))}${cost}`,
  );
}

function reportSolves(what: string, some) {
  const tokens = some.map(({ run }) => tokensOf(run.candidates));
  report(
    what,
    some.map(({ run }) => isRight(run)),
    tokens,
  );
}

function reportRival(what: string, some, results) {
  report(
    what,
    results.map(({ right }) => Number(right)),
    results.map(({ tokens }) => tokens),
  );
  const leads = some.map(({ run }, index) => isRight(run) - Number(results[index].right));
  console.log(`  Our lead, in points: ${written(differenceOf(leads), signedPoints)}`);
}

/** Allows one more attempt at a time, until resampling has spent what the solves did. */
async function compareResampling(rows) {
  const budget = sum(rows.map(({ run }) => tokensOf(run.candidates)));
  for (let most = 1; ; most++) {
    const short = rows.filter(
      ({ run, fresh }) =>
        needsRepair(run) && fresh.length < most && !fresh.some(({ reward }) => reward === 1),
    );
    const options = [
      '--candidates',
      WAVE,
      '--repairs',
      0,
      '--seed',
      Number(flags.seed) + 1000 * most,
    ];
    await sideBySide(short, async ({ task, fresh }) => {
      fresh.push(...(await solve(task, options)).candidates);
    });
    const results = rows.map((row) => resampled(row, most));
    if (tokensOf(results) >= budget || most === WAVE * MOST_WAVES) {
      return reportRival(`Resampling, up to ${most} more attempts`, rows, results);
    }
  }
}

/** One task at a time, so that the relay's count of tokens is that task's. */
async function playAider(tasks) {
  const relay = await startRelay();
  const results = [];
  for (const task of tasks) {
    const work = () => solveWithAider(task, { program: flags.aider, relay });
    results.push(await once(`${task.task_id} aider`, work));
  }
  await relay.close();
  return results;
}

// The languages take turns, so that any first part of the list is half of each.
const [python, js] = [await fairTasks('python'), await fairTasks('js')];
const tasks = python.flatMap((one, index) => (js[index] ? [one, js[index]] : []));
const aider = flags.aider && limit(playAider, tasks.slice(0, Number(flags['aider-tasks'])));
const rows = await sideBySide(tasks, async (task) => ({
  task,
  run: await solve(task, ['--seed', flags.seed]),
  fresh: [],
}));

const { model } = rows.find(({ run }) => run.model).run;
console.log(`${model}, the ${flags.set} set, with 95% intervals`);
reportSolves('Solved', rows);
for (const language of Object.keys(LANGUAGES)) {
  reportSolves(
    `  ${language}`,
    rows.filter(({ task }) => task.language === language),
  );
}
const among = (isIn) => rows.filter(({ run }) => isIn(run)).map(({ run }) => isRight(run));
report(
  '  With no repair',
  rows.map(({ run }) => firstAttempts(run).right),
);
report(
  'The chosen one is right, when any is',
  among(({ candidates }) => candidates.some(({ right }) => right)),
);
report(
  'It is right, when the examples pass',
  among(({ winner }) => winner !== null),
);

if (!flags['no-resampling']) await compareResampling(rows);
if (aider) {
  const results = await aider;
  const shared = rows.slice(0, results.length);
  reportSolves("Solved, of Aider's tasks", shared);
  reportRival('Aider', shared, results);
}
