import type { Access, Grants } from '../../core/access';
import type { Remedy } from '../../core/remedy';

/** One repository's remembered answers, kept where the repository cannot write. */
export interface GrantStore {
  read(): Promise<Grants>;
  update(change: Partial<Grants>): Promise<void>;
  forget(): Promise<void>;
}

/** The person whose access it is, as a host reaches them. Never a model. */
export interface Grantor {
  /** `null` if nobody is there, or they left it open. */
  ask(question: AccessQuestion): Promise<boolean | null>;
  tell(text: string, remedies?: readonly Remedy[]): void;
  /** A sentence on how to grant this in that host. */
  howToGrant(access: Access): string;
}

export interface AccessQuestion {
  readonly kind: 'request' | 'unconfined';
  /** What is at stake, in plain text of several lines. */
  readonly detail: string;
  /** One sentence, to be answered with yes or no. */
  readonly question: string;
}
