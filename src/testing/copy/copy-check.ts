/**
 * A test that is green for the user and red only in the copy guards nothing, and rewards a patch that
 * works around what is missing. So before any token is spent, the failing tests are run with stand-ins
 * for what the copy lacks. If they then go differently, they depend on it.
 */
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { inspect } from '../../base/disk';
import { Fault } from '../../base/fault';
import { shortHash } from '../../base/hash';
import { isCodePath } from '../../base/source-kinds';
import { escapeRegExp, listSome } from '../../base/text/text';
import { isSettingsPath, stemOf } from '../../workspace/ignored-kinds';
import type { Loan, Withholding } from '../../workspace/slots/slot';
import { STAND_IN } from '../../workspace/slots/stand-ins';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { Cache } from '../cache';
import { failureKind } from '../failures';
import type { Project } from '../project';
import type { TestRequest, TestResult, TestRun } from '../test-run';

interface Copy {
  readonly project: Project;
  readonly snapshot: Snapshot;
  readonly withheld: Withholding;
  readonly run: (request: TestRequest & Loan) => Promise<TestRun>;
  /** Where a check that found nothing is noted, and the key of the baseline that it holds for. */
  readonly remembered: { readonly cache: Cache<boolean>; readonly key: string };
}

export interface CopyCheck {
  /** Throws if a failure is for lack of something that the user has. */
  readonly afterBaseline: (baseline: TestRun, signal: AbortSignal) => Promise<void>;
  /** Rethrows the error of a suite that could not start, naming the file if it lacked one. */
  readonly blameCopy: (error: unknown) => never;
}

/** Runs the failing tests with no patch, and with stand-ins for these. */
type Rerun = (standIns: Withholding) => Promise<TestRun>;

const MOST_TRIED = 30;
/** Past this many, they are not tried one by one. */
const MOST_TRIED_ALONE = 8;

const MISSING =
  /ENOENT|no such file|cannot (find|import|resolve|open)|can't (find|open|read)|no module named|not found|does not exist|failed to (load|resolve)|could not (find|resolve|read)/i;
