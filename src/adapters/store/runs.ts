import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { Fault } from '../../core/fault';
import type { RunRecord } from '../../core/run';
import type { Store } from '../../engine/ports';
import { LIMITS } from './limits';
import { explainingDiskErrors, LOCAL } from './local-folder';
import { openFile, valueOrFault } from './stored-file';
import { inspectFolder } from './stored-folder';
import { decodeBytes, versionedFormat, versionedJson } from './versioned';

const FOLDER = `${LOCAL}/runs`;
const RUN_ID = /^[a-z0-9][\w-]{0,79}$/i;

/** Only we write these files, so this checks the outline and trusts the rest. */
const outline = z.object({
  run: z.object({ run: z.string(), candidates: z.array(z.unknown()) }),
  snapshot: z.string(),
  work: z.array(z.object({ patch: z.array(z.object({ path: z.string() })) })),
});

const FORMAT = versionedFormat({
  maxBytes: LIMITS.runBytes,
  read: ({ record }) =>
    outline.safeParse(record).success ? (decodeBytes(record) as RunRecord) : undefined,
  damaged: 'This is no run. Delete it.',
});

export function openRuns(root: string): Pick<Store, 'saveRun' | 'runIds' | 'loadRun'> {
  const fileOf = (id: string): string => `${FOLDER}/${id}.json`;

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

    await openFile({ root, file: fileOf(id), format: FORMAT }).write(versionedJson({ record }));

    // The run just saved stays even if a wrong clock makes it look the oldest.
    const others = (await runIds()).filter((other) => other !== id);
    for (const old of others.slice(LIMITS.runs - 1)) {
      await rm(join(root, fileOf(old)), { force: true });
    }
  }

  async function loadRun(id: string): Promise<RunRecord | undefined> {
    // The id may be anything that a user typed, so only a listed one becomes a path.
    if (!(await runIds()).includes(id)) return undefined;

    const file = fileOf(id);
    return valueOrFault(file, await openFile({ root, file, format: FORMAT }).read());
  }

  return { runIds, loadRun, saveRun: (record) => explainingDiskErrors(() => saveRun(record)) };
}
