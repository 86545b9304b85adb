/**
 * Runs `grpo demo` over seeds, with whichever model is set. The results file lets it resume.
 *
 *   demo RESULTS.jsonl [SEEDS]
 */
import { execa } from 'execa';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { CLI } from '../support/cli';

const [file, seeds = '10'] = process.argv.slice(2);
const finished = () =>
  existsSync(file)
    ? readFileSync(file, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
    : [];

for (let seed = finished().length + 1; seed <= Number(seeds); seed++) {
  const args = [CLI, 'demo', '--seed', `${seed}`, '--json'];
  const { stdout } = await execa(process.execPath, args, { reject: false, stderr: 'inherit' });
  appendFileSync(file, `${JSON.stringify(JSON.parse(stdout))}\n`);
}

const demos = finished().map(({ runs }) => runs);
const report = (what, among, holds) =>
  console.log(`${what}: ${among.filter(holds).length} of ${among.length}`);
const taught = demos
  .filter(([first]) => first.learned.length > 0)
  .flatMap(([, second]) => second.candidates);
const passedAtOnce = ({ firstReward }) => firstReward === 1;

report('First task solved', demos, ([first]) => first.verdict === 'solved');
report('First task left a lesson', demos, ([first]) => first.learned.length > 0);
report('Second task solved', demos, ([, second]) => second?.verdict === 'solved');
report(
  'Its first attempts that passed, with the lesson',
  taught.filter(({ lessons }) => lessons.length > 0),
  passedAtOnce,
);
report(
  'Its first attempts that passed, without it',
  taught.filter(({ lessons }) => lessons.length === 0),
  passedAtOnce,
);
for (const [first] of demos) for (const { text } of first.learned) console.log(`  ${text}`);