const ABSOLUTE_PATH =
  /(?:ENOENT[^'\n]*|No such file or directory: |Cannot find module )'(\/[^'\n]+)'|open (\/\S+): no such file/g;

/** The tools read these themselves, so a stand-in would upset any suite. */
const TOOL_VARIABLE =
  /^(PYTHON|(NODE|NPM|YARN|PNPM|PYTEST|PIP|UV|GIT|LD|SSH|XDG|CARGO|MAVEN|JAVA|GRPO|VSCODE|FORCE|NO)_|(TERM|COLORTERM|COLUMNS|LINES|EDITOR|PAGER|DISPLAY|SHLVL|OLDPWD)$)/;

export function createCopyCheck(copy: Copy): CopyCheck {
  const { project, remembered, withheld } = copy;

  return {
    async afterBaseline({ results }, signal) {
      const failures = results.filter(({ status }) => status === 'failed');
      if (failures.length === 0) return;
      checkHiddenFiles(failures.map(({ failure }) => failure).join('\n'), project);

      const missing = await missingFor(failures, copy);
      if (missing.files.length + missing.variables.length === 0) return;
      const changes = missing.files.map((path) => inspect(join(project.origin, path))?.mtimeMs);
      const key = shortHash(JSON.stringify([remembered.key, missing, changes]), 32);
      if (await remembered.cache.get(key)) return;

      const rerun: Rerun = (standIns) => copy.run({ patch: [], only: failures, standIns, signal });
      await checkMissing(failures, { missing, rerun });
      await remembered.cache.set(key, true);
    },

    blameCopy(error) {
      if (!(error instanceof Fault)) throw error;
      const complaints = error.reason.split('\n').filter((line) => MISSING.test(line));
      const files = withheld.files.filter(isNamedIn(complaints.join('\n')));
      if (files.length > 0) throw lacking({ files, variables: [] }, []);
      checkHiddenFiles(error.reason, project);
      throw error;
    },
  };
}

/** What the failures may be for lack of: the user's settings, and whatever the failures name. */
async function missingFor(failures: readonly TestResult[], copy: Copy): Promise<Withholding> {
  const { project, withheld } = copy;
  const testFiles = [...new Set(failures.flatMap(({ file }) => file ?? []))].slice(0, MOST_TRIED);
  const sources = await Promise.all(testFiles.map((path) => project.text(path)));
  const said = failures.map(({ failure }) => failure).join('\n');
  const text = [said, ...sources].join('\n');

  const named = withheld.files.filter(isNamedIn(text));
  const settings = withheld.files.filter(isSettingsPath);
  return {
    files: [...new Set([...named, ...settings])].slice(0, MOST_TRIED),
    variables: await variablesRead(copy, said),
  };
}

async function variablesRead({ snapshot, withheld }: Copy, said: string): Promise<string[]> {
  const names = withheld.variables.filter(
    (name) => /^[A-Z][A-Z\d_]{3,}$/.test(name) && !TOOL_VARIABLE.test(name),
  );
  const matches = await snapshot.search(names, {
    limit: 2000,
    wholeWord: true,
    skip: (path) => !isCodePath(path),
  });
  const lines = matches.map(({ text }) => text).filter((line) => /env/i.test(line));
  const words = new Set([...lines, said].flatMap((line) => line.match(/\w+/g) ?? []));
  return names.filter((name) => words.has(name));
}

/** Throws if the failures depend on anything that the copy lacks. */
async function checkMissing(
  failures: readonly TestResult[],
  { missing, rerun }: { readonly missing: Withholding; readonly rerun: Rerun },
): Promise<void> {
  const withAll = await rerun(missing);
  if (affected(failures, { plain: failures, run: withAll }).length === 0) return;

  // A test may also be flaky, or go differently when it runs alone.
  const { results: plain } = await rerun({ files: [], variables: [] });
  const tests = affected(failures, { plain, run: withAll });
  if (tests.length === 0) return;

  const alone = [
    ...missing.files.map((file) => ({ files: [file], variables: [] })),
    ...missing.variables.map((name) => ({ files: [], variables: [name] })),
  ];
  for (const one of alone.slice(0, MOST_TRIED_ALONE)) {
    const hit = affected(tests, { plain, run: await rerun(one) });
    if (hit.length > 0) throw lacking(one, hit);
  }
  const again = affected(tests, { plain, run: await rerun(missing) });
  if (again.length > 0) throw lacking(missing, again);
}

function affected(
  failures: readonly TestResult[],
  { plain, run }: { readonly plain: readonly TestResult[]; readonly run: TestRun },
): TestResult[] {
  const wording = (result?: TestResult): string => (result?.failure ?? '').replace(/[\d.]+/g, '0');
  return failures.filter((first) => {
    const [without, within] = [plain, run.results].map((results) =>
      results.find(({ id }) => id === first.id),
    );
    if (without?.status !== 'failed') return false;
    if (within?.status !== 'failed' || within.failure?.includes(STAND_IN)) return true;
    // The whole message tells most, unless it changes by itself, as with a temporary path.
    const isSteady = without === first || wording(without) === wording(first);
    return isSteady
      ? wording(within) !== wording(without)
      : failureKind(within.failure ?? '') !== failureKind(without.failure ?? '');
  });
}

/** Confinement hides the home folder and others, whatever git ignores. */
function checkHiddenFiles(text: string, { originTop }: Project): void {
  const paths = [...text.matchAll(ABSOLUTE_PATH)].map(([, quoted, bare]) => quoted ?? bare ?? '');
  const hidden = paths.find((path) => !path.startsWith(originTop) && existsSync(path));
  if (!hidden) return;
  throw new Fault(
    'tests',
    `The tests need ${hidden}, which lies outside the repository and is hidden from them. They would fail only in the private copy.`,
    'Move it into the repository, or run the tests unconfined.',
    [{ kind: 'setting', name: 'tests.confine' }],
  );
}

/** By its own name, its module's, or that of the folder that it lies in. */
function isNamedIn(text: string): (path: string) => boolean {
  const has = (pattern: string): boolean => new RegExp(pattern).test(text);
  const words = new Set(text.match(/[\w.@-]+/g));
  const folders = new Map<string, boolean>();

  return (path) => {
    if (words.has(posix.basename(path))) return true;
    if (isCodePath(path)) return has(`['"/.]${escapeRegExp(stemOf(path))}['"]`);
    const folder = posix.dirname(path);
    const isNamed =
      folders.get(folder) ?? (folder !== '.' && has(`['"/]${escapeRegExp(folder)}/?['"]`));
    folders.set(folder, isNamed);
    return isNamed;
  };
}

function lacking({ files, variables }: Withholding, tests: readonly TestResult[]): Fault {
  const effect =
    tests.length > 0
      ? `these fail without it: ${listSome(tests.map(({ id }) => id))}`
      : 'they cannot start without it';
  const what = listSome([...files, ...variables.map((name) => `the variable ${name}`)]);
  return new Fault(
    'tests',
    `The tests read ${what}, and ${effect}. It may be private, so their copy of your project gets it only if you allow that.`,
    `Name it under "tests.${files.length > 0 ? 'ignoredFiles' : 'environment'}" in .grpo/config.json, and agree when you are asked.`,
    [{ kind: 'allow', ignoredFiles: files.slice(0, 3), environment: variables.slice(0, 3) }],
  );
}
