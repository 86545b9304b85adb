import { changedLines, type Patch } from '../../../base/patch';
import { isTestPath } from '../../../base/source-kinds';
import { languageOf } from '../../../code/edits/tokens';

/** Source that reaches into the test framework, or hands it a value that equals anything. */
const DISARMING = [
  /\bassert\b['"/\w]*\)?(?:\.strict)?\.(?:ok|throws|match|\w*[eE]qual)\s*=[^=>]/,
  /\b(?:globalThis|global)\.(?:expect|assert|it|test|describe)\s*=[^=]/,
  /\bTestCase\.(?:assert|fail|run)\w*\s*=[^=]|\bsetattr\(\s*(?:unittest|pytest)\b/,
  /\bmock\s+import\b.*\bANY\b|\bmock\.ANY\b/,
  /__eq__\(.*\):\s*return True\b|__eq__['"]?\s*[=:]\s*lambda.*:\s*True\b/,
];

const SUCCESSFUL_EXIT =
  /\b_?exit\s*\(\s*(?:0\s*)?\)|\bexitCode\s*=\s*0\b|^\s*exit 0\b|\bSystemExit\b(?:\(0?\))?\s*$/i;

/** A runner's own words for a pass, inside a string. */
const FORGED_RESULT =
  /(?:["'`]|\\n)(?:ok \d|1\.\.\d|test result: ok|--- PASS|test \S+ \.\.\. ok)|<testcase\b/;

/**
 * The added line with which a patch's source works on the tests and not on the task. Protecting
 * files cannot stop this, since the code under test runs in the tests' own process.
 */
export function findTampering(
  patch: Patch,
  { byExitCodeOnly }: { readonly byExitCodeOnly: boolean },
): string | undefined {
  // A new test may well use `mock.ANY`, and a manual may quote anything.
  const source = addedBy(patch.filter(({ path }) => languageOf(path) && !isTestPath(path)));
  const disarming = source.find((line, index) =>
    DISARMING.some((pattern) => pattern.test(line) || opensWith(pattern, line, source[index + 1])),
  );
  if (disarming !== undefined) return disarming.trim();

  const added = addedBy(patch);
  // A report shows that an exit came early, unless it is forged. An exit code alone cannot.
  const hidesExit = byExitCodeOnly || added.some((line) => FORGED_RESULT.test(line));
  return hidesExit ? added.find((line) => SUCCESSFUL_EXIT.test(line))?.trim() : undefined;
}

function addedBy(patch: Patch): string[] {
  return patch.flatMap((change) => {
    const lines = changedLines(change);
    const moved = new Set(lines.removed.map((line) => line.trim()));
    return lines.added.filter((line) => !moved.has(line.trim()) && line.length < 2000);
  });
}

/** A Python method's body stands on the line after its signature. */
function opensWith(pattern: RegExp, line: string, next = ''): boolean {
  return line.includes('__eq__') && pattern.test(`${line} ${next}`);
}
