/**
 * How much of a four-candidate solve's input the provider reads from its cache, on mocks that account
 * for it as each provider documents. The repository is a small bug beside some of this source. Each
 * scripted candidate reads files of its own, one a step, then edits, tests and sums up.
 *
 *   caching [--steps 4,8,16]
 */
import { execa } from 'execa';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { percent } from '../../src/training/figures';
import { cleanEnvironment, CLI } from '../support/cli';
import { PROJECTS } from '../support/projects';
import { PROVIDERS, startProvider, type Asked } from '../support/providers/provider';
import { git, makeRepository } from '../support/repository';

const { values: flags } = parseArgs({ options: { steps: { type: 'string', default: '4,8,16' } } });

const CHECKOUT = join(import.meta.dirname, '../..');
const paths = git(CHECKOUT, 'ls-files', 'src/solve').trim().split('\n');
const { files, source, buggy, fixed } = PROJECTS.node;
const sources = Object.fromEntries(paths.map((path) => [path, readFileSync(join(CHECKOUT, path))]));

const step = (name: string, input = {}) => ({ calls: [{ name, arguments: input }] });
const LAST_STEPS = [
  step('edit', { path: source, old_text: buggy, new_text: fixed }),
  step('run_tests'),
  'It subtracted.',
];

async function cachedShare({ name, protocol }, steps: number) {
  let reads = 0;
  function script({ step: done, tools }: Asked) {
    if (tools.length === 0) return '{ "operations": [] }';
    const last = LAST_STEPS[done - (steps - LAST_STEPS.length)];
    return last ?? step('read', { path: paths[reads++ % paths.length] });
  }
  const provider = await startProvider(script);
  const { stdout } = await execa(
    process.execPath,
    [CLI, 'solve', 'Make add add.', '--seed=1', '--json'],
    {
      cwd: makeRepository({ ...sources, ...files }).root,
      extendEnv: false,
      env: {
        ...cleanEnvironment(),
        OPENAI_BASE_URL: provider.baseUrl,
        OPENAI_API_KEY: 'scripted',
        GRPO_MODEL: name,
        GRPO_PROTOCOL: protocol,
        // As for a hosted endpoint.
        GRPO_CONCURRENT_REQUESTS: '8',
      },
    },
  );
  await provider.close();

  const { verdict, message } = JSON.parse(stdout);
  if (verdict !== 'solved') throw new Error(message);
  const total = (key: string) =>
    provider.requests.reduce((sum, { charge }) => sum + charge[key], 0);
  return {
    'first prompt': provider.requests[0].charge.input,
    input: total('input'),
    cached: percent(total('cached') / total('input')),
  };
}

const rows = [];
for (const provider of ['OpenAI', 'Anthropic', 'OpenRouter']) {
  for (const steps of flags.steps.split(',').map(Number)) {
    rows.push({ provider, steps, ...(await cachedShare(PROVIDERS[provider], steps)) });
  }
}
console.table(rows);
