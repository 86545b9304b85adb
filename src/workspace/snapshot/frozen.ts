import type { Contents } from './refusal';

/** A snapshot as the slots know it: the whole repository, links included. */
export interface Frozen extends Contents {
  readonly id: string;
}
