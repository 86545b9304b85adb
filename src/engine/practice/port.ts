import type { PracticeRecord } from '../../core/practice/records';
import type { Shard } from '../../core/practice/schedule';

export type RecordOf<Kind extends PracticeRecord['kind']> = Extract<PracticeRecord, { kind: Kind }>;

/** This checkout's latest training and evaluation, and those of each shard. */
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
