/** What the repository's own linters, formatters and type checkers hold against a patch. */
import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import * as z from 'zod';
import { shortHash } from '../../base/hash';
import { patchKey, type Patch } from '../../base/patch';
import { startOf } from '../../base/text/text';
import type { Slots } from '../../workspace/slots/slot';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import { diskCache } from '../cache';
import { outdatedBy, type BuildOutput } from '../copy/build-output';
import { programVersion } from '../environments/tool-versions';
import type { SecretMask } from '../masking';
import { folderHolds, withPatch, type Project } from '../project';
import type { Step } from '../step';
import { findChecks, type Check } from './find';
import { generatedAmong, handEdits } from './generated';
import { newDiagnostics } from './new-diagnostics';
import { isInstalled, runCheck, targetsOf } from './run';
import { withoutSettings } from './settings';
import type { Diagnostic } from './tool';

export interface CheckFinding {
  /** `ruff`, or `generated file`. */
  readonly tool: string;
  readonly path: string;
  /** One line, with its place, and with secrets masked. */
  readonly text: string;
}

/** A tool that the repository has set up. */
export interface FoundTool {
  readonly name: string;
  readonly folder: string;
  readonly state: 'ready' | 'missing' | 'in-tests';
}

export interface Checks {
  /**
   * What the patch adds to the findings of the repository's own tools, and its hand edits to
   * generated files. A tool that is missing, crashes or runs out of time finds nothing.
   */
  check(patch: Patch, signal: AbortSignal): Promise<readonly CheckFinding[]>;
  /** The tools that `check` looks for here, each tried in a slot. */
  checkTools(signal: AbortSignal): Promise<readonly FoundTool[]>;
}

export const NO_CHECKS: Checks = {
  check: () => Promise.resolve([]),
  checkTools: () => Promise.resolve([]),
};

const LONGEST_FINDING = 400;

const diagnostics: z.ZodType<readonly Diagnostic[]> = z.array(
  z.object({ path: z.string(), line: z.number(), message: z.string() }),
);

interface ChecksOptions {
  readonly project: Project;
  readonly snapshot: Snapshot;
  readonly slots: Slots;
  readonly plan: readonly Step[];
  readonly outputs: readonly BuildOutput[];
  readonly mask: SecretMask;
  /** Changes when the findings without a patch may have. */
  readonly key: string;
  /** For one run of one tool. */
  readonly timeoutMs: number;
}

/** A check, and the changed files that it covers. */
interface Job {
  readonly check: Check;
  readonly paths: readonly string[];
}

