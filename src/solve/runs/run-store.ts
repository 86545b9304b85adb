import { rmSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { Fault } from '../../base/fault';
import { claim, countClaims } from '../../base/lock';
import { LIMITS } from '../../base/store/limits';
import { explainingDiskErrors, LOCAL } from '../../base/store/local-folder';
import { ensureLockFolder } from '../../base/store/lock';
import { openFile, valueOrFault } from '../../base/store/stored-file';
import { inspectFolder } from '../../base/store/stored-folder';
import { decodeBytes, versionedFormat, versionedJson } from '../../base/store/versioned';
import { decodeText } from '../../base/text/text';
import type { TestFile } from './drafted-tests';
import type { Candidate, Run, RunRecord } from './run';
import { stillRunning, stoppedEarly } from './run-status';
import { fromStored, toStored, type Stored } from './stored-statement';

export interface RunStore {
  /** Until it is released or this process dies, a run saved as `running` is loaded as such. */
  holdRun(id: string): Promise<{ release(): void }>;
  saveRun(record: RunRecord): Promise<void>;
  /** Ids of the kept runs, newest first. */
  runIds(): Promise<string[]>;
  /** One that was saved as `running`, and that nobody holds, comes back `interrupted`. */
  loadRun(id: string): Promise<RunRecord | undefined>;
}

const FOLDER = `${LOCAL}/runs`;
const RUN_ID = /^[a-z0-9][\w-]{0,79}$/i;

/** Only we write these files, so this checks the outline and trusts the rest. */
const outline = z.object({
  run: z.object({ run: z.string(), candidates: z.array(z.unknown()) }),
  snapshot: z.string(),
  brief: z.object({ context: z.object({}) }),
  work: z.array(z.object({ patch: z.array(z.object({ path: z.string() })) })),
});

const FORMAT = versionedFormat({
  maxBytes: LIMITS.runBytes,
  read: ({ record }) =>
    outline.safeParse(record).success
      ? withDefaults(fromStored(decodeBytes(record) as Stored<RunRecord>))
      : undefined,
  damaged: 'This is no run. Delete it.',
});

const RUN_DEFAULTS: Partial<Run> = {
  status: 'finished',
  conversation: [],
  named: { targets: [], unlocked: [] },
  remedies: [],
  selection: null,
  question: null,
  whyNoLesson: null,
};

const CANDIDATE_DEFAULTS: Partial<Candidate> = {
  steps: 0,
  actions: [],
  summary: null,
  question: null,
  newTests: { added: 0, red: [] },
  objections: [],
};

/** The first release saved a run only once it was over, and without these keys. */
function withDefaults(record: RunRecord): RunRecord {
  const { approvedTests = approvedTestsIn(record) }: Partial<RunRecord> = record;
  const candidates = record.run.candidates.map((one) => ({ ...CANDIDATE_DEFAULTS, ...one }));
  return { ...record, run: { ...RUN_DEFAULTS, ...record.run, candidates }, approvedTests };
}

/** Each candidate's patch includes them. */
function approvedTestsIn({ run: { draftedTests }, work }: RunRecord): TestFile[] {
  if (!draftedTests?.approved) return [];
  return (work[0]?.patch ?? []).flatMap(({ path, after }) =>
    after && draftedTests.diff.includes(`+++ b/${path}\n`) ? { path, text: decodeText(after) } : [],
  );
}

export function openRuns(root: string): RunStore {
  const fileOf = (id: string): string => `${FOLDER}/${id}.json`;

  /** Where the process that works on a run has its claim. A link is not followed. */
  function claimsOn(id: string): string | undefined {
    const folder = `${LOCAL}/locks/runs/${id}`;
    return inspectFolder(root, folder) === 'real' ? join(root, folder) : undefined;
  }

  async function holdRun(id: string): Promise<{ release(): void }> {
    const folder = await ensureLockFolder(root, `runs/${id}`);
    const unclaim = claim(folder);
    return {
      release() {
        unclaim();
        rmSync(folder, { recursive: true, force: true });
      },
    };
  }

  async function runIds(): Promise<string[]> {
    if (inspectFolder(root, FOLDER) !== 'real') return [];
    const entries = await readdir(join(root, FOLDER), { withFileTypes: true });
    return entries
      .filter((entry) => entry.isFile() && entry.name.endsWith('.json'))
      .map((entry) => entry.name.slice(0, -'.json'.length))
      .filter((id) => RUN_ID.test(id))
      .sort()
      .reverse();
  }

  async function saveRun(record: RunRecord): Promise<void> {
    const id = record.run.run;
    if (!RUN_ID.test(id)) {
      const reason = `${JSON.stringify(id)} is not a run id.`;
      throw new Fault('usage', reason, 'Use letters, digits and hyphens.');
    }

    await openFile({ root, file: fileOf(id), format: FORMAT }).write(
      versionedJson({ record: toStored(record) }),
    );

    // The run just saved stays even if a wrong clock makes it look the oldest.
    const others = (await runIds()).filter((other) => other !== id);
    for (const old of others.slice(LIMITS.runs - 1)) {
      await rm(join(root, fileOf(old)), { force: true });
      const claims = claimsOn(old);
      if (claims) await rm(claims, { recursive: true, force: true });
    }
  }

  async function loadRun(id: string): Promise<RunRecord | undefined> {
    // The id may be anything that a user typed, so only a listed one becomes a path.
    if (!(await runIds()).includes(id)) return undefined;

    // Asked first, or a run that finished in between would pass for interrupted.
    const claims = claimsOn(id);
    const isHeld = claims !== undefined && countClaims(claims) > 0;

    const file = fileOf(id);
    const record = valueOrFault(file, await openFile({ root, file, format: FORMAT }).read());
    if (record?.run.status !== 'running') return record;
    const run = isHeld ? stillRunning(record.run) : stoppedEarly(record.run, 'interrupted');
    return { ...record, run };
  }

  return {
    runIds,
    loadRun,
    holdRun: (id) => explainingDiskErrors(() => holdRun(id)),
    saveRun: (record) => explainingDiskErrors(() => saveRun(record)),
  };
}
