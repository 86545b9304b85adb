/** Leave that only the user can give. A job asks for it in the sidebar, and a command in a dialog. */
export interface Confirmation {
  readonly question: string;
  /** Plain text, some of it the repository's. */
  readonly detail: string;
  readonly tone: 'info' | 'warning';
  /** The titles of its buttons. The first one agrees. */
  readonly choices: readonly string[];
}

/** Resolves to the chosen title, or to `null` if the user chose none. */
export type Confirm = (confirmation: Confirmation) => Promise<string | null>;
