/** What the next commit would hold, once `.grpo/` is staged. Paths are from the repository's top. */
export interface Staging {
  readonly staged: readonly string[];
  /** Outside `.grpo/`. They were staged before. */
  readonly others: readonly string[];
  /** The first rule that keeps part of the library out of git. */
  readonly ignoredBy: IgnoreRule | null;
}

export interface IgnoreRule {
  readonly pattern: string;
  /** The file that holds it, as git names it. */
  readonly source: string;
  /** The same, as an absolute path. */
  readonly file: string;
  readonly line: number;
  /** What it keeps out, from the workspace's root. */
  readonly files: readonly string[];
}
