/** What went wrong, coarsely: enough for a host to offer the right button. */
export type FaultKind =
  | 'usage'
  | 'workspace'
  | 'no-test-command'
  | 'tests'
  | 'needs-network'
  | 'unconfined'
  | 'no-model'
  | 'key'
  | 'endpoint'
  | 'agent'
  | 'budget'
  | 'store'
  | 'conflict';

/** A failure that the user can act on. Any other error is a bug of ours. */
export class Fault extends Error {
  override readonly name = 'Fault';

  /** `reason` and `fix` are whole sentences: what is wrong, and what to do next. */
  constructor(
    readonly kind: FaultKind,
    readonly reason: string,
    readonly fix: string,
  ) {
    super(`${reason}${reason.includes('\n') ? '\n' : ' '}${fix}`);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const hasCode = error instanceof Error && 'code' in error;
  return hasCode && typeof error.code === 'string' ? error.code : undefined;
}
