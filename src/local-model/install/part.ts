import type { Progress } from '../../base/progress';

/** Something that the built-in model needs on disk: its runtime, or its weights. */
export interface Part {
  readonly name: string;
  /** Exists only once the part is complete. */
  readonly path: string;
  /** What `make` would download. */
  readonly bytes: number;
  /** Called when `path` is missing, by one process at a time. */
  readonly make?: (options: MakeOptions) => Promise<void>;
}

export interface MakeOptions {
  readonly signal: AbortSignal;
  readonly onProgress: (progress: Progress) => void;
}
