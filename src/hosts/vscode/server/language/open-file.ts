import type { Range } from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { LessonInspection } from '../../../../app/inspect/lesson';
import { Fault } from '../../../../base/fault';
import { CONFIG_FILE } from '../../../../library/config-file';
import type { Folder } from './folder';

/** What the editor names as the source of a diagnostic. */
export const SOURCE = 'GRPO';

/** A document in the editor, as it stood when it was asked about. */
export interface OpenFile {
  readonly document: TextDocument;
  readonly folder: Folder;
  readonly path: string;
  readonly text: string;
  readonly kind: 'lesson' | 'instruction' | 'config' | 'stored' | 'source';
  readonly trusted: boolean;
}

export function kindOf(path: string): OpenFile['kind'] {
  if (!path.startsWith('.grpo/')) return 'source';
  if (path === CONFIG_FILE) return 'config';

  const isPage = /\.(md|markdown)$/i.test(path) && !/\/readme\.md$/i.test(path);
  if (isPage && path.startsWith('.grpo/lessons/')) return 'lesson';
  return isPage && path.startsWith('.grpo/instructions/') ? 'instruction' : 'stored';
}

/** Staleness is found with git, which does not run in a folder that is not trusted. */
export async function inspect(file: OpenFile): Promise<LessonInspection> {
  const { folder, path, text, trusted } = file;
  const inspection = await folder.engine.inspectLesson({ path, text });
  if (!trusted || !inspection.lesson) return inspection;

  const stale = await folder.whyStale(inspection.lesson).catch((error: unknown) => {
    // A workspace that cannot be snapshotted still has its other problems shown.
    if (error instanceof Fault) return undefined;
    throw error;
  });
  return stale ? folder.engine.inspectLesson({ path, text }, { stale }) : inspection;
}

/** From the first to the last character that is not blank. Lines count from 1. */
export function rangeOfLines({ text }: OpenFile, first: number, last = first): Range {
  const lines = text.split(/\r\n?|\n/);
  const [from, to] = [Math.min(first, lines.length) - 1, Math.min(last, lines.length) - 1];
  return {
    start: { line: from, character: Math.max(0, lines[from]?.search(/\S/) ?? 0) },
    end: { line: to, character: lines[to]?.trimEnd().length ?? 0 },
  };
}
