import { Fault } from '../../base/fault';
import { count } from '../../base/text/text';

export const MAX_FILES = 250_000;
export const MAX_LISTING_SECONDS = 30;
const GIGABYTE = 1024 ** 3;
const MAX_NEW_BYTES = 4 * GIGABYTE;

const FIX = "Add what tests do not need to .gitignore, or open a single project's folder.";

export function tooManyFiles(top: string): Fault {
  return new Fault(
    'workspace',
    `${top} holds more than ${count(MAX_FILES, 'file')} that git does not ignore, which is the limit.`,
    FIX,
  );
}

export function tooSlowToList(top: string): Fault {
  return new Fault(
    'workspace',
    `Listing the files of ${top} took more than ${MAX_LISTING_SECONDS} seconds, which is the limit.`,
    FIX,
  );
}

/** Refuses before a byte is copied. */
export function checkSize(files: readonly { path: string; size: number }[]): void {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  if (total <= MAX_NEW_BYTES) return;
  const largest = files.reduce((a, b) => (b.size > a.size ? b : a));
  throw new Fault(
    'workspace',
    `The snapshot would copy ${gigabytes(total)}, and the limit is ${gigabytes(MAX_NEW_BYTES)}. ` +
      `The largest file is ${largest.path} (${gigabytes(largest.size)}).`,
    FIX,
  );
}

function gigabytes(bytes: number): string {
  return `${Number((bytes / GIGABYTE).toFixed(1))} GB`;
}
