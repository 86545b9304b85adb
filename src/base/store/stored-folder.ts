/** A folder of files of one format, which rereads only the files that changed. */
import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { codeOf, messageOf } from '../fault';
import type { FileProblem } from '../file-problem';
import { openFile, type Format, type StoredFile } from './stored-file';

export interface FolderOptions<Value> {
  readonly root: string;
  /** Relative to the root. */
  readonly folder: string;
  readonly format: Format<Value>;
  /** Lower case, with the dot. */
  readonly extensions: readonly string[];
  readonly maxFiles: number;
}

export interface Loaded<Value> {
  readonly file: string;
  readonly value: Value;
}

interface Listing<Value> {
  /** Sorted by path, and the same array for as long as no readable file changes. */
  readonly files: readonly Loaded<Value>[];
  readonly problems: readonly FileProblem[];
}

export interface StoredFolder<Value> {
  read(): Promise<Listing<Value>>;
  /** By its path from the root. */
  file(file: string): StoredFile<Value>;
}

/** What systems, editors and merge tools leave behind, and a folder's own description. */
const CLUTTER = /^[.#]|(~|\.(orig|bak|rej|swp|tmp))$|^(readme(\.md)?|thumbs\.db|desktop\.ini)$/i;
const MAX_DEPTH = 4;
const FILES_PER_TURN = 256;

export function openFolder<Value>(options: FolderOptions<Value>): StoredFolder<Value> {
  const { root, format } = options;
  let opened = new Map<string, StoredFile<Value>>();
  let latest: readonly Loaded<Value>[] = [];

  const open = (file: string): StoredFile<Value> =>
    opened.get(file) ?? openFile({ root, file, format });

  async function read(): Promise<Listing<Value>> {
    const { names, problems } = listFiles(options);
    const current = (opened = new Map(names.map((file) => [file, open(file)])));
    const files: Loaded<Value>[] = [];

    let done = 0;
    for (const [file, stored] of current) {
      if (++done % FILES_PER_TURN === 0) await breathe();
      const { value, flaws } = await stored.read();
      if (value !== undefined) files.push({ file, value });
      for (const flaw of flaws) problems.push({ file, ...flaw });
    }

    const isSame = (now: Loaded<Value>, at: number): boolean =>
      now.file === latest[at]?.file && now.value === latest[at].value;
    if (files.length !== latest.length || !files.every(isSame)) latest = files;
    return { files: latest, problems };
  }

  return { read, file: open };
}

/** Whether a folder can be read without following a link; if not, and it exists, the problem. */
export function inspectFolder(root: string, folder: string): 'real' | 'missing' | FileProblem {
  const parts = folder.split('/');

  for (let depth = 1; depth <= parts.length; depth++) {
    const file = parts.slice(0, depth).join('/');
    try {
      if (!lstatSync(join(root, file)).isDirectory()) return notAFolder(file);
    } catch (error) {
      return codeOf(error) === 'ENOENT' ? 'missing' : notListed(file, error);
    }
  }
  return 'real';
}

function listFiles<Value>(options: FolderOptions<Value>): {
  names: string[];
  problems: FileProblem[];
} {
  const { root, extensions, maxFiles } = options;
  const state = inspectFolder(root, options.folder);
  if (state !== 'real') return { names: [], problems: state === 'missing' ? [] : [state] };

  const names: string[] = [];
  const problems: FileProblem[] = [];
  const passOver = (file: string, message: string): number =>
    problems.push({ file, line: 1, severity: 'warning', message });

  function visit(folder: string, depth: number): void {
    try {
      for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
        if (CLUTTER.test(entry.name)) continue;
        const file = `${folder}/${entry.name}`;
        const name = entry.name.toLowerCase();

        if (entry.isDirectory() && depth < MAX_DEPTH) visit(file, depth + 1);
        else if (entry.isDirectory()) passOver(file, 'This folder is too deep. Move it up.');
        else if (extensions.some((extension) => name.endsWith(extension))) names.push(file);
        else if (entry.isSymbolicLink()) problems.push(notAFolder(file));
        else passOver(file, `Only ${extensions[0]} files are read here. Rename or move this one.`);
      }
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') problems.push(notListed(folder, error));
    }
  }
  visit(options.folder, 0);

  if (names.length <= maxFiles) return { names: names.sort(), problems };
  const message =
    `The folder holds ${names.length} files, over the limit of ${maxFiles}, so none is read. ` +
    'Delete the oldest.';
  return { names: [], problems: [{ file: options.folder, line: 1, severity: 'error', message }] };
}

function notAFolder(file: string): FileProblem {
  const message = 'This is a link or a file, and is not followed. Put a real folder here.';
  return { file, line: 1, severity: 'error', message };
}

function notListed(file: string, error: unknown): FileProblem {
  const message = `The folder cannot be read (${messageOf(error)}). Check its permissions.`;
  return { file, line: 1, severity: 'error', message };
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
