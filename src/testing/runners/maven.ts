import { posix } from 'node:path';
import type { Watch } from '../hangs';
import { folderHolds, foldersWith, inFolder, nearest, type Project } from '../project';
import { changeCall, loadFailure, type Entry, type Runner } from '../runner';
import { wordsOf } from '../shell';
import { workspacePaths } from '../slot-paths';
import type { TestResult } from '../test-run';
import { parseJUnit, type JUnitCase } from './formats/junit';
import { freshReports } from './report-files';

const REPORTS = '**/target/{surefire,failsafe}-reports/TEST-*.xml';
const SOURCE = /\.(java|kt|scala|groovy)$/;
const CRASH = /forked VM terminated|There was an error in the forked process/;

export const maven: Runner = {
  name: 'maven',
  label: 'Maven',
  mention: /\bmvnw?\b.* (test|verify)\b/,
  needsArguments: true,
  wordsToStart: ({ program, args }) => /^mvnw?$/.test(program) && runsTests(args) && 1,
  oneTest({ names: [group, name] }, call = { program: 'mvn', args: wordsOf(['test']) }) {
    const method = name && /^\w+(?=$|[([])/.exec(name)?.[0];
    if (!method) return undefined;
    const only = [`-Dtest=${group}#${method}`, '-Dsurefire.failIfNoSpecifiedTests=false'];
    const line = changeCall(call, { after: ['--offline', '--quiet', ...only] });
    return `${line} -Dmaven.repo.local="$GRPO_MAVEN_REPOSITORY"`;
  },

  async launch(context) {
    const { project, step, slot, env, only, watch } = context;
    const readReports = await freshReports(context, REPORTS);
    const modules = foldersWith(project, 'pom.xml');
    const errors = new Map<string, Set<string>>();
    let lastErrors: Set<string> | undefined;
    let crashed = false;
    const classes = { started: 0, ended: 0 };

    const options = [
      ...['--batch-mode', '--offline', `-Dmaven.repo.local=${env.GRPO_MAVEN_REPOSITORY}`],
      // One module's failed tests would otherwise hide those of the modules after it.
      ...['-Dmaven.test.failure.ignore=true', '-DtrimStackTrace=false'],
      // With reruns, all the cases of one name are reported as one.
      '-Dsurefire.rerunFailingTestsCount=0',
      ...(watch ? timeLimits(watch) : []),
    ];
    const hasOwnFilter = step.source.includes('-Dtest=');
    const after = [...options, '--fail-at-end', ...(only && !hasOwnFilter ? narrowing(only) : [])];
    const remove = { flags: ['-ff', '--fail-fast', '-fn', '--fail-never'] };

    return {
      line: step.call ? changeCall(step.call, { remove, after }) : step.line,
      env: step.call ? undefined : { MAVEN_ARGS: options.join(' ') },
      activity: {
        progress: () => classes.started + classes.ended,
        running: async () =>
          !watch && classes.started > classes.ended && (await canLimitTests(project, modules))
            ? [{ unit: step.folder }]
            : [],
      },
      onLine(line) {
        crashed ||= CRASH.test(line);
        if (/^(\[INFO\] )?Running [\w.$]+$/.test(line)) classes.started += 1;
        if (/Tests run: .* Time elapsed/.test(line)) classes.ended += 1;
        const path = /^\[ERROR\] (?:file:\/\/)?(.+?\.(?:java|kt|scala|groovy)): ?[[(]?\d/.exec(
          line,
        );
        if (path?.[1]) {
          const unit = nearest(modules, workspacePaths(slot)(path[1])) ?? step.folder;
          lastErrors = errors.get(unit) ?? new Set();
          errors.set(unit, lastErrors);
        } else if (!line.startsWith('  ')) {
          lastErrors = undefined;
        }
        if (lastErrors && lastErrors.size < 100) lastErrors.add(line.replace('[ERROR] ', ''));
      },
      async read() {
        const reports = (await readReports()).map(({ path, text }) => ({
          unit: nearest(modules, path) ?? step.folder,
          cases: parseJUnit(text),
        }));
        const sources = sourcesByName(project);
        const entries = [
          ...[...errors].map(([unit, lines]) => loadFailure(unit, [...lines].join('\n'))),
          ...reports.flatMap(({ unit, cases = [] }) =>
            cases.map((test) => entryOf(test, unit, sources)),
          ),
        ];
        const isSound = !crashed && reports.every(({ cases }) => cases);
        return { complete: isSound && entries.length > 0, entries };
      },
    };
  },
};

/** JUnit 5 gives up on a test by itself, and from version 5.9 on even on one that never waits. */
function timeLimits({ limitMs }: Watch): string[] {
  const prefix = '-Djunit.jupiter.execution.timeout';
  return [`${prefix}.default=${limitMs}ms`, `${prefix}.thread.mode.default=SEPARATE_THREAD`];
}

/** Spring keeps a test's transaction with its thread, so a thread apart would fail sound tests. */
async function canLimitTests(project: Project, modules: readonly string[]): Promise<boolean> {
  const poms = await Promise.all(
    modules.map((folder) => project.text(inFolder(folder, 'pom.xml'))),
  );
  return (
    poms.some((pom) => pom.includes('junit-jupiter')) && !poms.join().includes('springframework')
  );
}

/** By class. A class that Failsafe runs would be run by Surefire too if it were named. */
function narrowing(only: readonly TestResult[]): string[] {
  const classes = only.map(({ file = '' }) => posix.basename(file).replace(SOURCE, ''));
  if (classes.some((name) => !name || /^IT|IT(Case)?$/.test(name))) return [];
  return [
    `-Dtest=${[...new Set(classes)].flatMap((name) => [name, `${name}$*`]).join(',')}`,
    '-Dsurefire.failIfNoSpecifiedTests=false',
    '-DfailIfNoTests=false',
  ];
}

type Sources = (className: string) => string[];

function sourcesByName(project: Project): Sources {
  const byName = new Map<string, string[]>();
  for (const path of project.files.filter((file) => SOURCE.test(file))) {
    const name = posix.basename(path).replace(SOURCE, '');
    byName.set(name, [...(byName.get(name) ?? []), path]);
  }
  return (className) => {
    const stem = className.replace(/\$.*/, '').replaceAll('.', '/');
    const paths = byName.get(posix.basename(stem)) ?? [];
    return paths.filter((path) => `/${path}`.replace(SOURCE, '').endsWith(`/${stem}`));
  };
}

function entryOf(test: JUnitCase, unit: string, sources: Sources): Entry {
  const file = sources(test.className).find((path) => folderHolds(unit, path));
  const group = file ? test.className.replace(/^.*\./, '') : test.className;

  // A frame names a class. The project's own get their path, and the rest are dropped.
  const failure = test.failure.replace(
    /^\s*at (?:\S+\/)?([\w.$]+)\.[^.(]+\((?:[^:)]+):?(\d*)\)\n?/gm,
    (frame, className: string, line: string) => {
      const [path] = sources(className);
      return path ? frame.replace(/\(.*\)/, () => `(${path}:${line})`) : '';
    },
  );
  const name = [group, test.name].filter(Boolean).join(' > ');
  return { kind: 'test', name, unit, file, status: test.status, failure };
}

function runsTests(args: readonly string[]): boolean {
  const skips = args.some((word) => /^-D(skipTests|maven\.test\.skip)(=true)?$/.test(word));
  const phase = /^(test|verify|package|install|integration-test|surefire:test)$/;
  return !skips && args.some((word) => phase.test(word));
}
