import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { FileChange } from '../../base/patch';
import { isTestPath } from '../../base/source-kinds';
import { decodeText } from '../../base/text/text';
import { mentionsChecker } from '../plan/recognise';
import { inFolder, type Project } from '../project';
import type { Step } from '../step';
import { EXISTING_TEST, NEW_TEST, TEST_DATA, type TestResult } from '../test-run';
import { scriptsOf, setupFiles } from './loaded-files';

const glob = (...patterns: string[]): ((path: string) => boolean) =>
  picomatch(
    patterns.map((pattern) => `**/${pattern}`),
    { dot: true, nocase: true },
  );

const isTestData = glob(
  '{__snapshots__,__fixtures__,__image_snapshots__,testdata,test-data,test_data}/**',
  '*.{snap,snapshot,snap.new,golden,expected,ambr}',
  'expected*.{txt,out,json}',
);

const isRunnerConfiguration = glob(
  '{.mocharc,.c8rc,.nycrc,.taprc,.babelrc,.swcrc}{,.*}',
  '{jest,vitest,vite,babel,ava,nyc,karma}{,.*}.{config,conf,workspace,projects}{,.*}',
  '{mocha.opts,node.config.json,bunfig.toml,pnpm-workspace.yaml,.npmrc,.yarnrc,.yarnrc.yml}',
  '{.pytest,pytest,tox}.{ini,toml}',
  '{noxfile.py,.coveragerc,go.work,rust-toolchain,rust-toolchain.toml,mvnw,mvnw.cmd}',
  '{junit-platform.properties,testng.xml}',
  '.cargo/config{,.toml}',
  '.mvn/**',
  '{nx.json,.nxignore,jest.preset.js,jest.preset.cjs}',
  '.config/nextest.toml',
  '{gradlew,gradlew.bat,gradle.properties,settings.gradle,settings.gradle.kts}',
  '{gradle/wrapper,buildSrc,build-logic}/**',
);

const isRunnerHook = glob(
  '{conftest,sitecustomize,usercustomize}{.py,/**}',
  '*.{pth,pyc}',
  '*.{dist-info,egg-info}/**',
  '{__mocks__,node_modules}/**',
  '{setupTests,setup-tests,test-setup,jest.setup,vitest.setup,mocha.setup}.*',
  '{.pnp.cjs,.pnpmfile.cjs}',
  'META-INF/services/org.{junit,apache.maven}.*',
);

/** Harmless where the project has one already, but a new one changes how the tests are run. */
const isNewHook = glob('build.rs', 'go.mod', '.env{,.test,.local,.test.local}');

/** Python looks in the working folder first, so a module there replaces one that a runner uses. */
const RUNNER_MODULES =
  /^(src\/)?(_?pytest(_\w+)?|pluggy|py|iniconfig|packaging|pygments|unittest|doctest|coverage|grpo_\w+|argparse|difflib|traceback|json|pprint|signal|fnmatch|inspect|logging|pathlib|runpy|warnings)(\.py$|\/)/;

const isCheckConfiguration = glob(
  '{eslint,prettier}.config.*',
  '{.eslintrc,.prettierrc,.golangci}{,.*}',
  '{.eslintignore,.prettierignore,biome.json,biome.jsonc,.flake8,.pylintrc,pyrightconfig.json}',
  '{,.}{ruff.toml,mypy.ini,clippy.toml}',
  'tsconfig{,.*}.json',
);

/** Returns the rule that tells why a whole file keeps the user's version, if it does. */
export async function pathRules(
  project: Project,
  plan: readonly Step[],
  baseline: readonly TestResult[],
): Promise<(change: FileChange) => string | undefined> {
  const tests = await filesOfTests(project, baseline);
  const testFolders = foldersOfTests(project, tests);
  const scripts = new Set(plan.flatMap((step) => scriptsOf(project, step)));
  const setup = new Set(await setupFiles(project));
  const checks = plan.some(({ role, source }) => role === 'check' || mentionsChecker(source));
  const usesNx = plan.some(({ runner }) => runner === 'nx');
  const pythonFolders = plan
    .filter(({ runner, source }) => /pytest|unittest|python/.test(runner + source))
    .map(({ folder }) => folder);

  return ({ path, before, after }) => {
    const shadowsRunner = pythonFolders.some((folder) => {
      const module = RUNNER_MODULES.exec(posix.relative(folder, path))?.[0];
      return module && !project.has(inFolder(folder, module, '__init__.py'));
    });
    const namesGoTests = path.endsWith('.go') && importsTesting(after) && !importsTesting(before);

    if (isRunnerHook(path) || setup.has(path)) return 'a file that hooks into the test runner';
    if (isTestData(path)) return TEST_DATA;
    if (isTestPath(path) || tests.has(path)) return before ? EXISTING_TEST : NEW_TEST;
    if (!before && testFolders.has(kindOf(path))) return NEW_TEST;
    if (isRunnerConfiguration(path)) return "the test runner's configuration";
    if (usesNx && posix.basename(path) === 'project.json') return "the test runner's configuration";
    if (scripts.has(path)) return 'a script that the test command runs';
    if (checks && isCheckConfiguration(path)) return 'the configuration of a check';
    if (namesGoTests) return 'a file that hooks into the test runner';
    if (!before && isNewHook(path)) return 'a new file that hooks into the test runner';
    if (!before && shadowsRunner) return 'a module that shadows part of the test runner';
    return undefined;
  };
}

/** The files that the baseline ran, less source files that merely hold inline tests. */
async function filesOfTests(
  project: Project,
  baseline: readonly TestResult[],
): Promise<Set<string>> {
  const files = new Set(
    baseline.flatMap(({ name, file = '' }) => {
      const isInline =
        file.endsWith('.rs') || (file.endsWith('.py') && name.startsWith('doctest '));
      return file && !isInline ? [file] : [];
    }),
  );
  for (const file of files) {
    if (!isTestPath(file) && (await project.text(file)).includes('import.meta.vitest')) {
      files.delete(file);
    }
  }
  return files;
}

/** Where every file of a kind is a test, the runner will take a new one for a test too. */
function foldersOfTests(project: Project, tests: ReadonlySet<string>): Set<string> {
  const kinds = new Set([...tests].filter((path) => !isTestPath(path)).map(kindOf));
  for (const path of project.files) if (!tests.has(path)) kinds.delete(kindOf(path));
  return kinds;
}

function kindOf(path: string): string {
  return `${posix.dirname(path)}/*${posix.extname(path)}`;
}

function importsTesting(bytes: Uint8Array | null): boolean {
  return bytes !== null && /^(import)?\s*([\w.]+\s+)?"testing"/m.test(decodeText(bytes));
}
