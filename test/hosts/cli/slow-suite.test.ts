import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { closeModels, developer } from '../../support/cli';
import { manifest } from '../../support/projects';
import { temporaryFolder } from '../../support/repository';
import { block } from '../../support/scripted-model';

const HEAD = "const assert = require('node:assert');\nconst { it } = require('node:test');\n";
const CALC = `${HEAD}const calc = require('../src/calc.js');\n`;

/** Only a run of the whole suite gets to `far.test.js`, which leaves a mark each time. */
const filesWith = (log: string) => ({
  'package.json': manifest({ test: 'node --test' }),
  'src/calc.js': [
    'add = (a, b) => a - b',
    'negate = (n) => n',
    'double = (n) => n * 2',
    'half = (n) => n / 2',
  ]
    .map((definition) => `exports.${definition};\n`)
    .join(''),
  'src/shares.js': "exports.each = (total) => require('./calc.js').half(total);\n",
  'test/wanted.test.js': `${CALC}
it('adds', () => assert.equal(calc.add(2, 3), 5));
it('negates', () => assert.equal(calc.negate(2), -2));`,
  'test/calc.test.js': `${CALC}it('doubles', () => assert.equal(calc.double(4), 8));`,
  'test/far.test.js': `${HEAD}
require('node:fs').appendFileSync(${JSON.stringify(log)}, 'x');
for (const n of [1, 2, 3, 4]) it('shares ' + n, () => assert.equal(require('../src/shares.js').each(2 * n), n));`,
});

const edit = (name: string, before: string, after: string) =>
  block('src/calc.js', `exports.${name} = ${before};`, `exports.${name} = ${after};`);
const ADD = edit('add', '(a, b) => a - b', '(a, b) => a + b');
const NEGATE = edit('negate', '(n) => n', '(n) => -n');
const NEAR_HARM = edit('double', '(n) => n * 2', '(n) => n * 3');
const FAR_HARM = edit('half', '(n) => n / 2', '(n) => n / 4');

/** A project whose remembered baseline says that it took ten minutes. */
async function solveSlowly(candidates: string[]) {
  const log = join(temporaryFolder(), 'log');
  const user = await developer(filesWith(log), { candidates });
  await user.grpo('doctor', '--no-confine');

  const cache = user.environment.GRPO_CACHE_DIR;
  const names = readdirSync(cache, { recursive: true, encoding: 'utf8' });
  const path = join(
    cache,
    names.find((name) => /baselines\/.*\.json$/.test(name))!,
  );
  const baseline = JSON.parse(readFileSync(path, 'utf8'));
  writeFileSync(path, JSON.stringify({ ...baseline, durationMs: 600_000 }));
  writeFileSync(log, '');

  const { stdout, stderr } = await user.grpo(
    ...['solve', 'Mend the sums.', '--no-confine', '--no-learn', '--json'],
    ...['--repairs', '0', '--candidates', `${candidates.length}`],
  );
  return { user, run: JSON.parse(stdout), stderr, wholeRuns: readFileSync(log, 'utf8').length };
}

describe('a solve with a slow suite', () => {
  afterEach(closeModels);

  it('runs the whole suite only for the patch that could win', async () => {
    const { user, run, stderr, wholeRuns } = await solveSlowly([
      ADD,
      ADD + NEGATE + NEAR_HARM,
      ADD + NEGATE,
    ]);
    const [harmful, partial, right] = run.candidates.toSorted((a, b) => a.reward - b.reward);

    assert.equal(wholeRuns, 1);
    assert.deepEqual([run.verdict, run.winner], ['solved', right.index]);
    assert.deepEqual(harmful.broken, ['test/calc.test.js > doubles']);
    assert.match(stderr, /running the targets\n[^]*related tests\n[^]*the whole suite\n/);

    const { stdout } = await user.grpo('apply', '--candidate', `${partial.index + 1}`);
    assert.match(
      stdout,
      /unsolved: .* fixes 1 of 2 targets, and may break tests that were not run/,
    );
  });

  it('lets no patch win before the whole suite has passed', async () => {
    const { run } = await solveSlowly([ADD + NEGATE + FAR_HARM, NEGATE + FAR_HARM, ADD]);
    const winner = run.candidates[run.winner];

    assert.equal(run.verdict, 'partial');
    assert.deepEqual([winner.fixed, winner.deferred], [['test/wanted.test.js > adds'], undefined]);
    assert.deepEqual(run.candidates.map(({ broken }) => broken.length).sort(), [0, 4, 4]);
  });
});
