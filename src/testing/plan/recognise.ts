import type { SessionTool } from '../environments/sessions';
import { inFolder, type Project } from '../project';
import { RUNNERS } from '../runners/runners';
import { isAssignment, joinWords, optionValues, programName, type Word } from '../shell';
import type { Call } from '../step';

/** Programs that start the command which follows them, and pass its arguments on. */
const WRAPPER =
  /^(env|time|cross-env|dotenv|env-cmd|c8|nyc|npx|pnpx|bunx|npm|pnpm|yarn|bun|node|tsx|xvfb-run|timeout|uvx?|pipx|poetry|pipenv|pdm|hatch|conda|coverage|python[\d.]*|py)$/;

/** Finds the test runner that a simple command starts, behind any wrappers. */
export function recogniseCall(words: readonly Word[]): { runner: string; call: Call } | undefined {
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
): { runner: string; length: number } | undefined {
  const program = programName(words[index]);
  const args = words.slice(index + 1).map(({ value }) => value);
  const previous = words[index - 1]?.value ?? '';

  // In `uv run --with pytest pytest` and `node scripts/jest.js`, the name is not the runner.
  const isOwnScript = /^(?!.*node_modules).*\.[cm]?js$/.test(words[index]?.value ?? '');
  if (isOwnScript || /^--(with|group|extra|package)$/.test(previous)) return undefined;

  for (const { name, wordsToStart } of RUNNERS) {
    const length = wordsToStart?.({ program, args, previous });
    if (length) return { runner: name, length };
  }
  return undefined;
}

/** The runner that a script which we cannot take apart seems to start. */
export function mentionedRunner(source: string): string | undefined {
  const commands = commandsIn(source);
  return RUNNERS.find(({ mention }) => mention?.test(commands))?.name;
}

const SESSION_TOOL = /(?:^|[\s;&|(/])([tn]ox)(?=$|[\s;&|)])/;

/** Which of tox and nox a script seems to start. */
export function sessionToolIn(source: string): SessionTool | undefined {
  return SESSION_TOOL.exec(commandsIn(source))?.[1] as SessionTool | undefined;
}

/** The same of one command, behind any wrappers. */
export function sessionToolOf(words: readonly Word[]): SessionTool | undefined {
  return sessionToolIn(unwrapped(words).split(' ')[0] ?? '');
}

/** A script without the lines that only speak of programs. */
export function commandsIn(source: string): string {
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
