import { readFileSync } from 'node:fs';
import { decodeText, isBinary } from '../../core/text';
import { inspect } from '../disk';

/** Settings files are small and few. Past these limits, what is listed is test data. */
const LARGEST_FILE = 64 * 1024;
const MOST_FILES = 100;
/** A shorter value, such as a port or `true`, would be masked wherever it happened to stand. */
const SHORTEST_VALUE = 6;

const ASSIGNMENT =
  /^\s*(?:export\s+)?["']?[\w.-]+["']?\s*[=:]\s*(?:(["'])(.*)\1|(.*?)),?(?:\s+#.*)?\s*$/;

/** The values in the files and variables that are lent to tests, longest first. */
export function privateValues(files: readonly string[], variables: readonly string[]): string[] {
  const lines = files
    .filter((file) => (inspect(file)?.size ?? Infinity) <= LARGEST_FILE)
    .slice(0, MOST_FILES)
    .map((file) => readFileSync(file))
    .flatMap((bytes) => (isBinary(bytes) ? [] : decodeText(bytes).split('\n')));

  const values = lines
    .filter((line) => !line.trim().startsWith('#'))
    .map((line) => {
      const [, , quoted, bare] = (line.length < 4000 && ASSIGNMENT.exec(line)) || [];
      return quoted || bare || line.trim();
    });
  return [...new Set([...values, ...variables])]
    .filter((value) => value.length >= SHORTEST_VALUE)
    .sort((a, b) => b.length - a.length);
}
