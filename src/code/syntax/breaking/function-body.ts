/** Text in place of the characters from `start` up to `end`. */
export interface Rewrite {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** A function, and the ways to break it. */
export interface FunctionBody {
  readonly name: string;
  readonly parent?: string;
  readonly startLine: number;
  readonly endLine: number;
  /** Lines of code, without the signature and the docstring. */
  readonly size: number;
  /** Ways to empty it. Each but the first is for a compiler that refuses the one before. */
  readonly blanks: readonly Rewrite[];
  readonly mutations: readonly Rewrite[];
}

export function rewritten(original: string, { start, end, text }: Rewrite): string {
  return original.slice(0, start) + text + original.slice(end);
}
