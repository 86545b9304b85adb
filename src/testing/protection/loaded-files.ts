import { posix } from 'node:path';
import { MAKEFILES } from '../plan/sources';
import { inFolder, type Project } from '../project';
import type { Step } from '../step';

/** Settings whose values are files that the runner loads before the tests. */
const SETUP_SETTING =
  /\b(?:setupFiles\w*|global(?:Setup|Teardown)|testEnvironment|testRunner|snapshotSerializers|require|file|pytest_plugins)["']?\s*[:=]\s*(\[[^\]]*\]|(?:\s*- .*)+|.*)/g;

/** Where a command names a file to run or to take settings from, as opposed to one to work on. */
const RUNS_FILE = [
  /(?:^|[;&|(])\s*[@-]?(?:\w+=\S*\s+)*([\w.-]*\/[\w./-]+)/gm,
  /\b(?:node|tsx|ts-node|python[\d.]*|(?:ba|z)?sh|ruby|perl|source|bats|tape)(?: +-(?!-check|c )\S+)* +['"]?([\w./-]+\.\w+)/g,
  /\s(?:-r|--require|--import|--loader|--file|--config|--setupFiles\w*)[= ]['"]?([\w./-]+)/g,
];

export function scriptsOf(project: Project, step: Step): string[] {
  // A shell script of tests runs the code under test, so only its own command line counts.
  const isScriptOfTests = step.role === 'test' && /^(exit-code|tap|junit)$/.test(step.runner);
  const text = isScriptOfTests ? step.commandLines : step.source;

  const scripts = RUNS_FILE.flatMap((pattern) => [...text.matchAll(pattern)]).flatMap(
    ([, name = '']) => resolveModule(project, step.folder, name),
  );
  const makefiles = /\bmake\b/.test(step.source) ? MAKEFILES : [];
  return [...scripts, ...makefiles.map((name) => inFolder(step.folder, name))];
}

export async function setupFiles(project: Project): Promise<string[]> {
  const holders = project.files.filter((path) =>
    /(^|\/)(package\.json|conftest\.py|\.mocharc[^/]*|(jest|vitest|vite)\.[^/]*config[^/]*)$/.test(
      path,
    ),
  );
  const found = holders.map(async (path) => {
    const text = settingsIn(path, await project.text(path));
    return [...text.matchAll(SETUP_SETTING)]
      .flatMap(([, value = '']) => value.replaceAll('<rootDir>', '.').match(/[\w./-]+/g) ?? [])
      .flatMap((name) => resolveModule(project, posix.dirname(path), name));
  });
  return (await Promise.all(found)).flat();
}

/** In package.json, `require` under `exports` names the product's own code. */
function settingsIn(path: string, text: string): string {
  if (!path.endsWith('package.json')) return text;
  try {
    const { jest, mocha } = JSON.parse(text) as Record<string, unknown>;
    return JSON.stringify({ jest, mocha }, undefined, 1);
  } catch {
    return '';
  }
}

function resolveModule(project: Project, folder: string, name: string): string[] {
  const paths = [
    ...['', '.js', '.cjs', '.mjs', '.ts', '/index.js'].map((ending) => name + ending),
    `${name.replaceAll('.', '/')}.py`,
  ];
  return paths.map((path) => inFolder(folder, path)).filter((path) => project.has(path));
}
