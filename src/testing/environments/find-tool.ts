import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Where a shell would find a tool. We never start it, so unlike `findProgram` this takes a `.cmd`. */
export function findTool(name: string, searchPath = ''): string | undefined {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];
  return searchPath
    .split(delimiter)
    .filter(Boolean)
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find((path) => existsSync(path));
}
