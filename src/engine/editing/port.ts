import type { LineEnding } from '../../core/line-endings';

declare module '../ports' {
  interface Snapshot {
    isExecutable(path: string): boolean;
    /** The line ending that `.gitattributes` sets for a path, which need not exist. */
    lineEnding(path: string): Promise<LineEnding | undefined>;
  }
}
