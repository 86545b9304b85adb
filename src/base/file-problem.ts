/** Something wrong with a file in `.grpo/`. */
export interface FileProblem {
  readonly file: string;
  readonly line: number;
  /** An `error` means that the file was skipped. */
  readonly severity: 'error' | 'warning';
  /** The cause and the fix. */
  readonly message: string;
}

export function describeProblem({ file, line, message }: FileProblem): string {
  return `${file}:${line}: ${message}`;
}
