/** What the server's diagnostics, hovers, lenses and code actions need beyond standard LSP. */

/** The initialization options, and a notification from the extension whenever they change. */
export const WORKSPACE = 'grpo/workspace';

export interface WorkspaceView {
  readonly trusted: boolean;
  readonly folders: readonly FolderView[];
}

export interface FolderView {
  readonly uri: string;
  readonly root: string;
  readonly lessonLens: boolean;
}

/** The extension's command that takes a `TaskRequest`. */
export const SOLVE = 'grpo.solve';

/** The extension's command that asks for a task about the active editor's selection. */
export const SOLVE_SELECTION = 'grpo.solveSelection';

/** The extension's command that takes a list of `LessonLink`s. */
export const SHOW_LESSONS = 'grpo.showLessons';

/** The extension's commands that show an audit's report, and its proposed diff. */
export const OPEN_REPORT = 'grpo.openReport';
export const REVIEW_AUDIT = 'grpo.reviewAudit';

export interface LessonLink {
  readonly uri: string;
  readonly text: string;
  /** Its status, standing and effect. */
  readonly summary: string;
}
