import type { Watch } from '../hangs';
import { foldersWith, inFolder, nearest, type Project } from '../project';
import { changeCall, type Runner } from '../runner';
import { wordsOf } from '../shell';
import { workspacePaths } from '../slot-paths';
import type { TestResult } from '../test-run';
import { classesOf, compilerErrors, entriesOf } from './jvm';
import { freshReports } from './report-files';

const REPORTS = '**/target/{surefire,failsafe}-reports/TEST-*.xml';
const CRASH = /forked VM terminated|There was an error in the forked process/;
/** A goal that no result speaks for. Its failure skips the modules that depend on its own. */
const OTHER_GOAL_FAILED =
  /^\[ERROR\] Failed to execute goal (?!\S*(surefire|failsafe|[cC]ompile\b))/;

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
    const moduleOf = (path: string): string => nearest(modules, path) ?? step.folder;
    const errors = compilerErrors((path) => moduleOf(workspacePaths(slot)(path)));
    let [crashed, hasStrayError] = [false, false];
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
        hasStrayError ||= OTHER_GOAL_FAILED.test(line);
        if (/^(\[INFO\] )?Running [\w.$]+$/.test(line)) classes.started += 1;
        if (/Tests run: .* Time elapsed/.test(line)) classes.ended += 1;
        errors.onLine(line);
      },
      async read() {
        const reports = (await readReports()).map(({ path, text }) => ({
          unit: moduleOf(path),
          text,
        }));
        const tests = entriesOf(reports, project);
        const entries = [...errors.entries(), ...tests.entries];
        return {
          complete: !crashed && tests.complete && entries.length > 0,
          entries,
          hasStrayError,
        };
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
  const classes = classesOf(only);
  if (!classes || classes.some((name) => /^IT|IT(Case)?$/.test(name))) return [];
  return [
    `-Dtest=${classes.flatMap((name) => [name, `${name}$*`]).join(',')}`,
    '-Dsurefire.failIfNoSpecifiedTests=false',
    '-DfailIfNoTests=false',
    '-DskipITs',
  ];
}

function runsTests(args: readonly string[]): boolean {
  const skips = args.some((word) => /^-D(skipTests|maven\.test\.skip)(=true)?$/.test(word));
  const phase = /^(test|verify|package|install|integration-test|surefire:test)$/;
  return !skips && args.some((word) => phase.test(word));
}
