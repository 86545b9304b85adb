/**
 * A next step that a message offers. The message says what to do and names no flag, command or
 * button: a terminal words the remedy as a command, and the editor shows it as a button.
 */
export type Remedy =
  | { readonly kind: PlainRemedy }
  | { readonly kind: 'setting'; readonly name: SettingName }
  /** Gives a lesson that exists what was typed for a new one. `widen` only adds to its paths. */
  | {
      readonly kind: 'edit-lesson';
      readonly id: string;
      readonly how: 'widen' | 'replace';
      readonly edit: {
        readonly text?: string;
        readonly status?: 'trial' | 'approved' | 'retired';
        readonly domain?: string;
        readonly paths?: readonly string[];
      };
    }
  /** The tests need things that may be private. */
  | {
      readonly kind: 'allow';
      readonly ignoredFiles: readonly string[];
      readonly environment: readonly string[];
    };

export type PlainRemedy =
  | 'choose-model'
  | 'set-endpoint'
  | 'set-key'
  | 'set-test-command'
  | 'allow-network'
  | 'run-unconfined'
  | 'grant-access'
  | 'check-setup'
  | 'list-lessons'
  | 'approve-lessons'
  | 'add-lesson'
  | 'share'
  | 'export'
  | 'import-file'
  | 'mine'
  | 'restart-training';

/** As the editor's settings name them, after `grpo.`. */
export type SettingName =
  | 'model.window'
  | 'model.requestTimeoutSeconds'
  | 'model.prices'
  | 'model.protocol'
  | 'agent.timeoutSeconds'
  | 'tests.timeoutSeconds'
  | 'tests.confine'
  | 'tests.unconfinedShell'
  | 'budget.maxTokens'
  | 'budget.maxCost'
  | 'budget.maxSeconds';
