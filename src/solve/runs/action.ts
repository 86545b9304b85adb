/** One tool call of a candidate, in few enough words to list. */
export interface Action {
  /** The model call that asked for it, from 1. */
  readonly step: number;
  readonly tool: string;
  /** A path, a text or a command. */
  readonly subject: string;
  /** Such as "exit code 1", or empty. Absent while the call is under way. */
  readonly result?: string;
  readonly failed?: boolean;
}

export function describeAction({ tool, subject, result }: Action): string {
  return `${tool} ${subject}${result ? ` (${result})` : ''}`;
}
