import { Fault } from '../../base/fault';
import { shortHash } from '../../base/hash';
import { listSome } from '../../base/text/text';
import { wordsOf } from '../../base/text/words';
import { enclosingIds } from '../../testing/comparison';
import type { TestResult } from '../../testing/test-run';

/** Words that any task or test may hold, and so single none out. */
const EMPTY_WORDS = new Set(
  wordsOf('fix make pass fail failing test tests spec bug broken green red all should src lib'),
);

const ASKS_FOR_ALL = /\b(all|every|both)( of)?( the)?( \w+)? (tests?|failures?)\b/i;

const ASKS_FOR_CHECKS = /\b((all|the|failing|red) checks|CI (is red|green|pass(es)?))\b/i;

/** How a task speaks of a check without its name. "Format" and "type" alone are everyday words. */
const CHECK_SUBJECTS = [
  {
    tools: /\b(\w*lint|ruff|flake8|biome|clippy|vet|staticcheck|shellcheck|xo)\b/,
    subject: /\blint(ers?|ing|s)?\b/i,
  },
  {
    tools: /\b(tsc|tsd|mypy|pyright|type-?check)\b/,
    subject: /\btyp(e|ing)[- ]?(errors|check(s|er|ing)?)\b/i,
  },
  {
    tools: /\b(prettier|isort|gofmt|rustfmt|black(?= )|ruff format|cargo fmt)\b/,
    subject: /\b(reformat the code|code (style|formatting)|format(ting)? check)\b/i,
  },
];

/** The failures that the user named. An exact id or name wins over a part of one. */
export function namedTargets(
  names: readonly string[],
  failing: readonly TestResult[],
): TestResult[] {
  const chosen = names.flatMap((name) => {
    const matches = testsNamed(name, failing);
    if (matches.length > 0) return matches;

    const ids = failing.map((test) => test.id);
    throw new Fault(
      'usage',
      `No steadily failing test matches the target "${name}".`,
      ids.length > 0
        ? `Name one of these: ${listSome(ids, 8)}.`
        : 'No test fails now; write one that does, or leave the target out.',
    );
  });
  return failing.filter((test) => chosen.includes(test));
}

export function testsNamed(name: string, tests: readonly TestResult[]): TestResult[] {
  const exact = tests.filter((test) => test.id === name || test.name === name);
  if (exact.length > 0) return exact;
  const part = name.replaceAll('::', ' > ').toLowerCase();
  return tests.filter((test) => test.id.replaceAll('::', ' > ').toLowerCase().includes(part));
}

/** The failures that a task is about, or all but the checks when it singles none out. */
export function proposeTargets(task: string, failing: readonly TestResult[]): TestResult[] {
  const about = failuresAbout(task, failing);
  return about.length > 0 ? about : failing.filter((test) => !isCheck(test));
}

/** A check that is red already is often left so on purpose, so the task must ask for it. */
export function failuresAbout(task: string, failing: readonly TestResult[]): TestResult[] {
  const checks = failing.filter((test) => isCheck(test) && asksForCheck(task, test));
  const tests = failing.filter((test) => !isCheck(test));
  const about = new Set([...checks, ...withEnclosing(testsAbout(task, tests), tests)]);
  return failing.filter((test) => about.has(test));
}

/**
 * A test that fails through chosen subtests alone must pass too. It stands for the subtests that it
 * did not get to, which nothing else would keep a patch from breaking.
 */
function withEnclosing(
  chosen: readonly TestResult[],
  failing: readonly TestResult[],
): TestResult[] {
  const around = new Set(chosen.flatMap(({ id }) => enclosingIds(id)));
  const taken = new Set(chosen);
  const others = failing.filter((test) => !taken.has(test) && !around.has(test.id));
  const aroundOthers = new Set(others.flatMap(({ id }) => enclosingIds(id)));
  return [...chosen, ...failing.filter(({ id }) => around.has(id) && !aroundOthers.has(id))];
}

function isCheck({ findings }: TestResult): boolean {
  return findings !== undefined;
}

function asksForCheck(task: string, { name }: TestResult): boolean {
  const isQuoted = /\s/.test(name) && task.includes(name);
  return (
    isQuoted ||
    ASKS_FOR_CHECKS.test(task) ||
    CHECK_SUBJECTS.some(({ tools, subject }) => {
      const tool = tools.exec(name)?.[0];
      return tool && (subject.test(task) || new RegExp(`\\b${tool}\\b`, 'i').test(task));
    })
  );
}

/**
 * One wrongly left out could let half a fix pass as solved, so a failure that shares a word with the
 * task is left out only if the task quotes other tests, or tests elsewhere, that account for that word
 * and more. Nor is it left out where the task's words have picked another test of its file.
 */
function testsAbout(task: string, failing: readonly TestResult[]): TestResult[] {
  const asked = new Set(wordsOf(task).filter((word) => !EMPTY_WORDS.has(word)));
  if (ASKS_FOR_ALL.test(task) || asked.size === 0) return [...failing];

  const matches = failing
    .map((test) => ({
      test,
      isQuoted: quotes(task, test),
      words: [...new Set(wordsOf(test.id))].filter((word) => asked.has(word)),
    }))
    .filter(({ words, isQuoted }) => isQuoted || words.length > 0);

  const about = matches.filter(
    ({ test, words, isQuoted }) =>
      isQuoted ||
      !matches.some(
        (other) =>
          (other.isQuoted || other.test.unit !== test.unit) &&
          other.words.length > words.length &&
          words.every((word) => other.words.includes(word)),
      ),
  );
  const units = new Set(about.filter(({ isQuoted }) => !isQuoted).map(({ test }) => test.unit));
  const beside = matches.filter((match) => about.includes(match) || units.has(match.test.unit));
  return beside.map(({ test }) => test);
}

/** Tells a repeat of a task from a new one, however the request was worded. */
export function taskKey(task: string, targets: readonly TestResult[]): string {
  // One command stands for every task of a suite that has no per-test results.
  const wording = targets.some((target) => target.kind === 'test') ? '' : task;
  return shortHash(JSON.stringify([wording, targets.map((target) => target.id).sort()]), 12);
}

export function quotes(task: string, test: TestResult): boolean {
  const ownName = test.name.split(/ > |::/).at(-1) ?? '';
  const isDistinctive = ownName.length >= 8 && /[ _]|^Test/.test(ownName);
  if (test.kind !== 'test' || !isDistinctive) return false;
  const at = task.indexOf(ownName);
  return at >= 0 && !/\w/.test(task.charAt(at + ownName.length));
}
