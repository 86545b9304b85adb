/**
 * A test that is green for the user and red or skipped in the copy guards nothing, and rewards a patch
 * that works around what is missing. So before any token is spent, such tests are looked for.
 */
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { giveWay, inspect } from '../../base/disk';
import { Fault } from '../../base/fault';
import { shortHash } from '../../base/hash';
import { isCodePath } from '../../base/source-kinds';
import { escapeRegExp } from '../../base/text/text';
import { isSettingsPath, stemOf } from '../../workspace/ignored-kinds';
import type { Loan, Slot, Withholding } from '../../workspace/slots/slot';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import { isEmpty } from '../access/access';
import type { Cache } from '../cache';
import type { Project } from '../project';
import type { TestRequest, TestResult, TestRun } from '../test-run';
import { accessTo, lackFault, type Need } from './need';
import { createReach } from './reach';
import { needsShownByStandIns } from './stand-in-runs';
import { swallowedConnections } from './swallowed-connections';
import { withheldReads } from './withheld-reads';

interface Copy {
  readonly project: Project;
  readonly snapshot: Snapshot;
  readonly withheld: Withholding;
  readonly run: (request: TestRequest & Loan) => Promise<TestRun>;
  /** Without the other tests of its file, where its runner has a way. */
  readonly runAlone: (test: TestResult, signal: AbortSignal) => Promise<TestRun>;
  /** Where the findings of extra runs are kept, and the key of the baseline that they hold for. */
  readonly remembered: { readonly cache: Cache<Need[]>; readonly key: string };
}

export interface CopyCheck {
  /** The tests that fail or skip for lack of something that the user has. */
  readonly needsIn: (baseline: TestRun, signal: AbortSignal) => Promise<Need[]>;
  /** Rethrows the error of a suite that could not start, naming the file if it lacked one. */
  readonly blameCopy: (error: unknown) => never;
}

const MOST_TRIED = 30;

const MISSING =
  /ENOENT|no such file|cannot (find|import|resolve|open)|can't (find|open|read)|no module named|not found|does not exist|failed to (load|resolve)|could not (find|resolve|read)/i;
const ABSOLUTE_PATH =
  /(?:ENOENT[^'\n]*|No such file or directory: |Cannot find module )'(\/[^'\n]+)'|open (\/\S+): no such file/g;

/** The tools read these themselves, so a stand-in would upset any suite. */
const TOOL_VARIABLE =
  /^(PYTHON|(NODE|NPM|YARN|PNPM|PYTEST|PIP|UV|GIT|LD|SSH|XDG|CARGO|MAVEN|JAVA|GRPO|VSCODE|FORCE|NO)_|(TERM|COLORTERM|COLUMNS|LINES|EDITOR|PAGER|DISPLAY|SHLVL|OLDPWD)$)/;

export function createCopyCheck(copy: Copy): CopyCheck {
  const { project, remembered, withheld } = copy;

  async function once(question: unknown, find: () => Promise<Need[]>): Promise<Need[]> {
    const key = shortHash(JSON.stringify([remembered.key, question]), 32);
    const known = await remembered.cache.get(key);
    if (known) return known;

    const needs = await find();
    await remembered.cache.set(key, needs);
    return needs;
  }

  async function withheldNeeds(
    tests: readonly TestResult[],
    lacking: Withholding,
    signal: AbortSignal,
  ): Promise<Need[]> {
    const missing = await missingFor(tests, { ...copy, withheld: lacking });
    const changes = missing.files.map((path) => inspect(join(project.origin, path))?.mtimeMs);
    const rerun = async (standIns: Withholding): Promise<readonly TestResult[]> =>
      (await copy.run({ patch: [], only: tests, standIns, signal })).results;
    const shown = isEmpty(accessTo(missing))
      ? []
      : await once([idsOf(tests), missing, changes], () =>
          needsShownByStandIns(tests, { missing, rerun }),
        );

    const others = tests.filter((test) => !shown.some(({ id }) => id === test.id));
    const suspects = { files: lacking.files, variables: missing.variables };
    return [...shown, ...(await needsReadInCode(others, project, suspects))];
  }

  return {
    async needsIn({ results, failedConnections, rebuiltFiles = [] }, signal) {
      const tests = results.filter(({ status }) => status !== 'passed');
      if (tests.length === 0) return [];
      const failures = tests.filter(({ status }) => status === 'failed');
      checkHiddenFiles(failures.map(({ failure }) => failure).join('\n'), project);

      const files = withheld.files.filter((path) => !rebuiltFiles.includes(path));
      const needs = await withheldNeeds(tests, { ...withheld, files }, signal);
      if (!failedConnections) return needs;
      const others = failures.filter((test) => !needs.some(({ id }) => id === test.id));
      const cutOff = await swallowedConnections(others, {
        project,
        runAlone: (test) => copy.runAlone(test, signal),
        once,
      });
      return [...needs, ...cutOff];
    },

    blameCopy(error) {
      if (!(error instanceof Fault)) throw error;
      const complaints = error.reason.split('\n').filter((line) => MISSING.test(line));
      const files = withheld.files.filter(isNamedIn(complaints.join('\n')));
      if (files.length > 0) throw lackFault(accessTo({ files, variables: [] }), []);
      checkHiddenFiles(error.reason, project);
      throw error;
    },
  };
}

/**
 * The withheld code that a run has written in its slot, and so does not lack. Settings and data do not
 * count, since what a program writes in their place is a default.
 */
export function rebuiltIn({ root }: Slot, { files }: Withholding): string[] {
  return files.filter(
    (path) => isCodePath(path) && !isSettingsPath(path) && inspect(join(root, path)),
  );
}

function idsOf(tests: readonly TestResult[]): string[] {
  return tests.map(({ id }) => id);
}

async function needsReadInCode(
  tests: readonly TestResult[],
  project: Project,
  withheld: Withholding,
): Promise<Need[]> {
  if (isEmpty(accessTo(withheld))) return [];
  const [reachOf, readsIn] = [createReach(project), await withheldReads(project, withheld)];
  const needs: Need[] = [];
  for (const test of tests.filter(({ findings }) => !findings)) {
    await giveWay();
    const lacks = accessTo(readsIn(await reachOf(test)));
    const status = test.status === 'failed' ? 'failed' : 'skipped';
    if (!isEmpty(lacks)) needs.push({ id: test.id, status, lacks, isProven: false });
  }
  return needs;
}

/** What the tests may lack: the user's settings, and whatever they or their failures name. */
async function missingFor(tests: readonly TestResult[], copy: Copy): Promise<Withholding> {
  const { project, withheld } = copy;
  const testFiles = [...new Set(tests.flatMap(({ file }) => file ?? []))];
  const sources = await Promise.all(testFiles.map((path) => project.text(path)));
  const said = tests.map(({ failure }) => failure).join('\n');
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
