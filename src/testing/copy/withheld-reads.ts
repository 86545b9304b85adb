/** Code that needs a real value fails with a stand-in just as it does with nothing, so it is read. */
import { join, posix } from 'node:path';
import { escapeRegExp } from '../../base/text/text';
import type { Withholding } from '../../workspace/slots/slot';
import { dotenvNames } from '../../workspace/slots/stand-ins';
import type { Project } from '../project';
import { setupFiles } from '../protection/loaded-files';
import type { Reach } from './reach';

const LOADS_DOTENV = /dotenv|(?<![\w)])\.env\b|env[-_]file|decouple|environs|meta\.env|loadEnv/i;
const MANIFEST =
  /(^|\/)(package\.json|pyproject\.toml|(pytest|tox)\.ini|\.mocharc.*|(jest|vitest|vite)\.config.*)$/;

/** Which of the withheld files and variables a test's code reads. */
export async function withheldReads(
  project: Project,
  withheld: Withholding,
): Promise<(reach: Reach) => Withholding> {
  const dotenvs = withheld.files
    .map((path) => ({ path, names: dotenvNames(join(project.origin, path)) }))
    .filter(({ names }) => names.length > 0);
  const isLoadedForAll = dotenvs.length > 0 && (await runnerLoadsDotenv(project));

  return ({ own, used, loaded }) => {
    const words = new Set([own, ...used].join('\n').match(/\w+/g));
    const isRead = (name: string): boolean => words.has(name) && !isSetIn(own, name);
    const seesDotenv = isLoadedForAll || loaded.some((text) => LOADS_DOTENV.test(text));
    const settings = dotenvs.filter(({ names }) => seesDotenv && names.some(isRead));

    // A test that names a file itself makes its own, or else fails on a stand-in.
    const [inTest, inCode] = [pathsIn(own), pathsIn(used.join('\n'))];
    const opened = withheld.files.filter(
      (path) => inCode(path) && !inTest(path) && !dotenvs.some((file) => file.path === path),
    );
    return {
      files: [...settings.map(({ path }) => path), ...opened],
      variables: withheld.variables.filter(isRead),
    };
  };
}

async function runnerLoadsDotenv(project: Project): Promise<boolean> {
  const manifests = project.files.filter((path) => MANIFEST.test(path));
  const paths = [...manifests, ...(await setupFiles(project))];
  const texts = await Promise.all(paths.map((path) => project.text(path)));
  return texts.some((text) => LOADS_DOTENV.test(text));
}

function isSetIn(test: string, variable: string): boolean {
  const name = escapeRegExp(variable);
  const assigned = String.raw`\b${name}["']?\]?(?: ?=(?!=)|: )`;
  const stubbed = String.raw`(?:(?:set|del|stub)env\(["']|delete process\.env\.)${name}\b`;
  return new RegExp(`${assigned}|${stubbed}`, 'i').test(test);
}

/** Whether a string in the code ends in the file's name, or in that of its module. */
function pathsIn(code: string): (path: string) => boolean {
  const strings = [...code.matchAll(/[\w./-]+(?=["'`])/g)].map(([string]) => string);
  const names = new Set(strings.map((string) => posix.basename(string)));
  const modules = new Set(
    strings.filter((string) => /^\.\.?\//.test(string)).map((string) => posix.basename(string)),
  );
  return (path) => {
    const { base, name, ext } = posix.parse(path);
    return names.has(base) || (/^\.(json|[cm]?[jt]s)$/.test(ext) && modules.has(name));
  };
}
