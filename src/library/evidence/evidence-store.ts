/**
 * Every event is first written to `local/`, and is waiting whenever no shared file holds it. The
 * local copy outlives its sharing, so an event that `git clean`, a dropped branch or a kill takes
 * out of the tree simply waits again.
 */
import { lstat, rm, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { firstOfEach } from '../../base/collections';
import type { FileProblem } from '../../base/file-problem';
import { openParts, type Loaded, type Parts } from '../../base/store/folder-parts';
import { LIMITS } from '../../base/store/limits';
import { LOCAL } from '../../base/store/local-folder';
import { pack, unpack, type Packed } from '../../base/store/packed';
import { openFile } from '../../base/store/stored-file';
import { openFolder, rememberLast } from '../../base/store/stored-folder';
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

/** What is kept of one day's shared files. */
interface Day {
  /** Of all its events, those that this release does not understand too. */
  readonly ids: Packed<string[]>;
  readonly events: Packed<EvidenceEvent[]>;
}

export interface Evidence {
  /** Unpacked at the first call, which most readers are spared by the folds that are cached. */
  readonly events: () => readonly EvidenceEvent[];
  /** A hash of the files. */
  readonly content: string;
  readonly isLarge: boolean;
  readonly waiting: readonly WrittenEvent[];
  readonly problems: readonly FileProblem[];
  readonly isShared: (id: string) => boolean;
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
  const readShared = openParts({
    ...common,
    folder: SHARED_FOLDER,
    format: SHARED_EVIDENCE,
    sharedStart: 'yyyy-mm/dd'.length,
    summarise: dayOf,
    cacheName: 'evidence',
  });
  const local = openFolder({ ...common, folder: LOCAL_FOLDER, format: LOCAL_EVIDENCE });
  const fold = rememberLast(foldEvidence);

  return {
    async read() {
      const [theirs, ours] = [await readShared(), await local.read()];
      return {
        ...fold(theirs.parts, ours.files),
        content: theirs.parts.content + ours.content,
        isLarge: theirs.isLarge || ours.isLarge,
        problems: theirs.problems.concat(ours.problems),
      };
    },

    async record({ isShared, waiting }, events) {
      const waitingIds = new Set(waiting.map(({ id }) => id));
      const fresh = onceEach(events).filter(({ id }) => !isShared(id) && !waitingIds.has(id));

      for (const { month, name, text } of formatEvidence(fresh)) {
        await local.file(`${LOCAL_FOLDER}/${month}-${name}`).write(text);
      }
      return fresh;
    },

    async share(known, recorded) {
      for (const { month, name, text } of formatEvidence([...known.waiting, ...recorded])) {
        const path = `${SHARED_FOLDER}/${month}/${name}`;
        const file = openFile({ root, file: path, format: SHARED_EVIDENCE });
        // A damaged file of this name is left for a person, and its events go on waiting.
        if ((await file.read()).flaws.length === 0) await file.write(text);
      }
      await ageCopies(root, known);
    },
  };
}

function dayOf(files: Files): Day {
  return {
    ids: pack(files.flatMap(({ value }) => value.written.map(({ id }) => id))),
    events: pack(files.flatMap(({ value }) => value.events)),
  };
}

function foldEvidence(
  { summaries: days }: Parts<Day>,
  localFiles: Files,
): Pick<Evidence, 'events' | 'waiting' | 'isShared' | 'localFiles'> {
  let sharedIds: Set<string> | undefined;
  const isShared = (id: string): boolean =>
    (sharedIds ??= new Set(days.flatMap(({ ids }) => unpack(ids)))).has(id);

  const ours = localFiles.map(({ value }) => value);
  let events: EvidenceEvent[] | undefined;
  const unpackAll = (): EvidenceEvent[] => [
    ...days.flatMap(eventsOfDay),
    ...ours.flatMap((file) => file.events),
  ];
  return {
    events: () => (events ??= onceEach(byTimeAndId(unpackAll()))),
    waiting: onceEach(ours.flatMap(({ written }) => written)).filter(({ id }) => !isShared(id)),
    isShared,
    localFiles,
  };
}

/** A solve changes the evidence several times, and only the changed days are unpacked again. */
const unpacked = new WeakMap<Day, EvidenceEvent[]>();

function eventsOfDay(day: Day): EvidenceEvent[] {
  const events = unpacked.get(day) ?? unpack(day.events);
  unpacked.set(day, events);
  return events;
}

function onceEach<Event extends WrittenEvent>(events: readonly Event[]): Event[] {
  return firstOfEach(events, ({ id }) => id);
}

/** A local file's time says when it last went out, and it is dropped a month after that. */
async function ageCopies(root: string, { localFiles, isShared }: Evidence): Promise<void> {
  const now = new Date();

  for (const { file, value } of localFiles) {
    const path = join(root, file);
    if (!value.written.every(({ id }) => isShared(id))) await utimes(path, now, now);
    else if (now.getTime() - (await lstat(path)).mtimeMs > COPY_LIFE_MS) await rm(path);
  }
}
