/** Code that needs a real value fails with a stand-in just as it does with nothing, so it is read. */
import { join, posix } from 'node:path';
import { groupBy } from '../../base/collections';
import { escapeRegExp } from '../../base/text/text';
import type { Withholding } from '../../workspace/slots/slot';
import { dotenvNames } from '../../workspace/slots/stand-ins';
import type { Project } from '../project';
import { setupFiles } from '../protection/loaded-files';
import type { Reach } from './reach';

const LOADS_DOTENV = /dotenv|(?<![\w)])\.env\b|env[-_]file|decouple|environs|meta\.env|loadEnv/i;
/** Nearly all code reaches a logger, and only a test of logging depends on its settings. */
const LOGGING = /(^|_)LOG(GING|GER|LEVEL)?(_|$)/;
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

  const others = withheld.files.filter((path) => !dotenvs.some((file) => file.path === path));
  const byName = groupBy(others, (path) => posix.basename(path));

  return ({ own, used, loaded }) => {
    const code = [own, ...used].join('\n');
    // Pydantic fills a field from the variable of the same name, in capitals.
    const words = new Set((/BaseSettings/.test(code) ? code.toUpperCase() : code).match(/\w+/g));
    const isRead = (name: string): boolean =>
      words.has(name) && !isSetIn(own, name) && (!LOGGING.test(name) || /log/i.test(own));
    const seesDotenv = isLoadedForAll || loaded.some((text) => LOADS_DOTENV.test(text));
    const settings = dotenvs.filter(({ names }) => seesDotenv && names.some(isRead));

    // A test that names a file itself makes its own, or else fails on a stand-in.
    const inTest = new Set(fileNamesIn(own));
    const names = new Set(fileNamesIn(used.join('\n')).filter((name) => !inTest.has(name)));
    const opened = [...names]
      .flatMap((name) => byName.get(name) ?? [])
      .filter((path) => isMeantIn(code, path));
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

/** A name without a dot, such as Husky's `h`, is any word, unless the code names its folders too. */
function isMeantIn(code: string, path: string): boolean {
  const isNamed = (folder: string): boolean =>
    new RegExp(`["'\`/]${escapeRegExp(folder)}["'\`/]`).test(code);
  return posix.basename(path).includes('.') || path.split('/').slice(0, -1).every(isNamed);
}

function isSetIn(test: string, variable: string): boolean {
  const name = escapeRegExp(variable);
  const assigned = String.raw`\b${name}["']?\]?(?: ?=(?!=)|: )`;
  const stubbed = String.raw`(?:(?:set|del|stub)env\(["']|delete process\.env\.)${name}\b`;
  return new RegExp(`${assigned}|${stubbed}`, 'i').test(test);
}

/** The last part of each string that may be a path. An import may leave out the extension. */
function fileNamesIn(code: string): string[] {
  return [...code.matchAll(/(?<![\w./-])[\w./-]+(?=["'`])/g)].flatMap(([path]) => {
    const endings = /^\.\.?\//.test(path) ? ['', '.json', '.js', '.ts'] : [''];
    return endings.map((ending) => posix.basename(path) + ending);
  });
}
