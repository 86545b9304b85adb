export interface Progress {
  readonly what: string;
  /** From 0 to 1, where known. */
  readonly fraction?: number;
  readonly secondsLeft?: number;
}
