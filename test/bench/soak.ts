/**
 * Many solves in one language server, by candidates that use tools and a shell, with faults of the
 * endpoint, hangs and cancels mixed in. It needs Linux, and exits with 1 if a promise is broken.
 *
 *   soak [--solves 200] [--seed 1] [--no-confine]
 */
import { execa } from 'execa';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { CancellationTokenSource } from 'vscode-languageserver/node';
import { integerBelow, seededRandom, shuffled } from '../../src/base/random';
import { workspacesFolder } from '../../src/workspace/cache-layout';
import { startEditor } from '../hosts/vscode/server/editor';
import { cleanEnvironment, isAttempt } from '../support/cli';
import { fingerprint } from '../support/fingerprint';
import { PROJECTS } from '../support/projects';
import { makeRepository } from '../support/repository';
import { startScriptedModel } from '../support/scripted-model';
import { DAEMON, nextStep, RIGHT, TROUBLES } from './soak/troubles';

const { values: flags } = parseArgs({
  options: {
    solves: { type: 'string', default: '200' },
    seed: { type: 'string', default: '1' },
    'no-confine': { type: 'boolean', default: false },
  },
});
/** Over the second half, when all that is capped has met its cap. */
const MOST_GROWTH = 1.2;

const solves = Number(flags.solves);
const random = seededRandom(flags.seed);

const word = () => Array.from({ length: 6 }, () => 'abcdefghik'[integerBelow(10, random)]).join('');
const lesson = () =>
  `When ${word()} meets ${word()} in package.json, prefer ${word()} over ${word()} ${word()}.`;

let replies = [];
const model = await startScriptedModel((request, response) => {
  model.requests.length = 0;
  if (!isAttempt(request)) return JSON.stringify({ operations: [{ op: 'add', text: lesson() }] });
  return nextStep(request.body) ?? (replies.length > 1 ? replies.shift() : replies[0])(response);
});

const repository = makeRepository({
  ...PROJECTS.node.files,
  // Evolution would take its replies from the script of whichever solve it followed.
  '.grpo/config.json': JSON.stringify({
    candidates: 2,
    repairs: 1,
    instructions: { costShare: 0 },
  }),
});
const env = cleanEnvironment();
const editor = await startEditor(repository.root, { env });
editor.answers.allowTests = () => true;
const settings = {
  model: { name: 'scripted', baseUrl: model.baseUrl, requestTimeoutSeconds: 1 },
  tests: { timeoutSeconds: 3, confine: !flags['no-confine'] },
};

async function solve({ cancelWithinMs }) {
  const source = new CancellationTokenSource();
  const timer = cancelWithinMs && setTimeout(() => source.cancel(), random() * cancelWithinMs);
  const reply = await editor.call('solve', { task: 'Make add add.' }, settings, source.token);
  clearTimeout(timer);
  return { ...reply, wasCancelled: source.token.isCancellationRequested };
}

function isTrue({ kind, value: run, wasCancelled }, { verdict }) {
  if (kind !== 'done') return kind === 'cancelled' && wasCancelled;
  const isFixed = run.candidates[run.winner]?.diff.includes(`return ${RIGHT};`);
  return run.verdict === verdict && (verdict !== 'solved' || isFixed);
}

async function strays() {
  const { stdout } = await execa('ps', ['-Ao', 'ppid=,args=']);
  const isStray = (line) => parseInt(line) === editor.pid || line.includes(DAEMON);
  return stdout.split('\n').filter(isStray);
}

async function footprint() {
  const kilobytesIn = async (folder) => parseInt((await execa('du', ['-sk', folder])).stdout);
  const status = readFileSync(`/proc/${editor.pid}/status`, 'utf8');
  return {
    'memory, MB': Math.round(Number(/VmRSS:\s*(\d+)/.exec(status)[1]) / 1024),
    'open files': readdirSync(`/proc/${editor.pid}/fd`).length,
    'cache, KB': await kilobytesIn(env.GRPO_CACHE_DIR),
    '.grpo, KB': await kilobytesIn(join(repository.root, '.grpo')),
  };
}

const names = Object.keys(TROUBLES);
const plan = shuffled(
  Array.from({ length: solves }, (_, index) => names[index % names.length]),
  random,
);
const broken = [];
const learned = [];
const endings = {};
const footprints = {};

for (const [index, name] of plan.entries()) {
  repository.write({ 'notes.txt': `Work in progress, ${index}.\n` });
  const before = fingerprint(repository.root);
  replies = [...TROUBLES[name].replies];
  const reply = await solve(TROUBLES[name]);

  const ending = reply.value?.verdict ?? reply.kind;
  endings[ending] = (endings[ending] ?? 0) + 1;
  learned.push(...(reply.value?.learned ?? []).filter(({ op }) => op === 'add'));

  const complain = (what) => broken.push(`Solve ${index + 1}, with ${name}: ${what}`);
  if (!isTrue(reply, TROUBLES[name]))
    complain(`${ending}. ${(reply.value ?? reply.problem)?.message}`);
  if (!isDeepStrictEqual(fingerprint(repository.root), before)) complain('the tree changed.');
  for (const stray of await strays()) complain(`it left ${stray}`);
  if ((index + 1) % Math.ceil(solves / 8) === 0) {
    footprints[index + 1] = await footprint();
    // The cache is swept once an hour. This stands for that hour.
    rmSync(join(workspacesFolder(env.GRPO_CACHE_DIR), 'last-sweep'), { force: true });
  }
}

const samples = Object.values(footprints);
for (const what of ['memory, MB', 'open files', 'cache, KB']) {
  const [halfway, last] = [samples[samples.length >> 1][what], samples.at(-1)[what]];
  if (last > MOST_GROWTH * halfway) broken.push(`${what} grew from ${halfway} to ${last}.`);
}

const { lessons, problems } = (await editor.call('library', { findStale: false })).value;
for (const { id, text } of learned) {
  if (!lessons.some((kept) => kept.id === id && kept.text === text)) broken.push(`Lost: ${id}`);
}
broken.push(...problems.map(({ file, message }) => `${file}: ${message}`));
if (learned.length === 0) broken.push('No lesson was learned, so none could be lost.');
await editor.close();
await model.close();

console.log(`${solves} solves, which learned ${learned.length} lessons:`, endings);
console.table(footprints);
console.log(broken.join('\n') || 'No false verdict, lost lesson, stray process or changed tree.');
process.exitCode = broken.length > 0 ? 1 : 0;
