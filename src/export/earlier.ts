/** Git's history tells which formats a team exports, so that one whose files are lost is missed. */
import type { FileChange } from '../base/patch';
import { NOTICE, OPENING, settingsIn, type ExportSettings } from '../library/rule-files/markers';
import { stoppedPath } from '../workspace/export-paths';
import type { Repository } from '../workspace/snapshot/repository';
import type { Destination } from './destination';
import { scopedPattern, type ExportFormat, type Layout } from './formats';
import type { OpenFiles } from './open-files';

export interface Earlier {
  /** Those of the export on the disk, or else of the last one committed, unless that was stopped. */
  readonly settings?: Partial<ExportSettings>;
  /** The file that says that the format was stopped on purpose. */
  readonly stopped: Uint8Array | null;
  /** Only looked for when it decides something: the files are gone, or are to be removed. */
  readonly wasCommitted: boolean;
}

const STOPPED =
  'Lessons are no longer exported in this format. Exporting to it deletes this file.\n';

export async function findEarlier(
  { format, layout, exported: [first] }: Destination,
  options: {
    readonly files: OpenFiles;
    readonly repository?: Repository;
    readonly remove?: boolean;
  },
): Promise<Earlier> {
  const { files, repository, remove } = options;
  const note = await files.open(stoppedPath(format));
  const stopped = note.kind === 'file' ? note.bytes : null;
  if (stopped || !repository || (first && !remove)) {
    return { settings: first?.settings, stopped, wasCommitted: false };
  }

  const paths = await pathspecsOf(layout, files);
  const texts = [OPENING, NOTICE];
  const found = await Promise.all([
    repository.search(texts, paths),
    repository.searchPast(texts, paths),
  ]);
  const lines = found.flatMap((one) => one.lines);
  // A marker without its notice is somebody's example of one.
  const written = lines.filter(({ text }) => text.includes(NOTICE)).map(({ path }) => path);
  const marker = lines.find(({ path, text }) => text.includes(OPENING) && written.includes(path));
  return {
    settings: first?.settings ?? (marker && settingsIn(marker.text, marker.path)),
    stopped,
    wasCommitted: marker !== undefined,
  };
}

/** Removing a committed export leaves a note, without which it would look lost. */
export function planStopping(
  format: ExportFormat,
  { stopped, wasCommitted, remove }: Earlier & { readonly remove?: boolean },
): FileChange {
  const note = stopped ?? (wasCommitted ? Buffer.from(STOPPED) : null);
  return { path: stoppedPath(format), before: stopped, after: remove ? note : null };
}

/** Where links lead, since git follows none. */
async function pathspecsOf(layout: Layout, files: OpenFiles): Promise<string[]> {
  const targetOf = async (path: string): Promise<string> => (await files.open(path)).path;
  if (layout.kind === 'shared') return [await targetOf(layout.path)];
  if (layout.kind === 'fixed') return Promise.all(layout.paths.map(targetOf));

  const scoped = `${await targetOf(layout.folder)}/${scopedPattern(layout)}`;
  // Cline's older form is one file, where its folder would be.
  return layout.folder === '.clinerules' ? [scoped, layout.folder] : [scoped];
}
