import { readFile } from 'node:fs/promises';

/** Empty for a file that cannot be read. */
export function optionalText(path: string): Promise<string> {
  return readFile(path, 'utf8').catch(() => '');
}
