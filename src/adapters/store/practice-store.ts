import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { Fault } from '../../core/fault';
import { practiceRecordSchema, type PracticeRecord } from '../../core/practice/records';
import type { Shard } from '../../core/practice/schedule';
import { unreadable } from '../../core/saved-text';
import type { PracticeStore, RecordOf } from '../../engine/practice/port';
import { tryLock } from '../lock';
import { describeSize } from './limits';
import { explainingDiskErrors, LOCAL } from './local-folder';
import { ensureLockFolder } from './lock';
import { openFile, valueOrFault } from './stored-file';
import { inspectFolder } from './stored-folder';
import { decodeBytes, versionedFormat, versionedJson } from './versioned';

const SHARDS = `${LOCAL}/shards`;
const SHARD_FILE = /^(?:training|evaluation)-\d+-of-\d+\.json$/;

const FORMAT = versionedFormat<PracticeRecord>({
  maxBytes: 64 * 2 ** 20,
  read: (file) => practiceRecordSchema.safeParse(decodeBytes(file)).data,
  damaged: 'This is no record of training or evaluation. Delete it.',
});

export function openPracticeStore({ root }: { root: string }): PracticeStore {
  const fileOf: PracticeStore['fileOf'] = (kind, shard) =>
    shard ? `${SHARDS}/${kind}-${nameOf(shard)}.json` : `${LOCAL}/${kind}.json`;

  return {
    fileOf,

    async read(kind, shard) {
      const folders = shard ? [LOCAL, SHARDS] : [LOCAL];
      if (folders.some((folder) => inspectFolder(root, folder) !== 'real')) return undefined;
      const file = fileOf(kind, shard);
      const record = valueOrFault(file, await openFile({ root, file, format: FORMAT }).read());
      return record?.kind === kind ? (record as RecordOf<typeof kind>) : undefined;
    },

    write: (record) =>
      explainingDiskErrors(() =>
        openFile({ root, file: fileOf(record.kind, record.shard), format: FORMAT }).write(
          versionedJson(record),
        ),
      ),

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
      const reason = 'Training or an evaluation is already under way in this checkout.';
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
