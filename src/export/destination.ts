/** Where a format's files are in this workspace, and how they must change. */
import { Fault } from '../base/fault';
import type { FileChange } from '../base/patch';
import { decodeText } from '../base/text/text';
import type { ExportSettings } from '../library/rule-files/markers';
import { mayHoldExport } from '../workspace/export-paths';
import { blockIn, withBlock, withoutBlock } from './block';
import type { Page } from './contents';
import { FORMATS, isScopedName, type ExportFormat, type Layout } from './formats';
import { requireCheckedOut, type OpenFiles } from './open-files';

export interface Destination {
  readonly format: ExportFormat;
  readonly layout: Layout;
  /** The files that hold an earlier export. */
  readonly exported: readonly Exported[];
}

interface Exported {
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly isLinked: boolean;
  readonly settings: Partial<ExportSettings>;
}

/** Where git cannot make links, it checks one out as a file that holds the target's name. */
const LINK_AS_TEXT = /^[\w./-]+\.md$/;

export async function findDestination(
  format: ExportFormat,
  files: OpenFiles,
): Promise<Destination> {
  const { layout, paths } = await locate(FORMATS[format].layout, files);

  const exported: Exported[] = [];
  for (const path of paths) {
    const entry = await files.open(path);
    if (entry.kind === 'refused') requireCheckedOut([entry.path], files);
    const block = entry.kind === 'file' && blockIn(entry.bytes, entry.path);
    if (block) exported.push({ ...entry, isLinked: entry.path !== path, settings: block.settings });
  }
  return { format, layout, exported };
}

/** One for each of the format's files, old or new, whether or not its bytes change. */
export async function planFiles(
  { layout, exported }: Destination,
  options: {
    readonly pages: readonly Page[];
    readonly settings: ExportSettings;
    readonly files: OpenFiles;
  },
): Promise<{ kept: FileChange[]; dropped: FileChange[] }> {
  const isOwn = layout.kind !== 'shared';

  const kept: FileChange[] = [];
  for (const page of options.pages) {
    const { path, before } = await claim(page.path, { files: options.files, isOwn });
    kept.push({ path, before, after: withBlock(before, { ...page, path }, options.settings) });
  }

  const dropped = exported
    .filter(({ path }) => !kept.some((file) => file.path === path))
    .map(({ path, bytes, isLinked }) => {
      // The user's link must not be left leading nowhere.
      const whenEmpty = isLinked && !isOwn ? new Uint8Array() : null;
      return { path, before: bytes, after: withoutBlock(bytes, { path, isOwn }) ?? whenEmpty };
    });
  return { kept, dropped };
}

async function locate(
  layout: Layout,
  files: OpenFiles,
): Promise<{ layout: Layout; paths: readonly string[] }> {
  if (layout.kind === 'shared') return { layout, paths: [layout.path] };
  if (layout.kind === 'fixed') return { layout, paths: layout.paths };

  const { folder } = layout;
  const entry = await files.open(folder);
  if (entry.kind === 'refused') requireCheckedOut([entry.path], files);
  // Cline's older form is one file, where its folder would be.
  if (entry.kind === 'file' && folder === '.clinerules') {
    return { layout: { kind: 'shared', path: folder }, paths: [folder] };
  }
  const names = entry.kind === 'folder' ? entry.names : [];
  const ours = names.filter((name) => isScopedName(layout, name));
  return { layout, paths: ours.map((name) => `${folder}/${name}`) };
}

/** Throws a `Fault` unless an export may be written at this path. */
async function claim(
  path: string,
  { files, isOwn }: { readonly files: OpenFiles; readonly isOwn: boolean },
): Promise<Pick<FileChange, 'path' | 'before'>> {
  const refusal = (why: string, fix = 'Move it away, or export to another format.'): Fault =>
    new Fault('conflict', `${path} ${why}, so nothing was written.`, fix);

  const entry = await files.open(path);
  if (entry.kind === 'absent') return { path: entry.path, before: null };
  if (entry.kind === 'refused') throw refusal(entry.why);
  if (entry.kind === 'folder') throw refusal('is a folder');

  if (isOwn && !blockIn(entry.bytes, entry.path)) {
    throw refusal('exists and was not written by an export', 'Rename it, and export again.');
  }
  if (!mayHoldExport(entry.path)) {
    throw refusal(`is a link to ${entry.path}, which is not a rules file`);
  }
  if (LINK_AS_TEXT.test(decodeText(entry.bytes))) {
    throw refusal(
      'is a link that git has checked out as text',
      'Export from a clone that has links, or turn on core.symlinks and check it out again.',
    );
  }
  return { path: entry.path, before: entry.bytes };
}
