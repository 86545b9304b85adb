import { replayBufferSchema, type ReplayBuffer } from '../../core/instructions/replay';
import type { ReplayStore } from '../../engine/ports';
import { openLocalRecord } from './local-record';
import { versionedFormat } from './versioned';

const EMPTY: ReplayBuffer = { failures: [], tasks: [] };

const FORMAT = versionedFormat<ReplayBuffer>({
  maxBytes: 128 * 2 ** 20,
  read: (file) => replayBufferSchema.safeParse(file).data,
  damaged: 'This is no replay buffer. Delete it.',
});

export function openReplayStore({ root }: { root: string }): ReplayStore {
  return openLocalRecord({ root, name: 'replay', format: FORMAT, empty: EMPTY });
}
