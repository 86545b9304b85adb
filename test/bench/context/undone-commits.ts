import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Fault } from '../../../src/base/fault';
import { isTestPath } from '../../../src/base/source-kinds';
import { DEFAULT_CONFIG } from '../../../src/library/config';
import { openSuite } from '../../../src/testing/suite';
import type { TestResult } from '../../../src/testing/test-run';
import { openWorkspace } from '../../../src/workspace/workspace';
import { git } from '../../support/repository';

export interface UndoneCommit {
  commit: string;
  task: string;
  /** The source files that it changed. */
  sources: string[];
  tests: string[];
  /** The tests that fail with the source undone, and pass with it. */
  targets: TestResult[];
}

const SOURCE = /\.([cm]?[jt]sx?|py|go|rs|java)$/;
const NOT_THE_PRODUCT = /^(docs?|examples?|benchmarks?|scripts)\/|^setup\.py$|\.config\.\w+$/;
const MOST_FILES = 3;
const MOST_LINES = 60;

/** A private copy of a repository, installed dependencies included, whose commits can be undone. */
export function openCopy(original: string, cache: string) {
  const root = join(cache, basename(original));
  mkdirSync(cache, { recursive: true });
  if (!existsSync(root)) execFileSync('cp', ['-a', original, root]);
  const head = git(original, 'rev-parse', 'HEAD').trim();

  /** Puts the tree at the commit with its source undone, and returns the real fix. */
  function undo({ commit, sources }: Pick<UndoneCommit, 'commit' | 'sources'>) {
    const read = (path: string) =>
      existsSync(join(root, path)) ? readFileSync(join(root, path)) : null;
    git(root, 'checkout', '--quiet', '--force', '--detach', commit);
    const fixed = sources.map(read);
    const existed = git(root, 'ls-tree', '--name-only', `${commit}^`, '--', ...sources).split('\n');
    for (const path of sources) {
      if (existed.includes(path)) git(root, 'checkout', `${commit}^`, '--', path);
      else rmSync(join(root, path));
    }
    return sources.map((path, index) => ({ path, before: read(path), after: fixed[index] }));
  }

  const { env } = process;
  const workspace = openWorkspace({ root, cacheFolder: `${root}-slots`, env });

  async function targetsOf(candidate: Omit<UndoneCommit, 'targets'>, template?: string) {
    const patch = undo(candidate);
    const command = template?.replace('{tests}', candidate.tests.join(' '));
    const snapshot = await workspace.snapshot({});
    try {
      const config = { ...DEFAULT_CONFIG.tests, command, timeoutSeconds: 120 };
      const slots = await workspace.openSlots(snapshot, { ...config, confine: true });
      const suite = await openSuite({ snapshot, slots, config, env });
      const { signal } = new AbortController();
      const failed = (await suite.baseline(signal)).run.results.filter(hasFailed);
      if (failed.length === 0) return [];

      const after = (await suite.run({ patch, only: failed, signal })).results;
      const passed = after.filter(({ status }) => status === 'passed');
      return failed.filter(({ id, kind, unit }) =>
        passed.some((result) => (kind === 'load' ? result.unit === unit : result.id === id)),
      );
    } catch (error) {
      // An old commit's tests may not run with today's tools.
      if (!(error instanceof Fault)) throw error;
      console.error(error.message);
      return [];
    } finally {
      await snapshot.close();
    }
  }

  /** The newest `most` small commits that have targets. Each commit is tested once, ever. */
  async function mine(most: number, command?: string): Promise<UndoneCommit[]> {
    const file = `${root}.json`;
    const tried: Record<string, TestResult[]> = existsSync(file)
      ? JSON.parse(readFileSync(file, 'utf8'))
      : {};
    const mined: UndoneCommit[] = [];

    for (const candidate of smallCommits(root, head)) {
      if (mined.length === most) break;
      if (!tried[candidate.commit]) {
        tried[candidate.commit] = await targetsOf(candidate, command);
        writeFileSync(file, JSON.stringify(tried));
        console.error(`${tried[candidate.commit].length} targets: ${candidate.task}`);
      }
      const targets = tried[candidate.commit];
      if (targets.length > 0) mined.push({ ...candidate, targets });
    }
    return mined;
  }

  return { root, commits: () => smallCommits(root, head), mine, undo, workspace };
}

function hasFailed({ status }: TestResult) {
  return status === 'failed';
}

function smallCommits(root: string, head: string) {
  const options = ['--no-merges', '--no-renames', '--numstat', '--format=%x00%H %s'];
  return git(root, 'log', ...options, head)
    .split('\0')
    .slice(1, -1)
    .flatMap((entry) => {
      const [title, ...rows] = entry.split('\n').filter(Boolean);
      const changes = rows
        .map((row) => row.split('\t'))
        .map(([added, removed, path]) => ({ path, lines: Number(added) + Number(removed) }))
        .filter(({ path }) => SOURCE.test(path) && !NOT_THE_PRODUCT.test(path));
      const tests = changes.map(({ path }) => path).filter(isTestPath);
      const source = changes.filter(({ path }) => !isTestPath(path));
      const lines = source.reduce((sum, change) => sum + change.lines, 0);
      if (tests.length === 0 || source.length === 0) return [];
      if (source.length > MOST_FILES || lines > MOST_LINES) return [];

      const task = title.slice(41).replace(/\S+\.([cm]?[jt]sx?|py|go|rs|java)\b/g, '');
      return [{ commit: title.slice(0, 40), task, tests, sources: source.map(({ path }) => path) }];
    });
}
