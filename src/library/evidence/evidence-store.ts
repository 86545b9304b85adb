/**
 * Every event is first written to `local/`, and is waiting whenever no shared file holds it. The
 * local copy outlives its sharing, so an event that `git clean`, a dropped branch or a kill takes
 * out of the tree simply waits again.
 */
import { lstat, rm, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { firstOfEach } from '../../base/collections';
import type { FileProblem } from '../../base/file-problem';
import { LIMITS } from '../../base/store/limits';
import { LOCAL } from '../../base/store/local-folder';
import { openFolder, rememberLast, type Loaded } from '../../base/store/stored-folder';
import type { EvidenceEvent } from './evidence';
import {
  LOCAL_EVIDENCE,
  SHARED_EVIDENCE,
  type EvidenceFile,
  type WrittenEvent,
} from './evidence-file';
import { byTimeAndId, formatEvidence } from './evidence-layout';

const SHARED_FOLDER = '.grpo/evidence';
const LOCAL_FOLDER = `${LOCAL}/evidence`;
const COPY_LIFE_MS = 30 * 24 * 60 * 60 * 1000;

type Files = readonly Loaded<EvidenceFile>[];

export interface Evidence {
  readonly events: readonly EvidenceEvent[];
  readonly waiting: readonly WrittenEvent[];
  readonly problems: readonly FileProblem[];
  readonly sharedIds: ReadonlySet<string>;
  readonly localFiles: Files;
}

/** The two writers are called under the lock, with the evidence as it was read there. */
export interface EvidenceFolders {
  read(): Promise<Evidence>;
  /** Makes the events durable for this user, and returns those that were new. */
  record(known: Evidence, events: readonly EvidenceEvent[]): Promise<WrittenEvent[]>;
  share(known: Evidence, recorded: readonly WrittenEvent[]): Promise<void>;
}

export function openEvidence(root: string): EvidenceFolders {
  const common = { root, extensions: ['.json'], maxFiles: LIMITS.evidenceFiles };
  const shared = openFolder({ ...common, folder: SHARED_FOLDER, format: SHARED_EVIDENCE });
  const local = openFolder({ ...common, folder: LOCAL_FOLDER, format: LOCAL_EVIDENCE });
  const fold = rememberLast(foldEvidence);

  return {
    async read() {
      const [theirs, ours] = [await shared.read(), await local.read()];
      return { ...fold(theirs.files, ours.files), problems: theirs.problems.concat(ours.problems) };
    },

    async record({ sharedIds, waiting }, events) {
      const waitingIds = new Set(waiting.map(({ id }) => id));
      const fresh = onceEach(events).filter(({ id }) => !sharedIds.has(id) && !waitingIds.has(id));

      for (const { month, name, text } of formatEvidence(fresh)) {
        await local.file(`${LOCAL_FOLDER}/${month}-${name}`).write(text);
      }
      return fresh;
    },

    async share(known, recorded) {
      for (const { month, name, text } of formatEvidence([...known.waiting, ...recorded])) {
        const file = shared.file(`${SHARED_FOLDER}/${month}/${name}`);
        // A damaged file of this name is left for a person, and its events go on waiting.
        if ((await file.read()).flaws.length === 0) await file.write(text);
      }
      await ageCopies(root, known);
    },
  };
}

function foldEvidence(sharedFiles: Files, localFiles: Files): Omit<Evidence, 'problems'> {
  const sharedIds = new Set<string>();
  for (const { value } of sharedFiles) for (const { id } of value.written) sharedIds.add(id);

  const written = localFiles.flatMap(({ value }) => value.written);
  const events = [...sharedFiles, ...localFiles].flatMap(({ value }) => value.events);
  return {
    events: onceEach(byTimeAndId(events)),
    waiting: onceEach(written).filter(({ id }) => !sharedIds.has(id)),
    sharedIds,
    localFiles,
  };
}

function onceEach<Event extends WrittenEvent>(events: readonly Event[]): Event[] {
  return firstOfEach(events, ({ id }) => id);
}

/** A local file's time says when it last went out, and it is dropped a month after that. */
async function ageCopies(root: string, { localFiles, sharedIds }: Evidence): Promise<void> {
  const now = new Date();

  for (const { file, value } of localFiles) {
    const path = join(root, file);
    if (!value.written.every(({ id }) => sharedIds.has(id))) await utimes(path, now, now);
    else if (now.getTime() - (await lstat(path)).mtimeMs > COPY_LIFE_MS) await rm(path);
  }
}
