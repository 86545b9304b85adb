import { readFileSync } from 'node:fs';
import { inspect, unlessUnreachable } from '../../base/disk';
import { decodeText, isBinary } from '../../base/text/text';
import { realPath } from '../process/paths';

/** Settings files are small and few. Past these limits, what is listed is test data. */
const LARGEST_FILE = 64 * 1024;
const MOST_FILES = 100;
/** A shorter value, such as a port or `true`, would be masked wherever it happened to stand. */
const SHORTEST_VALUE = 6;

const ASSIGNMENT =
  /^\s*(?:export\s+)?["']?([\w.-]+)["']?\s*[=:]\s*(?:(["'])(.*)\2|(.*?)),?(?:\s+#.*)?\s*$/;

/** The values in the files and variables that are lent to tests, longest first. */
export function privateValues(files: readonly string[], variables: readonly string[]): string[] {
  const values = assignmentsIn(files).map(({ value }) => value);
  return [...new Set([...values, ...variables])]
    .filter((value) => value.length >= SHORTEST_VALUE)
    .sort((a, b) => b.length - a.length);
}

/** The lines of settings files. One that assigns nothing is a value with no name. */
export function assignmentsIn(files: readonly string[]): { name: string; value: string }[] {
  return files
    .flatMap((file) => realPath(file) ?? [])
    .filter(isSmallFile)
    .slice(0, MOST_FILES)
    .map((file) => unlessUnreachable(() => readFileSync(file)))
    .flatMap((bytes) => (!bytes || isBinary(bytes) ? [] : decodeText(bytes).split('\n')))
    .filter((line) => !line.trim().startsWith('#'))
    .map((line) => {
      const [, name = '', , quoted, bare] = (line.length < 4000 && ASSIGNMENT.exec(line)) || [];
      return { name, value: quoted || bare || line.trim() };
    });
}

function isSmallFile(file: string): boolean {
  const stats = inspect(file);
  return stats !== undefined && stats.isFile() && stats.size <= LARGEST_FILE;
}
