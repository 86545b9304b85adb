import type { ExportFormat } from '../../core/exports/formats';
import type { FoundRule } from '../../core/exports/intake';
import type { Remedy } from '../../core/remedy';
import type { Ports, UnsavedFile } from '../ports';
import { exportLessons } from './export';
import { importRules } from './import';

export type { ExportFormat, FoundRule };

export interface ExportUseCases {
  /** Writes what is approved or proven where other agents read it. A refusal writes nothing. */
  exportLessons(request: ExportRequest): Promise<Export>;
  /** Puts the bullets of rules files on trial as lessons. It never edits those files. */
  importRules(request: ImportRequest): Promise<Import>;
}

export interface ExportRequest {
  /** By default, the formats that have been exported before and not removed. */
  readonly to?: readonly ExportFormat[];
  readonly remove?: boolean;
  readonly dryRun?: boolean;
  /** In bytes. Like `instruction`, it is by default as the last export had it. */
  readonly budget?: number;
  readonly instruction?: boolean;
  /** A dry run builds on this text. A real one refuses to write under it. */
  readonly unsaved?: readonly UnsavedFile[];
  /** A dry run's `digest`. The export is refused if it would now say something else. */
  readonly previewed?: string;
}

export interface Export {
  readonly formats: readonly ExportedFormat[];
  /** Formats that were committed, were not stopped, and have lost all of their files. */
  readonly lost: readonly ExportFormat[];
  /** Empty when every file is up to date. */
  readonly changes: readonly ExportChange[];
  /** What the user should know or do, in whole sentences. */
  readonly notes: readonly string[];
  readonly remedies: readonly Remedy[];
  readonly digest: string;
}

export interface ExportedFormat {
  readonly format: ExportFormat;
  /** Those that hold the export once it is written. */
  readonly files: readonly string[];
  readonly lessons: readonly string[];
  readonly instruction: string | null;
  /** Lessons that are approved or proven, and yet not in it. */
  readonly leftOut: readonly LeftOut[];
}

export interface LeftOut {
  readonly id: string;
  readonly reason: string;
}

/** `null` means that the file does not exist. */
export interface ExportChange {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
  /** The paths under which the editor holds unsaved text for it. */
  readonly unsaved: readonly string[];
}

export interface ImportRequest {
  /** By default, every rules file that git does not ignore. */
  readonly file?: string;
  /** Only the rules that hold these lines of `file`. */
  readonly lines?: readonly number[];
  /** Only the rules that a dry run gave these lesson ids. */
  readonly lessons?: readonly string[];
  readonly dryRun?: boolean;
  /** A dry run to choose from, which also offers the rules that the library has no room for. */
  readonly listOnly?: boolean;
  readonly unsaved?: readonly UnsavedFile[];
}

export interface Import {
  readonly files: readonly string[];
  readonly rules: readonly FoundRule[];
  readonly notes: readonly string[];
}

export function exportUseCases(ports: Ports): ExportUseCases {
  return {
    exportLessons: (request) => exportLessons(ports, request),
    importRules: (request) => importRules(ports, request),
  };
}
