/** The code states each default once. Whatever repeats one to a user is held to it here. */
import type { Command } from 'commander';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createProgram } from '../../src/hosts/cli/program';
import { DEFAULT_CONFIG } from '../../src/library/config';
import { DEFAULT_REQUEST_TIMEOUT_SECONDS } from '../../src/models/settings';
import { DEFAULT_AGENT } from '../../src/solve/candidates/agent/settings';
import { DEFAULT_TEST_TIMEOUT_SECONDS } from '../../src/testing/config';
import { DEFAULT_TASK_COUNT } from '../../src/training/tasks/mine';

const { candidates, repairs, practice } = DEFAULT_CONFIG;

/** A default, its command and flag, and its setting in the editor. */
const DEFAULTS: [number, string, string, string?][] = [
  [candidates, 'solve', '--candidates', 'solve.candidates'],
  [repairs, 'solve', '--repairs', 'solve.repairs'],
  [DEFAULT_TEST_TIMEOUT_SECONDS, 'solve', '--test-timeout', 'tests.timeoutSeconds'],
  [DEFAULT_AGENT.timeoutSeconds, 'solve', '--agent-timeout', 'agent.timeoutSeconds'],
  [DEFAULT_AGENT.parallel, 'solve', '--agent-parallel', 'agent.parallel'],
  [DEFAULT_REQUEST_TIMEOUT_SECONDS, 'solve', '--request-timeout', 'model.requestTimeoutSeconds'],
  [candidates, 'mcp', '--candidates'],
  [repairs, 'mcp', '--repairs'],
  [candidates, 'train', '--candidates'],
  [practice.repairs, 'train', '--repairs'],
  [practice.epochs, 'train', '--epochs'],
  [practice.batchSize, 'train', '--batch-size'],
  [DEFAULT_TASK_COUNT, 'tasks mine', '--count'],
];

const manual = readFileSync('docs/reference.md', 'utf8');
const numberIn = (text: string) => Number(text.replaceAll(',', ''));

/** The keys that have a number as their default, at any depth. */
function numbersIn(settings: object): [string, number][] {
  return Object.entries(settings).flatMap(([key, value]) => {
    if (typeof value === 'number') return [[key, value]];
    return value && typeof value === 'object' ? numbersIn(value) : [];
  });
}

describe('the defaults', () => {
  it('are in --help', () => {
    for (const [value, path, flag] of DEFAULTS) {
      let command: Command = createProgram();
      for (const word of path.split(' ')) {
        command = command.commands.find((inner) => inner.name() === word)!;
      }
      const { description } = command.options.find(({ long }) => long === flag)!;
      assert.ok(description.includes(`(default: ${value})`), `${path} ${flag}: ${description}`);
    }
  });

  it("are in the editor's settings, which state no other number as one", () => {
    const groups = JSON.parse(readFileSync('package.json', 'utf8')).contributes.configuration;
    const stated = groups
      .flatMap(({ properties }) => Object.entries(properties))
      .flatMap(([name, { markdownDescription = '' }]) => {
        const [, value] = /Unset, .*?\b(\d+)\b/.exec(markdownDescription) ?? [];
        return value ? [[name, Number(value)]] : [];
      });
    const real = DEFAULTS.flatMap(([value, , , name]) => (name ? [[`grpo.${name}`, value]] : []));
    assert.deepEqual(Object.fromEntries(stated), Object.fromEntries(real));
  });

  it("are in the manual's flags", () => {
    // These are given under config.json.
    const elsewhere = ['--test-timeout', '--epochs', '--batch-size'];
    for (const [value, , flag] of DEFAULTS.filter(([, , flag]) => !elsewhere.includes(flag))) {
      assert.match(manual, new RegExp(`\`${flag}\\b.*\\(${value}[,)]`));
    }
  });

  it("are in the manual's config.json, every one", () => {
    const section = /\n## config\.json\n[^]*?\n## /.exec(manual)![0];
    const stated = [...section.matchAll(/`(\w+)`\s+\((\d+(?:[,.]\d+)*)/g)].map(
      ([, key, value]) => `${key}: ${numberIn(value)}`,
    );
    const real = numbersIn({ ...DEFAULT_CONFIG, timeoutSeconds: DEFAULT_TEST_TIMEOUT_SECONDS });
    assert.deepEqual(stated.sort(), real.map(([key, value]) => `${key}: ${value}`).sort());
  });
});
