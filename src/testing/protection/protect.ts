import { isUtf8 } from 'node:buffer';
import picomatch from 'picomatch';
import type { FileChange, Patch } from '../../base/patch';
import { folderHolds, inFolder, type Project } from '../project';
import type { Step } from '../step';
import { EXISTING_TEST, NEW_TEST, TEST_DATA, type TestResult, type Withheld } from '../test-run';
import { onlyAdds } from './additions';
import { keepInSourceTests, keepPythonDoctests } from './inline-tests';
import { keepManifestSettings } from './manifests';
import { pathRules } from './path-rules';
import { INLINE_TESTS, type Restored } from './restored';
import { keepRustTests } from './rust-tests';

export async function protect(
  patch: Patch,
  options: ProtectOptions & { project: Project; plan: readonly Step[] },
): Promise<Protected> {
  const { project, plan, baseline, unlocked } = options;
  const reasonFor = await pathRules(project, plan, baseline);
  const withDoctests = new Set(
    baseline.filter(({ name }) => name.startsWith('doctest ')).map(({ file }) => file),
  );
  const kept: FileChange[] = [];
  const tests: FileChange[] = [];
  const withheld: Withheld[] = [];

  function judge(change: FileChange): Restored | undefined {
    const { path } = change;
    if (/(^|\/)\.grpo\//i.test(path)) return { reason: 'a file of the lesson library' };
    if (unlocked.some((pattern) => isUnlocked(path, pattern))) return undefined;

    const reason = reasonFor(change);
    if (reason) return { reason };

    const [before, after] = [textOf(change.before), textOf(change.after)];
    if (path.endsWith('.rs')) return keepRustTests(before, after);
    if (path.endsWith('.py') && withDoctests.has(path)) return keepPythonDoctests(before, after);
    if (/\.[cm]?[jt]sx?$/.test(path)) return keepInSourceTests(before, after);
    return keepManifestSettings(path, { before, after, plan });
  }

  for (const change of patch) {
    const restored = judge(change);
    if (!restored) {
      kept.push(change);
      continue;
    }
    if (addsTests(change, restored)) tests.push(change);
    else withheld.push({ path: change.path, reason: restored.reason });

    const canRewrite = change.after && isUtf8(change.after);
    if (restored.text && canRewrite && restored.text !== textOf(change.before)) {
      kept.push({ ...change, after: Buffer.from(restored.text) });
    }
  }
  return { patch: kept, tests, withheld };
}

/** It decides what becomes of every test of its package. */
const TAKES_OVER_GO = /^func TestMain\(/m;

function addsTests({ path, before, after }: FileChange, { reason, text }: Restored): boolean {
  if (!after || ![NEW_TEST, EXISTING_TEST, TEST_DATA, INLINE_TESTS].includes(reason)) return false;
  if (reason === INLINE_TESTS && text === undefined) return false;
  if (TAKES_OVER_GO.test(textOf(after)) && !TAKES_OVER_GO.test(textOf(before))) return false;
  if (!before && text === undefined) return true;

  // A line added to expected output changes what an old test accepts.
  if (reason === TEST_DATA) return false;
  return isUtf8(after) && onlyAdds(path, { before: text ?? textOf(before), after: textOf(after) });
}

function isUnlocked(path: string, pattern: string): boolean {
  const normal = inFolder(pattern.replaceAll('\\', '/'));
  return pattern !== '' && (folderHolds(normal, path) || picomatch(normal, { dot: true })(path));
}

/** Line endings and a byte order mark are kept, since the text is written back. */
function textOf(bytes: Uint8Array | null): string {
  return bytes ? Buffer.from(bytes).toString('utf8') : '';
}

export interface ProtectOptions {
  readonly baseline: readonly TestResult[];
  /** Paths or globs. `.grpo/` cannot be unlocked. */
  readonly unlocked: readonly string[];
}

/** A change, taken apart. */
export interface Protected {
  /** What the user's own tests judge. */
  readonly patch: Patch;
  /** The files in which it only adds tests. One with inline tests may be in `patch` too, without them. */
  readonly tests: Patch;
  readonly withheld: readonly Withheld[];
}
