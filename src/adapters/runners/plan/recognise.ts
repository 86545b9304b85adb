import type { RunnerName } from '../../../core/config';
import { isAssignment, joinWords, programName, type Word } from './shell';
import type { Call } from './step';

/** Programs that start the command which follows them, and pass its arguments on. */
const WRAPPER =
  /^(env|time|cross-env|dotenv|env-cmd|c8|nyc|npx|pnpx|bunx|npm|pnpm|yarn|bun|node|tsx|xvfb-run|timeout|uv|poetry|pipenv|pdm|hatch|conda|coverage|python[\d.]*|py)$/;

const PROGRAMS = new Map(
  Object.entries<RunnerName>({
    mocha: 'mocha',
    _mocha: 'mocha',
    'ts-mocha': 'mocha',
    jest: 'jest',
    vitest: 'vitest',
    pytest: 'pytest',
    'py.test': 'pytest',
    mvn: 'maven',
    mvnw: 'maven',
    tape: 'tap',
    bats: 'tap',
  }),
);

const MAVEN_TEST_PHASE = /^(test|verify|package|install|integration-test|surefire:test)$/;

/** Finds the test runner that a simple command starts, behind any wrappers. */
export function recogniseCall(
  words: readonly Word[],
): { runner: RunnerName; call: Call } | undefined {
  const first = words.findIndex((word) => !isAssignment(word));

  // These keep appended arguments for themselves, or hand them to several runners.
  if (/^npm (exec|x) (?!.*-- )|^pnpm (-r|--recursive|--filter|-F)/.test(joinWords(words))) {
    return undefined;
  }

  for (let index = Math.max(first, 0); index < words.length; index++) {
    const found = runnerAt(words, index);
    if (found) {
      const end = index + found.length;
      const call = { program: joinWords(words.slice(0, end)), args: words.slice(end) };
      return { runner: found.runner, call };
    }
    if (!WRAPPER.test(programName(words[first]))) break;
  }
  return undefined;
}

function runnerAt(
  words: readonly Word[],
  index: number,
): { runner: RunnerName; length: number } | undefined {
  const name = programName(words[index]);
  const rest = words.slice(index + 1).map(({ value }) => value);
  const previous = words[index - 1]?.value ?? '';

  // In `uv run --with pytest pytest` and `node scripts/jest.js`, the name is not the runner.
  const isOwnScript = /^(?!.*node_modules).*\.[cm]?js$/.test(words[index]?.value ?? '');
  if (isOwnScript || /^--(with|group|extra|package)$/.test(previous)) return undefined;

  const runner = PROGRAMS.get(name);
  if (runner === 'maven' && !mavenRunsTests(rest)) return undefined;
  if (runner) return { runner, length: 1 };
  if (/^(node|tsx)$/.test(name) && rest.includes('--test')) return { runner: 'node', length: 1 };
  if (name === 'unittest' && previous === '-m') return { runner: 'unittest', length: 1 };
  if (name === 'go' && rest[0] === 'test') return { runner: 'go', length: 2 };
  if (name === 'go' && rest[0] === '-C' && rest[2] === 'test') return { runner: 'go', length: 4 };
  if (name === 'react-scripts' && rest[0] === 'test') return { runner: 'jest', length: 2 };
  if (name === 'cargo') {
    const position = rest.findIndex((word) => !/^[+-]/.test(word));
    if (rest[position] === 'test') return { runner: 'cargo', length: position + 2 };
  }
  return undefined;
}

function mavenRunsTests(args: readonly string[]): boolean {
  const skips = args.some((word) => /^-D(skipTests|maven\.test\.skip)(=true)?$/.test(word));
  return !skips && args.some((word) => MAVEN_TEST_PHASE.test(word));
}

const MENTIONS: readonly (readonly [RunnerName, RegExp])[] = [
  ['node', /\b(node|tsx)\b.* --test(?![\w-])/],
  ['mocha', /(?<![\w.-])_?mocha(?![\w./-])/],
  ['jest', /(?<![\w.-])jest(?![\w./-])/],
  ['vitest', /(?<![\w.-])vitest(?![\w./-])/],
  ['pytest', /(?<![\w.-])py\.?test(?![\w./-])/],
  ['unittest', /-m unittest\b/],
  ['go', /(\bgo|\$[({]GO\w*[)}])( -C \S+)? test\b/],
  ['cargo', /(\bcargo|\$[({]CARGO[)}])( \+\S+)? test\b/],
  ['maven', /\bmvnw?\b.* (test|verify)\b/],
];

/** The runner that a script which we cannot take apart seems to start. */
export function mentionedRunner(source: string): RunnerName | undefined {
  const commands = source
    .replace(/(^|\s)#.*$/gm, '')
    .replace(/\b(echo|printf|pip3? install)\b[^;&|\n]*/g, '');
  return MENTIONS.find(([, pattern]) => pattern.test(commands))?.[0];
}

const CHECKER =
  /^(eslint|prettier|biome|oxlint|standard|xo|stylelint|tsd|knip|publint|ruff|flake8|mypy|pyright|pylint|black|golangci-lint)$/;

/** Whether a command only inspects the code, so that the tests do not depend on it. */
export function isChecker(words: readonly Word[]): boolean {
  const line = joinWords(words);
  return (
    words.slice(0, 3).some((word) => CHECKER.test(programName(word))) ||
    /\btsc\b.* --noEmit\b|^go vet\b|^cargo (clippy|fmt)\b/.test(line)
  );
}

const BUILDER = /^(tsc|babel|esbuild|rollup|webpack|tsup|unbuild|rimraf|rm|mkdir|cp|cmake|echo)$/;

export function isBuilder(words: readonly Word[]): boolean {
  return BUILDER.test(programName(words[0]));
}
