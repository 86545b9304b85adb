/** Which files of a folder are read, and why the others are not. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../fault';
import type { FileProblem } from '../file-problem';
import { inspectFolder, notAFolder, notListed } from './local-folder';
import type { Format } from './stored-file';

export interface FolderOptions<Value> {
  readonly root: string;
  /** Relative to the root. */
  readonly folder: string;
  readonly format: Format<Value>;
  /** Lower case, with the dot. */
  readonly extensions: readonly string[];
  readonly maxFiles: number;
}

/** What systems, editors and merge tools leave behind, and a folder's own description. */
const CLUTTER = /^[.#]|(~|\.(orig|bak|rej|swp|tmp))$|^(readme(\.md)?|thumbs\.db|desktop\.ini)$/i;
const MAX_DEPTH = 4;

export function listFiles<Value>(options: FolderOptions<Value>): {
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
