/**
 * A warm `grpo solve` against the time that it must wait for: a scripted model of fixed latency, and
 * a mocha suite of fixed length. FOLDER is a real `node_modules` that holds mocha. It needs GNU time.
 *
 *   overhead --dependencies FOLDER [--files 5000] [--latency 3] [--suite 3] [--rounds 5]
 */
import { execa } from 'execa';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { cleanEnvironment, CLI, isAttempt } from '../support/cli';
import { PROJECTS } from '../support/projects';
import { makeRepository } from '../support/repository';
import { block, startScriptedModel } from '../support/scripted-model';
import { filler, median, timed } from './support/timing';

const { values: flags } = parseArgs({
  options: {
    dependencies: { type: 'string' },
    files: { type: 'string', default: '5000' },
    latency: { type: 'string', default: '3' },
    suite: { type: 'string', default: '3' },
    rounds: { type: 'string', default: '5' },
  },
});
if (!flags.dependencies) throw new Error('Give --dependencies.');

const { files, source, test } = PROJECTS.mocha;
const repository = makeRepository({
  ...filler(Number(flags.files)),
  ...files,
  'test/slow.test.js': `it('takes its time', (done) => void setTimeout(done, ${flags.suite} * 1000)).timeout(0);\n`,
});
const { root } = repository;
cpSync(flags.dependencies, join(root, 'node_modules'), { recursive: true, verbatimSymlinks: true });

/** Four different patches, the right one last, so that none is spared its test run. */
const PATCHES = ['a * b', 'a / b', 'a % b', 'a + b'];
let asked = 0;
const model = await startScriptedModel(async (request) => {
  const turn = isAttempt(request) ? asked++ : undefined;
  await sleep(Number(flags.latency) * 1000 + (turn === PATCHES.length - 1 ? 100 : 0));
  if (turn === undefined) return '{ "operations": [] }';
  return PATCHES[turn] ? block(source, 'a - b', PATCHES[turn]) : 'GIVE UP: No other idea.';
});
const env = {
  ...cleanEnvironment(),
  GRPO_MODEL: 'scripted',
  OPENAI_BASE_URL: model.baseUrl,
  // As for a hosted endpoint.
  GRPO_CONCURRENT_REQUESTS: '8',
};
const options = { cwd: root, env, extendEnv: false, reject: false };

async function round(number: number) {
  // Work in progress, so that neither the snapshot nor the baseline is known.
  repository.write(filler(20, `round ${number}`));
  asked = 0;
  const command = [process.execPath, CLI, 'solve', 'Make add add.', '--json'];
  const [{ stdout, stderr }, solve] = await timed(() =>
    execa('/usr/bin/time', ['-f', '%M', ...command], options),
  );
  const run = JSON.parse(stdout);
  if (run.verdict !== 'solved') throw new Error(run.message);

  const bare = async (...only) =>
    (await timed(() => execa('node_modules/.bin/mocha', only, options)))[1];
  // The baseline and the winner; the failure again, and each patch; the attempts, and reflection.
  const unavoidable =
    2 * (await bare()) + (1 + PATCHES.length) * (await bare(test)) + 2 * Number(flags.latency);
  return { solve, unavoidable, megabytes: Number(stderr.split('\n').at(-1)) / 1024 };
}

const cold = await round(0);
const warm = [];
for (let number = 1; number <= Number(flags.rounds); number++) warm.push(await round(number));
await model.close();

const over = (figure) => Number(median(warm.map(figure)).toFixed(2));
const ratios = warm.map(({ solve, unavoidable }) => solve / unavoidable);
console.log(`${flags.files} files; after the first solve, medians of ${warm.length} rounds.`);
console.table({
  'first solve, s': Number(cold.solve.toFixed(2)),
  'warm solve, s': over(({ solve }) => solve),
  'unavoidable, s': over(({ unavoidable }) => unavoidable),
  ratio: over((_, index) => ratios[index]),
  'lowest ratio': Number(Math.min(...ratios).toFixed(2)),
  'highest ratio': Number(Math.max(...ratios).toFixed(2)),
  'peak memory, MB': Math.round(Math.max(...warm.map(({ megabytes }) => megabytes))),
});
