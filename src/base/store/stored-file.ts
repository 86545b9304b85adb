/** One file in `.grpo/`: a lowdb database whose adapter validates, caches and writes durably. */
import { Low, type Adapter } from 'lowdb';
import { lstatSync, readFileSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { codeOf, Fault, messageOf } from '../fault';
import { shortHash } from '../hash';
import { unreadable, type Reading } from '../text/saved-text';
import { writeDurably } from './durable';
import { describeSize } from './limits';
import { ensureFolder, ensureScratchFolder } from './local-folder';

export interface Format<Value> {
  readonly maxBytes: number;
  readonly parse: (bytes: Uint8Array) => Reading<Value>;
}

export interface StoredFile<Value> {
  /** The same object for as long as the file is unchanged. A missing file has no value or flaw. */
  read(): Promise<Reading<Value>>;
  write(bytes: Uint8Array | string): Promise<void>;
}

/** `unsaved` is set from a call of `write` until the next read. */
type Data<Value> = Reading<Value> & { readonly unsaved?: Uint8Array };

interface Location<Value> {
  readonly root: string;
  /** Relative to the root. The caller has checked that its folders are no links. */
  readonly file: string;
  readonly format: Format<Value>;
}

const MISSING: Reading<never> = { flaws: [] };

export function openFile<Value>(location: Location<Value>): StoredFile<Value> {
  const database = new Low<Data<Value>>(new FileAdapter(location), MISSING);
  return {
    async read() {
      await database.read();
      return database.data;
    },
    async write(bytes) {
      database.data = { flaws: [], unsaved: Buffer.from(bytes) };
      const writing = database.write();
      database.data = MISSING;
      await writing;
    },
  };
}

/** Throws unless these bytes would load again: we never write what we could not read. */
export function checkWritable(format: Format<unknown>, file: string, bytes: Uint8Array): void {
  const { flaws } = bytes.length > format.maxBytes ? tooLarge(format) : format.parse(bytes);
  const error = flaws.find((flaw) => flaw.severity === 'error');
  if (error) throw new Fault('store', `${file} was not written.`, error.message);
}

/** For a file that we cannot do without: any flaw is thrown. A missing file has no value. */
export function valueOrFault<Value>(
  file: string,
  { value, flaws }: Reading<Value>,
): Value | undefined {
  if (flaws[0]) throw new Fault('store', `${file} cannot be loaded.`, flaws[0].message);
  return value;
}

class FileAdapter<Value> implements Adapter<Data<Value>> {
  private readonly path: string;
  private last?: { stamp: string; reading: Reading<Value>; hashIfFresh?: string };

  constructor(private readonly location: Location<Value>) {
    this.path = join(location.root, location.file);
  }

  /** Synchronous inside: for thousands of small files that is several times quicker. */
  read(): Promise<Reading<Value>> {
    try {
      return Promise.resolve(this.load(lstatSync(this.path)));
    } catch (error) {
      if (codeOf(error) === undefined) throw error;
      if (codeOf(error) === 'ENOENT') return Promise.resolve(MISSING);
      const message = `The file cannot be read (${messageOf(error)}). Check its permissions.`;
      return Promise.resolve(unreadable(1, message));
    }
  }

  async write({ unsaved }: Data<Value>): Promise<void> {
    if (!unsaved) return;
    const { root, file, format } = this.location;
    checkWritable(format, file, unsaved);

    const temporaryFolder = await ensureScratchFolder(root);
    await ensureFolder(root, posix.dirname(file));
    const existing = lstatSync(this.path, { throwIfNoEntry: false });
    const mode = existing?.isFile() ? existing.mode & 0o777 : undefined;
    await writeDurably(this.path, unsaved, { temporaryFolder, mode });
  }

  private load(stats: Stats): Reading<Value> {
    const { last } = this;
    const { format } = this.location;
    const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    if (last?.stamp === stamp && !last.hashIfFresh) return last.reading;

    if (!stats.isFile()) {
      return unreadable(1, 'This is a link or a folder, and is not read. Put a real file here.');
    }
    if (stats.size > format.maxBytes) return tooLarge(format);

    const fresh = isFresh(stats);
    const bytes = readFileSync(this.path);
    const hash = fresh || last?.hashIfFresh ? shortHash(bytes) : undefined;
    const reading = hash && last?.hashIfFresh === hash ? last.reading : format.parse(bytes);
    this.last = { stamp, reading, hashIfFresh: fresh ? hash : undefined };
    return reading;
  }
}

/** A file changed within the current tick of the disk's clock can change again unstamped. */
export function isFresh({ ctimeMs }: Stats): boolean {
  const tickMs = ctimeMs % 10 === 0 ? 2000 : 50;
  return Date.now() - ctimeMs < tickMs;
}

function tooLarge({ maxBytes }: Format<unknown>): Reading<never> {
  return unreadable(1, `The file is over the limit of ${describeSize(maxBytes)}. Shorten it.`);
}
