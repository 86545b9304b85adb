/** What is left of a change to a file that is protected in part. `text` is absent if nothing is. */
export interface Restored {
  readonly text?: string;
  readonly reason: string;
}

export const INLINE_TESTS = 'its inline tests';
