import type { Access } from './access';

/** What a repository's tests would run, and what they were granted. The editor asks to allow it. */
export interface TestRecipe extends Access {
  readonly commands: readonly RecipeCommand[];
  readonly confined: boolean;
}

export interface RecipeCommand {
  /** As the user knows it: `npm test`. */
  readonly command: string;
  /** What that comes to, once package scripts and make recipes are followed. */
  readonly lines: readonly { readonly folder: string; readonly line: string }[];
  /** Changes with those lines, and with the text of the shell scripts that they run. */
  readonly fingerprint: string;
}
