/** One change that a reply asks for. Its path is as the model wrote it, and not yet checked. */
export type Edit =
  | BlockEdit
  | CodeEdit
  | CreateEdit
  | { readonly kind: 'move'; readonly path: string; readonly to: string }
  | { readonly kind: 'mode'; readonly path: string; readonly executable: boolean }
  | { readonly kind: 'delete'; readonly path: string };

export interface CreateEdit {
  readonly kind: 'create';
  readonly path: string;
  readonly lines: readonly string[];
  /** It is meant for a file that exists, too. */
  readonly overwrites?: boolean;
}

/** A SEARCH/REPLACE block, or one hunk of a diff. */
export interface BlockEdit {
  readonly kind: 'block';
  readonly path?: string;
  readonly search: readonly string[];
  /** All that follows the first divider. Only the file can tell if a later one is the real one. */
  readonly replace: readonly string[];
  /** Where a hunk says that it starts. It is trusted only to choose among equal matches. */
  readonly line?: number;
}

/** Fenced code: a whole file or some of its definitions, which again only the file can tell. */
export interface CodeEdit {
  readonly kind: 'code';
  readonly path?: string;
  readonly lines: readonly string[];
  /** The comment that opened the fence and gave the path. It is not among `lines`. */
  readonly label?: string;
  /** No path stood right above it, so it is an edit only if it redefines something. */
  readonly loose?: boolean;
}

/** Replaces the lines from `start` up to `end`, counting from 0. */
export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly lines: readonly string[];
}

/** An edit that cannot be made safely. The message tells the model what to send instead. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
}

export const DIVIDER = /^ {0,3}={7}\s*$/;
