/** A folder of files of one format, all of which are held in memory. */
import type { FileProblem } from '../file-problem';
import { openParts, type Loaded, type PartOptions, type Parts } from './folder-parts';
import type { FolderOptions } from './listing';
import { openFile, type StoredFile } from './stored-file';

export { inspectFolder } from './local-folder';

interface Listing<Value> {
  /** Sorted by path, and the same array for as long as no readable file changes. */
  readonly files: readonly Loaded<Value>[];
  /** A hash of their names and bytes. */
  readonly content: string;
  readonly problems: readonly FileProblem[];
  readonly isLarge: boolean;
}

export interface StoredFolder<Value> {
  read(): Promise<Listing<Value>>;
  /** By its path from the root. */
  file(file: string): StoredFile<Value>;
}

type Options<Value> = FolderOptions<Value> &
  Partial<Pick<PartOptions<Value, unknown>, 'sharedStart' | 'cacheName'>>;

export function openFolder<Value>(options: Options<Value>): StoredFolder<Value> {
  const { root, format } = options;
  const readParts = openParts({ sharedStart: Infinity, ...options, summarise: (files) => files });
  const filesOf = rememberLast(({ summaries }: Parts<readonly Loaded<Value>[]>) =>
    summaries.flat(),
  );

  return {
    async read() {
      const { parts, ...rest } = await readParts();
      return { files: filesOf(parts), content: parts.content, ...rest };
    },
    file: (file) => openFile({ root, file, format }),
  };
}

/** Recomputes only when it is given other arguments than the last time. */
export function rememberLast<Inputs extends unknown[], Output>(
  compute: (...inputs: Inputs) => Output,
): (...inputs: Inputs) => Output {
  let last: { inputs: Inputs; output: Output } | undefined;
  return (...inputs) => {
    if (!last?.inputs.every((input, at) => input === inputs[at])) {
      last = { inputs, output: compute(...inputs) };
    }
    return last.output;
  };
}
