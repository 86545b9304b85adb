import type { RunnerName } from '../../../core/config';
import { inFolder, type Project } from '../project';
import { isAssignment, joinWords, optionValues, programName, type Word } from './shell';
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
  const commands = commandsIn(source);
  return MENTIONS.find(([, pattern]) => pattern.test(commands))?.[0];
}

function commandsIn(source: string): string {
  return source
    .replace(/(^|\s)#.*$/gm, '')
    .replace(/\b(echo|printf|pip3? install)\b[^;&|\n]*/g, '');
}

const CHECKERS = [
  'eslint|prettier|biome|oxlint|standard|xo|stylelint|tsd|knip|publint|markdownlint|cspell',
  'ruff|flake8|mypy|pyright|pylint|black|isort|pycodestyle|pyflakes|bandit|codespell',
  'golangci-lint|staticcheck|gofmt|shellcheck|yamllint|rubocop',
].join('|');
const CHECKER = new RegExp(
  `^((${CHECKERS})( |$)|(vue-)?tsc\\b.* --noEmit\\b|go vet\\b|cargo( \\+\\S+)? (clippy|fmt)\\b)`,
);
const CHECKER_MENTION = new RegExp(`\\b(${CHECKERS}|tsc|vet|clippy|fmt|lint)\\b`);

/** A command from the program that does its work: `ruff check` for `uv run --frozen ruff check`. */
function unwrapped(words: readonly Word[]): string {
  const isLeadIn = (word: Word): boolean =>
    isAssignment(word) || WRAPPER.test(programName(word)) || /^(-|(run|exec|x)$)/.test(word.value);
  const [program, ...args] = words.slice(words.findIndex((word) => !isLeadIn(word)));
  return [programName(program), ...args.map(({ value }) => value)].join(' ');
}

/** Whether a command only inspects the code, so that the tests do not depend on it. */
export function isChecker(words: readonly Word[]): boolean {
  return CHECKER.test(unwrapped(words));
}

/** Whether it is `tsc`, and its settings keep it from building anything. */
export async function onlyChecksTypes(
  project: Project,
  folder: string,
  words: readonly Word[],
): Promise<boolean> {
  if (!/^(vue-)?tsc( |$)/.test(unwrapped(words))) return false;
  const [named = '.'] = optionValues(words, ['-p', '--project']);
  const path = inFolder(folder, named, named.endsWith('.json') ? '' : 'tsconfig.json');
  return /^[^/\n]*"noEmit"\s*:\s*true/m.test(await project.text(path));
}

export function mentionsChecker(source: string): boolean {
  return CHECKER_MENTION.test(commandsIn(source));
}

const BUILDER =
  /^((tsc|babel|esbuild|rollup|webpack|tsup|unbuild|rimraf|rm|mkdir|cp|cmake|echo|cc|gcc|g\+\+|clang|javac)( |$)|(go|cargo|vite) build\b)/;

export function isBuilder(words: readonly Word[]): boolean {
  return BUILDER.test(unwrapped(words));
}

/** A candidate may add no test, so a threshold would fail a right patch. */
export function isCoverageReport(words: readonly Word[]): boolean {
  return /^(?:npx |python3? -m |(?:uv|poetry) run )?(?:nyc|c8|coverage) (?:check-coverage|report)\b/.test(
    joinWords(words),
  );
}

/** What the name of a script or a target tells. `check` alone is the GNU word for the tests. */
export function roleOfName(name: string): 'build' | 'check' | undefined {
  const has = (words: string): boolean =>
    new RegExp(`(?<![a-z])(${words})(?![a-z])`, 'i').test(name);
  if (has('build|compile|gen|generate|install|setup')) return 'build';
  if (has('lint(er)?|fmt|format|vet|style|types|type-?check|check[-_:]\\w+')) {
    return /(^| )(tests?|unit)( |$)/.test(name) ? undefined : 'check';
  }
  return undefined;
}
