import { isAbsolute } from 'node:path';
import { inFolder, type Project } from '../project';
import { isAssignment, joinWords, programName, splitChain, type Word } from '../shell';
import type { Step } from '../step';
import { scriptOf } from './packages';
import { runnerOfLauncher, startsDjango } from './python';
import {
  isBuilder,
  isChecker,
  isCoverageReport,
  mentionedRunner,
  onlyChecksTypes,
  recogniseCall,
  roleOfName,
} from './recognise';
import { scriptCalls, type ScriptCall } from './script-calls';
import { runnerOfSessions } from './sessions';
import { namedFiles, sourcesOf } from './sources';

/** A step whose role is not known until its neighbours are. */
export type Part = Omit<Step, 'role'> & { readonly role: Step['role'] | undefined };

export interface Scope extends Pick<Part, 'command' | 'folder' | 'preamble' | 'env' | 'role'> {
  /** The scripts that we are inside, so that one which calls itself is not followed for ever. */
  readonly callers: readonly ScriptCall[];
}

const CHANGES_SHELL = /^(export|set|unset|source|\.|ulimit|umask)$/;

const IMPORTS_RUN = /\{[^{}]*\brun\b[^{}]*\}\s*(from\s*|=\s*require\()['"]node:test['"]/;

/**
 * Takes a command apart into the programs that it runs, following package scripts. A failing
 * linter then cannot hide the tests, and a runner's arguments can be changed.
 */
export async function expand(project: Project, line: string, start: Scope): Promise<Part[]> {
  const chain = splitChain(line);
  if (!chain || chain.some(isUntraceableMove)) return [await wholePart(project, line, start)];

  const parts: Part[] = [];
  let scope = start;
  for (const words of chain) {
    const program = words[0]?.value ?? '';
    if (program === 'cd') {
      scope = { ...scope, folder: inFolder(scope.folder, words[1]?.value ?? '') };
    } else if (CHANGES_SHELL.test(program) || words.every(isAssignment)) {
      // The virtual environment is found and put on the path without its script.
      if (/[\\/]activate$/.test(words[1]?.value ?? '')) continue;
      scope = { ...scope, preamble: `${scope.preamble}${joinWords(words)} && ` };
    } else {
      parts.push(...(await expandCommand(project, words, scope)));
    }
  }
  return parts;
}

function isUntraceableMove([program, target]: readonly Word[]): boolean {
  if (program?.value !== 'cd') return program?.value === 'pushd';
  return !target || isAbsolute(target.value) || /^-|[$~*`]/.test(target.raw);
}

async function expandCommand(project: Project, words: Word[], scope: Scope): Promise<Part[]> {
  const first = words.findIndex((word) => !isAssignment(word) && word.value !== 'cross-env');
  const calls = await scriptCalls(project, scope.folder, words.slice(first));
  const assignments = words.slice(0, first).filter(isAssignment);
  const canFollow =
    calls?.every((call) => !scope.callers.map(keyOf).includes(keyOf(call))) &&
    assignments.every(({ raw }) => !/[$`]/.test(raw));

  if (calls && canFollow) {
    const pairs = assignments.map(({ value }) => value.split(/=(.*)/s, 2) as [string, string]);
    const inner = { ...scope, env: { ...scope.env, ...Object.fromEntries(pairs) } };
    return (await Promise.all(calls.map((call) => expandScript(project, call, inner)))).flat();
  }

  const part = await wholePart(project, joinWords(words), scope);
  const found = recogniseCall(words) ?? (await directlyRunTests(project, words, scope.folder));
  if (found) return [{ ...part, ...found, role: 'test' }];
  if (isCoverageReport(words)) return [];
  const isCheck =
    isChecker(words) ||
    (await onlyChecksTypes(project, scope.folder, words)) ||
    (part.role !== 'test' &&
      !isBuilder(words) &&
      roleOfName(joinWords(words.slice(0, 3))) === 'check');
  if (isCheck) return [{ ...part, runner: 'exit-code', role: 'check' }];
  if (isBuilder(words)) return [{ ...part, runner: 'exit-code', role: scope.role ?? 'build' }];
  return [part];
}

async function expandScript(project: Project, call: ScriptCall, scope: Scope): Promise<Part[]> {
  const { manifest, name, args } = call;
  const settings = Object.entries(manifest.config).map(
    ([key, value]) => [`npm_package_config_${key}`, String(value)] as const,
  );

  const parts = [`pre${name}`, name, `post${name}`].map(async (event) => {
    const script = scriptOf(manifest, event);
    if (!script) return [];
    return expand(project, event === name ? `${script} ${joinWords(args)}`.trim() : script, {
      ...scope,
      folder: manifest.folder,
      role: roleOfScript(event) ?? scope.role,
      callers: [...scope.callers, call],
      env: {
        ...scope.env,
        ...Object.fromEntries(settings),
        npm_lifecycle_event: event,
        npm_package_name: manifest.name,
        npm_package_version: manifest.version,
      },
    });
  });
  return (await Promise.all(parts)).flat();
}

function keyOf({ manifest, name }: ScriptCall): string {
  return `${manifest.folder} ${name}`;
}

/** The first word of a name that tells anything decides, so `build:types` builds. */
function roleOfScript(name: string): Part['role'] {
  const roles = name.split(':').map((word, index) => {
    if (/^(lint|format|types|type-?check|posttest)$/.test(word)) return 'check';
    // `test:build` tests a build.
    const builds = index === 0 && /^(build|compile|clean|generate)$/.test(word);
    return builds || /^(prepare|setup|codegen)$/.test(word) ? 'build' : undefined;
  });
  return roles.find(Boolean) ?? (/^pretest(:|$)/.test(name) ? 'build' : undefined);
}

/** A line that is run as it stands. */
export async function wholePart(project: Project, line: string, scope: Scope): Promise<Part> {
  const { command, folder, preamble, env } = scope;
  const sources = await sourcesOf(project, folder, line);
  const runner = scope.role
    ? undefined
    : (mentionedRunner(sources.source) ??
      (await runnerOfLauncher(project, folder, sources.source)) ??
      (await runnerOfSessions(project, folder, sources.source)));
  const role = runner ? 'test' : scope.role;
  const scripts = scope.callers.map(({ name }) => name);
  return {
    command,
    folder,
    preamble,
    env,
    scripts,
    line,
    ...sources,
    role,
    runner: runner ?? 'exit-code',
  };
}

/** `node test.js` and `python test_cart.py` report like their runners, if the file uses one. */
async function directlyRunTests(
  project: Project,
  words: readonly Word[],
  folder: string,
): Promise<Pick<Step, 'runner' | 'call'> | undefined> {
  const [program, ...args] = words;
  const script = namedFiles(project, folder, joinWords(words)).at(-1);
  if (!program || !script) return undefined;

  const text = await project.text(script);
  const name = programName(program);
  const usesNodeTest = /['"]node:test['"]/.test(text);
  if (/^(node|tsx)$/.test(name) && usesNodeTest && IMPORTS_RUN.test(text)) {
    return { runner: 'node', call: { program: joinWords(words), args: [] } };
  }
  const declaresTests = usesNodeTest && /\b(test|it|describe)\(/.test(text);
  if (name === 'node' && declaresTests) {
    return { runner: 'node', call: { program: program.raw, args } };
  }
  const runner = await runnerOfLauncher(project, folder, joinWords(words));
  if (runner !== 'unittest' || !startsDjango(text)) return runner ? { runner } : undefined;
  const end = words.findIndex(({ value }) => inFolder(folder, value) === script) + 1;
  return { runner, call: { program: joinWords(words.slice(0, end)), args: words.slice(end) } };
}
