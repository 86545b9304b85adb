import { join } from 'node:path';
import { inspect } from '../base/disk';
import type { FileProblem } from '../base/file-problem';
import { listFiles, splitRecords, userGit } from '../workspace/git';
import { findProgram } from '../workspace/process/paths';

/** Read as it lies, a library that is not checked out would look like an empty one. */
export async function leftOutOfCheckout(root: string): Promise<FileProblem[]> {
  // Lessons can be read and written without git.
  if (!findProgram('git', process.env)) return [];

  const { stdout } = await listFiles(userGit(root, process.env), ['-t', '--', '.grpo']);
  // A sparse index has one record for a whole folder, which `local/` may have put on the disk.
  const isLeftOut = splitRecords(stdout.toString())
    .filter((record) => record.startsWith('S '))
    .some((record) => record.endsWith('/') || !inspect(join(root, record.slice(2))));

  const message = 'Your sparse checkout leaves out the lessons. Run: git sparse-checkout add .grpo';
  return isLeftOut ? [{ file: '.grpo', line: 1, severity: 'error', message }] : [];
}
