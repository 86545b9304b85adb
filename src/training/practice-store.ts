import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { basename, join, posix, resolve } from 'node:path';
import { Fault } from '../base/fault';
import { tryLock } from '../base/lock';
import { describeSize } from '../base/store/limits';
import { explainingDiskErrors, LOCAL } from '../base/store/local-folder';
import { ensureLockFolder } from '../base/store/lock';
import { openFile, valueOrFault } from '../base/store/stored-file';
import { inspectFolder } from '../base/store/stored-folder';
import { decodeBytes, versionedFormat, versionedJson } from '../base/store/versioned';
import { unreadable } from '../base/text/saved-text';
import { practiceRecordSchema, type PracticeRecord } from './records';
import { isResult } from './results';
import type { Shard } from './schedule';

export type RecordOf<Kind extends PracticeRecord['kind']> = Extract<PracticeRecord, { kind: Kind }>;

/** This checkout's latest training, evaluation and audit, and those of each shard. */
export interface PracticeStore {
  read<Kind extends PracticeRecord['kind']>(
    kind: Kind,
    shard?: Shard,
  ): Promise<RecordOf<Kind> | undefined>;
  /** The latest that is a result. It outlasts any number of later ones that are not. */
  readResult<Kind extends PracticeRecord['kind']>(kind: Kind): Promise<RecordOf<Kind> | undefined>;
  write(record: PracticeRecord): Promise<void>;
  /** Where that record is kept, from the workspace root. */
  fileOf(kind: PracticeRecord['kind'], shard?: Shard): string;
  /** The shards' records in these files, and anywhere under these folders. */
  collect(paths: readonly string[]): Promise<PracticeRecord[]>;
  /** Throws a `conflict` at once if another process is at the same work. */
  alone<Result>(shard: Shard | undefined, work: () => Promise<Result>): Promise<Result>;
}

const SHARDS = `${LOCAL}/shards`;
const SHARD_FILE = /^(?:training|evaluation|audit)-\d+-of-\d+\.json$/;

const FORMAT = versionedFormat<PracticeRecord>({
  maxBytes: 64 * 2 ** 20,
  read: (file) => practiceRecordSchema.safeParse(decodeBytes(file)).data,
  damaged: 'This is no record of training, evaluation or audit. Delete it.',
});

export function openPracticeStore({ root }: { root: string }): PracticeStore {
  const fileOf: PracticeStore['fileOf'] = (kind, shard) =>
    shard ? `${SHARDS}/${kind}-${nameOf(shard)}.json` : `${LOCAL}/${kind}.json`;

  /** Where a result waits while the latest record is none. */
  const keptFileOf: PracticeStore['fileOf'] = (kind, shard) =>
    fileOf(kind, shard).replace(/\.json$/, '.finished.json');

  async function load<Kind extends PracticeRecord['kind']>(
    kind: Kind,
    file: string,
  ): Promise<RecordOf<Kind> | undefined> {
    const folders = [LOCAL, posix.dirname(file)];
    if (folders.some((folder) => inspectFolder(root, folder) !== 'real')) return undefined;
    const record = valueOrFault(file, await openFile({ root, file, format: FORMAT }).read());
    return record?.kind === kind ? (record as RecordOf<Kind>) : undefined;
  }

  const save = (file: string, record: PracticeRecord): Promise<void> =>
    openFile({ root, file, format: FORMAT }).write(versionedJson(record));

  async function replace(record: PracticeRecord): Promise<void> {
    const { kind, shard } = record;
    const [file, keptFile] = [fileOf(kind, shard), keptFileOf(kind, shard)];
    if (isResult(record)) {
      await save(file, record);
      return rm(join(root, keptFile), { force: true });
    }
    const last = await load(kind, file);
    if (last && isResult(last)) await save(keptFile, last);
    await save(file, record);
  }

  return {
    fileOf,
    read: (kind, shard) => load(kind, fileOf(kind, shard)),

    async readResult(kind) {
      const latest = await load(kind, fileOf(kind));
      return latest && isResult(latest) ? latest : load(kind, keptFileOf(kind));
    },

    write: (record) => explainingDiskErrors(() => replace(record)),

    async collect(paths) {
      const places = paths.length > 0 ? paths : [SHARDS];
      const files = await Promise.all(places.map((place) => shardFilesAt(resolve(root, place))));
      return (await Promise.all(files.flat().map(readShard))).flatMap((record) => record ?? []);
    },

    async alone(shard, work) {
      const name = shard ? `practice-${nameOf(shard)}` : 'practice';
      const release = await explainingDiskErrors(async () =>
        tryLock(await ensureLockFolder(root, name)),
      );
      if (release) return work().finally(release);
      const reason = 'Training, an evaluation or an audit is already under way in this checkout.';
      throw new Fault('conflict', reason, 'Let it finish, or cancel it.');
    },
  };
}

function nameOf({ index, of }: Shard): string {
  return `${index}-of-${of}`;
}

async function shardFilesAt(path: string): Promise<string[]> {
  const found = await stat(path).catch(() => undefined);
  if (!found) {
    const fix = 'Name the files that the shards wrote, or a folder that holds them.';
    throw new Fault('usage', `There is nothing at ${path}.`, fix);
  }
  if (!found.isDirectory()) return [path];
  const names = await readdir(path, { recursive: true });
  return names.filter((name) => SHARD_FILE.test(basename(name))).map((name) => join(path, name));
}

async function readShard(path: string): Promise<PracticeRecord | undefined> {
  const isTooLarge = (await stat(path)).size > FORMAT.maxBytes;
  const limit = `The limit is ${describeSize(FORMAT.maxBytes)}. Name a file that a shard wrote.`;
  return valueOrFault(path, isTooLarge ? unreadable(1, limit) : FORMAT.parse(await readFile(path)));
}
