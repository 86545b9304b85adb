import type { Patch } from '../../base/patch';
import type { TestLimits } from '../process/limits';
import type { Snapshot } from '../snapshot/snapshot';

/** The seam between the workspace, which isolates commands, and the runners, which choose them. */
export interface Slots {
  /** The user's real workspace root, for finding interpreters and dependencies. Read only. */
  readonly origin: string;
  /** The top of the user's repository: `origin`, or a folder above it. */
  readonly originTop: string;
  /** A folder of this workspace in the user's cache, for small files that outlive a run. */
  readonly cacheFolder: string;
  readonly confinement: Confinement;
  /** Changes when anything in a slot may have: the snapshot, history, dependencies or ignored files. */
  readonly key: string;
  /** What the listed ignored files and variables hold, which must reach no prompt. */
  readonly privateValues: readonly string[];
  /** The ignored files that a slot holds, dependencies apart. */
  readonly ignoredFiles: readonly string[];
  /** What the user has and a slot does not. */
  readonly withheld: Withholding;
  /** Waits for a free slot, resets it to the snapshot plus the patch, and lends it to `use`. */
  withSlot<T>(
    patch: Patch,
    signal: AbortSignal,
    use: (slot: Slot) => Promise<T>,
    loan?: Loan,
  ): Promise<T>;
}

export interface Withholding {
  /** Ignored files and folders, from the workspace root. */
  readonly files: readonly string[];
  readonly variables: readonly string[];
}

/** How a slot differs, for one loan, from what it usually holds. */
export interface Loan {
  /** Ignored files to leave out. */
  readonly without?: readonly string[];
  /** Withheld files and variables to put stand-ins for. */
  readonly standIns?: Withholding;
}

/** Opens the slots of a snapshot that this same workspace took. */
export type OpenSlots = (snapshot: Snapshot, options: SlotOptions) => Promise<Slots>;

export interface SlotOptions {
  readonly parallel: number;
  readonly network: boolean;
  readonly confine: boolean;
  readonly ignoredFiles: readonly string[];
  readonly environment: readonly string[];
  readonly limits: TestLimits;
  /** Its history shows no file's content, since that would hold the answer to a practice task. */
  readonly hidesAnswers?: boolean;
  /**
   * The snapshot is of an earlier commit, so slots get nothing that was built or installed from
   * today's code. A candidate reads the output of `shown` slots. They have no history, and share no
   * folder with the `hidden` ones, which judge it.
   */
  readonly replay?: 'hidden' | 'shown';
}

export interface Slot {
  /** The slot's copy of the workspace root, as we see it. */
  readonly root: string;
  /** The same folder as commands see it. Under bubblewrap this is `origin`. */
  readonly visibleRoot: string;
  /** Empty at each loan, writable by commands, and at the same path for them and us. For reports. */
  readonly scratch: string;
  /** Like `scratch`, but kept between loans of this slot. For build caches. */
  readonly kept: string;
  /** Ends the whole process tree before it settles. */
  run(command: SlotCommand): Promise<CommandResult>;
}

export interface SlotCommand {
  /** A shell line: the user's command, and arguments that are already quoted. */
  readonly line: string;
  /** Relative to the workspace root. */
  readonly folder: string;
  /** Laid over an environment that holds no keys, with `CI=true` and `GRPO_SLOT=<number>`. */
  readonly env?: Readonly<Record<string, string>>;
  /** Absolute paths that must stay readable under confinement, beside the usual toolchains. */
  readonly readable?: readonly string[];
  readonly timeoutMs: number;
  /** Ends the command early, as if its time had run out. */
  readonly expiry?: AbortSignal;
  /** Gets every line of standard output and error, however much `output` drops. */
  readonly onLine?: (line: string, stream: 'stdout' | 'stderr') => void;
}

export interface CommandResult {
  /** `null` when it was killed. */
  readonly exitCode: number | null;
  readonly timedOut: boolean;
  /** Standard output and error together: the start and the end, capped. */
  readonly output: string;
  /** How many connections failed, as the kernel counted them. Only where the network is cut off. */
  readonly failedConnections?: number;
  /** The limit that it passed, in words. The output ends with them too. */
  readonly excess?: string;
}

export type Confinement =
  | { readonly kind: 'confined'; readonly network: boolean }
  | { readonly kind: 'unconfined'; readonly reason: string };
