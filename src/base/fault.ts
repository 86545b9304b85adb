import type { Remedy } from './remedy';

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

  /**
   * `reason` and `fix` are whole sentences: what is wrong, and what to do next. They name no
   * flag, command or button; each host adds those from `remedies`.
   */
  constructor(
    readonly kind: FaultKind,
    readonly reason: string,
    readonly fix: string,
    readonly remedies: readonly Remedy[] = [],
  ) {
    super(`${reason}${reason.includes('\n') ? '\n' : ' '}${fix}`);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function remediesOf(error: unknown): readonly Remedy[] {
  return error instanceof Fault ? error.remedies : [];
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const hasCode = error instanceof Error && 'code' in error;
  return hasCode && typeof error.code === 'string' ? error.code : undefined;
}