export function createChecks(options: ChecksOptions): Checks {
  const { project, snapshot, slots, plan, outputs, mask, timeoutMs } = options;
  const baselines = diskCache(join(slots.cacheFolder, 'checks'), diagnostics);
  const answers = new Map<string, readonly CheckFinding[]>();
  /** Nobody waits for one of these a second time. */
  const tooSlow = new Set<Check>();
  let found: Promise<Check[]> | undefined;
  const allChecks = (): Promise<Check[]> => (found ??= findChecks(project, plan));

  async function findingsOf(whole: Patch, signal: AbortSignal): Promise<CheckFinding[]> {
    const checks = await allChecks();
    const furtherFiles = checks.flatMap((check) => check.furtherFiles);
    const patch = await withoutSettings(whole, { project, furtherFiles });
    const patched = withPatch(project, patch);
    const generated = await generatedAmong(whole, { project, patched, snapshot });

    const edits = await handEdits(whole, { project, generated });
    const findings = edits.map((edit) => findingOf('generated file', edit));
    const written = patch.filter(
      ({ path, after }) => !generated.includes(path) && (!after || isUtf8(after)),
    );
    const jobs = checks.flatMap((check) => jobFor(check, written));

    for (const [job, after] of await runAll(jobs, patch, signal)) {
      const added = [
        ...(await offSwitches(job, patched)),
        ...(await addedBy(job, { project: patched, diagnostics: after }, signal)),
      ].filter(({ path }) => !generated.includes(path));
      findings.push(...added.map((one) => findingOf(job.check.tool.name, one)));
    }
    return findings;
  }

  function jobFor(check: Check, patch: Patch): Job[] {
    const { tool, folder } = check;
    const wouldBeMisled =
      tool.kind === 'linter' &&
      tool.readsBuildOutput &&
      outdatedBy(patch, outputs, project).some(({ owner }) => !folderHolds(owner, folder));
    const paths = patch
      .map(({ path }) => path)
      .filter((path) => check.covers(path) && !check.isInTests(path));
    return paths.length === 0 || wouldBeMisled ? [] : [{ check, paths }];
  }

  /** The jobs whose tool got through, with what it found. */
  async function runAll(
    jobs: readonly Job[],
    patch: Patch,
    signal: AbortSignal,
  ): Promise<Map<Job, readonly Diagnostic[]>> {
    const results = new Map<Job, readonly Diagnostic[]>();
    if (jobs.every(({ check }) => tooSlow.has(check))) return results;

    const tree = withPatch(project, patch);
    return slots.withSlot(patch, signal, async (slot) => {
      for (const job of jobs) {
        const { check } = job;
        if (tooSlow.has(check)) continue;
        const paths = job.paths.filter((path) => tree.has(path));
        const hasNothingToRead = paths.length === 0 && targetsOf(check, job.paths).length > 0;
        const run = hasNothingToRead
          ? []
          : await runCheck(check, paths, { project: tree, slot, mask, timeoutMs });
        signal.throwIfAborted();
        if (run === 'timeout') tooSlow.add(check);
        else if (run !== 'failed') results.set(job, run);
      }
      return results;
    });
  }

  async function addedBy(
    job: Job,
    after: { project: Project; diagnostics: readonly Diagnostic[] },
    signal: AbortSignal,
  ): Promise<Diagnostic[]> {
    if (after.diagnostics.length === 0) return [];
    const before = await withoutPatch(job, signal);
    return before ? newDiagnostics(job.check.tool, { project, diagnostics: before }, after) : [];
  }

  async function withoutPatch(
    { check, paths }: Job,
    signal: AbortSignal,
  ): Promise<readonly Diagnostic[] | undefined> {
    const { tool, folder } = check;
    // A new file joins a package that may have findings already.
    const peers = tool.kind === 'linter' && tool.takes === 'folders' ? project.files : paths;
    const asked = targetsOf(check, paths);
    const existing = peers.filter(
      (path) =>
        project.has(path) &&
        tool.reads.test(path) &&
        targetsOf(check, [path]).every((target) => asked.includes(target)),
    );
    if (existing.length === 0 && asked.length > 0) return [];

    const version = await programVersion(project, tool.probe.replace(/ .*/, ''));
    const question = [options.key, tool.name, version, folder, targetsOf(check, existing)];
    const key = shortHash(JSON.stringify(question), 32);
    const cached = await baselines.get(key);
    if (cached) return cached;

    const [before] = (await runAll([{ check, paths: existing }], [], signal)).values();
    if (before) await baselines.set(key, before);
    return before;
  }

  /** A comment that switches a tool off for a whole file is a change of its settings too. */
  async function offSwitches({ check, paths }: Job, patched: Project): Promise<Diagnostic[]> {
    const { offSwitch, name } = check.tool;
    const lineIn = async (tree: Project, path: string): Promise<number> =>
      (await tree.text(path)).split('\n').findIndex((line) => offSwitch?.test(line.trim())) + 1;

    const added: Diagnostic[] = [];
    for (const path of paths) {
      const line = await lineIn(patched, path);
      if (line === 0 || (await lineIn(project, path)) > 0) continue;
      added.push({ path, line, message: `This switches ${name} off for the whole file.` });
    }
    return added;
  }

  return {
    async check(patch, signal) {
      signal.throwIfAborted();
      const key = patchKey(patch);
      const findings = answers.get(key) ?? (await findingsOf(patch, signal));
      answers.set(key, findings);
      return findings;
    },

    async checkTools(signal) {
      const checks = (await allChecks()).filter(({ covers }) => project.files.some(covers));
      if (checks.length === 0) return [];

      return slots.withSlot([], signal, async (slot) => {
        const tools: FoundTool[] = [];
        for (const check of checks) {
          const { tool, folder, covers, isInTests } = check;
          const state = project.files.filter(covers).every(isInTests)
            ? 'in-tests'
            : await isInstalled(check, { project, slot, mask, timeoutMs }).then((isThere) =>
                isThere ? 'ready' : 'missing',
              );
          tools.push({ name: tool.name, folder, state });
        }
        return tools;
      });
    },
  };
}

function findingOf(tool: string, { path, line, message }: Diagnostic): CheckFinding {
  return { tool, path, text: `${path}:${line}: ${startOf(message, LONGEST_FINDING)}` };
}
