import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isTestPath } from '../../base/source-kinds';
import { escapeRegExp } from '../../base/text/text';
import type { Entry, LaunchContext } from '../runner';

const NOT_FOUND =
  /cannot find|could not find|not found|no such file|can't open|cannot open|does not exist|no module named|not importable/i;
const CODE = /\.([cm]?[jt]sx?|py|sh|rb|bats|go)$/;
const TEST_PLACE = /(test|spec).*[./]|[./].*(test|spec)/;
const PLAIN_PATH = /^\w[\w@./-]*$/;

/** The files that a step's command names, and that were not there for it to run. */
export function missingFiles(
  { project, step, slot }: Pick<LaunchContext, 'project' | 'step' | 'slot'>,
  { output, entries }: { readonly output: string; readonly entries: readonly Entry[] },
): string[] {
  const isPythonModule = (name: string): boolean =>
    project.files.some(
      (file) =>
        file.endsWith('.py') && `${name}.`.startsWith(file.slice(0, -2).replaceAll('/', '.')),
    );
  const isAbsent = (path: string): boolean =>
    !existsSync(join(slot.root, step.folder, path)) &&
    !isPythonModule(path) &&
    // A script may have changed folder, and to Jest or Vitest a name is only a filter.
    !project.files.some(
      (file) => `/${file}/`.includes(`/${posix.join(path, '/')}`) || file.endsWith(path),
    );

  // Most runners go on without a word when only some of their files are missing.
  const passedOver = step.call ? pathsIn(step.line).filter(isTestFile) : [];

  const said = [output, ...entries.map(({ failure }) => failure)].join('\n').split('\n');
  const complaints = said.filter((line) => NOT_FOUND.test(line));
  const isComplainedOf = (path: string): boolean => {
    const name = new RegExp(
      `(?<![\\w.-])${escapeRegExp(path.replace(/\/$/, ''))}/?(?![\\w/-]|\\.\\w|:\\d)`,
    );
    return complaints.some((line) => name.test(line));
  };
  // A script of tests may well run code that is still to be written.
  const named = [...pathsIn(step.commandLines), ...pathsIn(step.source).filter(isTestFile)];
  const missed = named.filter(
    (word) => (CODE.test(word) || TEST_PLACE.test(word)) && isComplainedOf(word),
  );

  return [...new Set([...passedOver, ...missed])].filter(isAbsent);
}

function isTestFile(path: string): boolean {
  return CODE.test(path) && isTestPath(path);
}

/** The words that may be relative paths, less those that are left out or only tidied. */
function pathsIn(text: string): string[] {
  return text
    .replace(/(^|\s)#.*$/gm, '')
    .replace(/--?[\w-]*(ignore|exclude|deselect)[\w-]*[= ]\S+/gi, '')
    .replace(/\b(rm|mv|cp|cat|ls) [^;&|\n]*/g, '')
    .split(/[\s'";&|()]+/)
    .map((word) => word.replace(/^\.\/|::.*/g, ''))
    .filter((word) => PLAIN_PATH.test(word));
}
