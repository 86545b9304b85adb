/** Keeps a run on disk from its start, so that no way of ending leaves an earlier run as the latest. */
import pLimit from 'p-limit';
import { messageOf } from '../../base/fault';
import type { RunRecord } from './run';
import type { RunStore } from './run-store';

/** No call rejects: a disk that refuses must not cost the user a verdict that they have paid for. */
export interface Recorder {
  readonly record: () => RunRecord;
  /** Writes the record now, and after each change from now on. */
  readonly begin: () => Promise<void>;
  readonly update: (change: Partial<RunRecord>) => Promise<void>;
  readonly close: () => Promise<void>;
}

export function createRecorder(options: {
  readonly runs: RunStore;
  readonly record: RunRecord;
  readonly onNotice: (text: string) => void;
}): Recorder {
  const { runs, onNotice } = options;
  const inTurn = pLimit(1);
  let { record } = options;
  let written: RunRecord | undefined;
  let hold: { release(): void } | undefined;
  let hasBegun = false;

  async function write(): Promise<void> {
    if (!hasBegun || written === record) return;
    const latest = record;
    try {
      hold ??= await runs.holdRun(latest.run.run);
      await runs.saveRun(latest);
      written = latest;
    } catch (error) {
      // A later write may still succeed, and only the last one is worth the user's attention.
      if (latest.run.status === 'running') return;
      onNotice(`This run could not be saved, so it cannot be applied. ${messageOf(error)}`);
    }
  }

  return {
    record: () => record,
    begin() {
      hasBegun = true;
      return inTurn(write);
    },
    update(change) {
      record = { ...record, ...change };
      return inTurn(write);
    },
    close: () => inTurn(() => hold?.release()),
  };
}
