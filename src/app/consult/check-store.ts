import * as z from 'zod';
import type { Patch } from '../../base/patch';
import { openLocalRecord } from '../../base/store/local-record';
import { decodeBytes, versionedFormat } from '../../base/store/versioned';
import type { Contrast } from '../../learning/reflection/contrast';
import type { TaskStatement } from '../../solve/context/context';
import { fromStored, toStored, type Stored } from '../../solve/runs/stored-statement';
import type { TestResult } from '../../testing/test-run';

/** Recent checks of the working tree. They hold code, so they stay in `.grpo/local/`. */
export interface CheckStore {
  read(): Promise<Checks>;
  update(change: (checks: Checks) => Checks): Promise<void>;
}

interface Checks {
  /** Oldest first. */
  readonly reds: readonly RedCheck[];
  /** The latest green check that followed a red one. */
  readonly recovery: Recovery | null;
}

/** A change that the tests refused. */
export interface RedCheck {
  readonly at: string;
  readonly task: string;
  /** Stands for the base, the targets, and any of the agent's own tests that made it red. */
  readonly question: string;
  readonly patch: Patch;
  readonly reward: number;
  readonly failures: readonly TestResult[];
}

export interface Recovery {
  readonly id: string;
  readonly at: string;
  readonly taskKey: string;
  readonly statement: TaskStatement;
  readonly contrast: Contrast;
}

type StoredChecks = Omit<Checks, 'recovery'> & { readonly recovery: Stored<Recovery> | null };

const NONE: StoredChecks = { reds: [], recovery: null };

/** Only we write the file, so this checks the outline and trusts the rest. */
const outline = z.object({
  reds: z.array(z.object({ at: z.string(), patch: z.array(z.object({ path: z.string() })) })),
  recovery: z
    .object({ at: z.string(), brief: z.object({ context: z.object({}) }), contrast: z.object({}) })
    .nullable(),
});

const FORMAT = versionedFormat({
  maxBytes: 32 * 2 ** 20,
  read: (file) =>
    outline.safeParse(file).success ? (decodeBytes(file) as StoredChecks) : undefined,
  damaged: 'This is no list of checks. Delete it.',
});

export function openCheckStore({ root }: { root: string }): CheckStore {
  const record = openLocalRecord({ root, name: 'checks', format: FORMAT, empty: NONE });
  const opened = ({ reds, recovery }: StoredChecks): Checks => ({
    reds,
    recovery: recovery && fromStored(recovery),
  });
  return {
    read: async () => opened(await record.read()),
    update: (change) =>
      record.update((stored) => {
        const { reds, recovery } = change(opened(stored));
        return { reds, recovery: recovery && toStored(recovery) };
      }),
  };
}
