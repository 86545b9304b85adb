/**
 * A warm one-candidate `grpo solve` against its floor: one call to a scripted model of fixed latency,
 * and two runs of a mocha suite of fixed length. FOLDER is a real `node_modules` that holds mocha.
 * It needs GNU time.
 *
 *   overhead --dependencies FOLDER [--files 5000] [--latency 4] [--suite 2] [--rounds 5]
 */
import { execa } from 'execa';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { cleanEnvironment, CLI } from '../support/cli';
import { PROJECTS } from '../support/projects';
import { makeRepository } from '../support/repository';
import { block, startScriptedModel } from '../support/scripted-model';
import { filler, median, timed } from './support/timing';

const { values: flags } = parseArgs({
  options: {
    dependencies: { type: 'string' },
    files: { type: 'string', default: '5000' },
    latency: { type: 'string', default: '4' },
    suite: { type: 'string', default: '2' },
    rounds: { type: 'string', default: '5' },
  },
});
if (!flags.dependencies) throw new Error('Give --dependencies.');

const { files, source, buggy, fixed } = PROJECTS.mocha;
const repository = makeRepository({
  ...filler(Number(flags.files)),
  ...files,
  'test/slow.test.js': `it('takes its time', (done) => void setTimeout(done, ${flags.suite} * 1000)).timeout(0);\n`,
});
const { root } = repository;
cpSync(flags.dependencies, join(root, 'node_modules'), { recursive: true, verbatimSymlinks: true });

let calledAt: number[] = [];
const model = await startScriptedModel(async () => {
  calledAt.push(performance.now());
  await sleep(Number(flags.latency) * 1000);
  return block(source, buggy, fixed);
});
const env = { ...cleanEnvironment(), GRPO_MODEL: 'scripted', OPENAI_BASE_URL: model.baseUrl };
const options = { cwd: root, env, extendEnv: false, reject: false };

async function round(number: number) {
  // Work in progress, so that neither the snapshot nor the baseline is known.
  repository.write(filler(20, `round ${number}`));
  calledAt = [];
  const command = [process.execPath, CLI, 'solve', 'Make add add.', '--candidates', '1', '--json'];
  const start = performance.now();
  const [{ stdout, stderr }, solve] = await timed(() =>
    execa('/usr/bin/time', ['-f', '%M', ...command], options),
  );
  const run = JSON.parse(stdout);
  if (run.verdict !== 'solved') throw new Error(run.message);
  if (calledAt.length !== 1) throw new Error(`The model was called ${calledAt.length} times.`);

  const [, suite] = await timed(() => execa('node_modules/.bin/mocha', options));
  return {
    solve,
    floor: Number(flags.latency) + 2 * suite,
    untilCall: (calledAt[0] - start) / 1000,
    megabytes: Number(stderr.split('\n').at(-1)) / 1024,
  };
}

const cold = await round(0);
const warm = [];
for (let number = 1; number <= Number(flags.rounds); number++) warm.push(await round(number));
await model.close();

const over = (figure) => Number(median(warm.map(figure)).toFixed(2));
const ratios = warm.map(({ solve, floor }) => solve / floor);
console.log(`${flags.files} files; after the first solve, medians of ${warm.length} rounds.`);
console.table({
  'first solve, s': Number(cold.solve.toFixed(2)),
  'warm solve, s': over(({ solve }) => solve),
  'until the model is called, s': over(({ untilCall }) => untilCall),
  'floor, s': over(({ floor }) => floor),
  ratio: over((_, index) => ratios[index]),
  'lowest ratio': Number(Math.min(...ratios).toFixed(2)),
  'highest ratio': Number(Math.max(...ratios).toFixed(2)),
  'peak memory, MB': Math.round(Math.max(...warm.map(({ megabytes }) => megabytes))),
});
