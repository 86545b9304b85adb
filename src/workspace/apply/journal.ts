/**
 * The stack of applies, one file each in `.grpo/local/applied/`. An entry is `pending` while its
 * files are being written or taken back, so whoever finds one takes it back: that undoes a killed
 * apply and finishes a killed undo.
 */
import { readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { entriesOf } from '../../base/disk';
import { Fault } from '../../base/fault';
import { writeDurably } from '../../base/store/durable';
import { ensureFolder, LOCAL } from '../../base/store/local-folder';
import { withLock } from '../../base/store/lock';
import { nameRefusal } from '../snapshot/refusal';

export interface Applied {
  readonly run: string;
  /** An index into the run's candidates. An earlier release's journal does not tell. */
  readonly candidate?: number;
  readonly paths: readonly string[];
  /** Files that the user had edited meanwhile. Their merged text has not been tested. */
  readonly merged: readonly string[];
}

const FOLDER = `${LOCAL}/applied`;
const ENTRY_NAME = /^(\d+)\.(pending|applied)\.json$/;
const UNDO_DEPTH = 50;

const path = z.string().refine((text) => !nameRefusal(text));
const bytes = z
  .string()
  .transform((text): Uint8Array => Buffer.from(text, 'base64'))
  .nullable();

const entrySchema = z.object({
  run: z.string(),
  candidate: z.number().optional(),
  merged: z.array(path),
  /** The folders that the apply created, outermost first. */
  folders: z.array(path),
  files: z.array(
    z.object({
      path,
      before: bytes,
      after: bytes,
      /** As it was before. */
      mode: z.number().optional(),
      /** Present when the apply changes the mode. */
      executable: z.boolean().optional(),
    }),
  ),
});

export type Entry = z.output<typeof entrySchema>;

export interface Place {
  readonly number: number;
  readonly state: 'pending' | 'applied';
}

export function withJournal<T>(root: string, use: () => Promise<T>): Promise<T> {
  return withLock({ root, name: 'apply' }, () => ensureFolder(root, FOLDER).then(use));
}

/** Newest first. */
export function places(root: string): Place[] {
  return entriesOf(join(root, FOLDER))
    .flatMap((entry): Place[] => {
      const [, number, state] = (entry.isFile() && ENTRY_NAME.exec(entry.name)) || [];
      return state === 'pending' || state === 'applied' ? [{ number: Number(number), state }] : [];
    })
    .sort((a, b) => b.number - a.number);
}

export async function readEntry(root: string, place: Place): Promise<Entry> {
  const text = await readFile(fileOf(root, place), 'utf8');
  try {
    return entrySchema.parse(JSON.parse(text));
  } catch {
    throw new Fault(
      'store',
      `${fileOf(root, place)} is damaged, so the apply that it records cannot be taken back.`,
      'Check your files with git diff, and then delete that file.',
    );
  }
}

export async function pushPending(root: string, entry: Entry): Promise<Place> {
  const earlier = places(root);
  const place: Place = { number: (earlier[0]?.number ?? 0) + 1, state: 'pending' };
  const encode = (content: Uint8Array | null): string | null =>
    content && Buffer.from(content).toString('base64');
  const files = entry.files.map((file) => ({
    ...file,
    before: encode(file.before),
    after: encode(file.after),
  }));

  await writeDurably(fileOf(root, place), JSON.stringify({ ...entry, files }), { mode: 0o600 });
  for (const old of earlier.slice(UNDO_DEPTH - 1)) await dropEntry(root, old);
  return place;
}

export async function mark(root: string, place: Place, state: Place['state']): Promise<Place> {
  const marked = { ...place, state };
  await rename(fileOf(root, place), fileOf(root, marked));
  return marked;
}

export async function dropEntry(root: string, place: Place): Promise<void> {
  await rm(fileOf(root, place), { force: true });
}

function fileOf(root: string, { number, state }: Place): string {
  return join(root, FOLDER, `${number}.${state}.json`);
}
