import type { LineEnding } from '../../core/line-endings';

declare module '../ports' {
  interface Syntax {
    /** The first syntax error after an edit, in a file of code or data that had none before. */
    newError(path: string, edit: { before: string; after: string }): Promise<string | undefined>;
  }

  interface Snapshot {
    isExecutable(path: string): boolean;
    /** The line ending that `.gitattributes` sets for a path, which need not exist. */
    lineEnding(path: string): Promise<LineEnding | undefined>;
  }
}
