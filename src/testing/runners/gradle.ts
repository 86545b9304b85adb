import { posix } from 'node:path';
import { inFolder } from '../project';
import { changeCall, writeScratch, type Runner } from '../runner';
import { operands, optionValues, wordsOf } from '../shell';
import { workspacePaths } from '../slot-paths';
import { classesOf, compilerErrors, entriesOf } from './jvm';
import { freshReports } from './report-files';

const RESULTS = 'build/grpo-results';

/** Runs once the build has had its say, so that it overrules the build's own settings. */
const INIT_SCRIPT = String.raw`
gradle.taskGraph.whenReady { graph ->
  graph.allTasks.findAll { it instanceof Test }.each { task ->
    task.failFast = false
    task.ignoreFailures = true
    task.outputs.upToDateWhen { false }
    task.outputs.doNotCacheIf('every patch is tested') { true }
    task.testLogging.events('passed', 'failed', 'skipped')
    task.reports.junitXml.required.set(true)
    task.reports.junitXml.outputLocation.set(new File(task.project.projectDir, '${RESULTS}/' + task.name))

    // To include the classes would add to what the task runs.
    if (only) task.exclude { !it.directory && !only.contains(it.name.replaceAll(/[$.].*/, '')) }
    if (only && task.hasProperty('failOnNoDiscoveredTests')) task.failOnNoDiscoveredTests.set(false)
  }
}
`;

const CHANGES_RUN = {
  flags: [
    ...['--daemon', '--no-daemon', '--offline', '--continue', '--fail-fast', '--scan', '-t'],
    ...['--continuous', '--configuration-cache', '--refresh-dependencies', '-q', '--quiet'],
  ],
  valued: ['--console'],
};

const EXCLUDING = ['-x', '--exclude-task'];
const VALUED = [...EXCLUDING, '--tests', '-p', '--project-dir', '-I', '--init-script'];

export const gradle: Runner = {
  name: 'gradle',
  label: 'Gradle',
  mention: /\bgradlew?\b(?!.* -x test\b).*[ :](\w*[tT]est|check)\b/,
  needsArguments: true,
  wordsToStart: ({ program, args }) => /^gradlew?$/.test(program) && runsTests(args) && 1,
  oneTest({ path, names: [group = '', name = ''] }, call = { program: 'gradle', args: [] }) {
    const method = /^\w+(?=$|[([])/.exec(name)?.[0];
    if (!method) return undefined;
    const after = [
      '--offline',
      '--no-daemon',
      '-p',
      path,
      'test',
      '--tests',
      `*${group}.${method}`,
    ];
    return changeCall({ ...call, args: [] }, { after });
  },

  async launch(context) {
    const { project, step, slot, scratch, only } = context;
    const everywhere = { ...context, step: { ...step, folder: '.' } };
    const readReports = await freshReports(everywhere, `**/${RESULTS}/*/TEST-*.xml`);
    const classes = (only && classesOf(only))?.filter((name) => /^\w+$/.test(name)) ?? [];
    const script = `def only = ${JSON.stringify(classes)}${INIT_SCRIPT}`;

    const before = [
      ...['--offline', '--no-daemon', '--continue', '--console=plain'],
      // A configuration from the cache would be without our script.
      '-Dorg.gradle.configuration-cache=false',
      ...['--init-script', await writeScratch(scratch, 'init.gradle', script)],
    ];
    const errors = compilerErrors((path) => moduleOf(workspacePaths(slot)(path)));
    let [finished, ending] = [0, ''];

    return {
      line: step.call ? changeCall(step.call, { remove: CHANGES_RUN, before }) : step.line,
      activity: { progress: () => finished, finished: () => finished, running: () => [] },
      onLine(line) {
        errors.onLine(line);
        if (/^[^>].* > .* (PASSED|FAILED|SKIPPED)$/.test(line)) finished += 1;
        ending = /^BUILD (SUCCESSFUL|FAILED) in /.exec(line)?.[1] ?? ending;
      },
      async read() {
        const reports = (await readReports()).map(({ path, text }) => ({
          unit: inFolder(path.slice(0, path.lastIndexOf(RESULTS))),
          text,
        }));
        const tests = entriesOf(reports, project);
        const entries = [...errors.entries(), ...tests.entries];
        return {
          complete: ending !== '' && tests.complete && entries.length > 0,
          entries,
          // Red tests do not fail this build, so something else has.
          hasStrayError: ending === 'FAILED' && errors.entries().length === 0,
        };
      },
    };
  },
};

function moduleOf(source: string): string {
  return inFolder(/^(.*?)(?<![^/])src\//.exec(source)?.[1] ?? posix.dirname(source));
}

function runsTests(args: readonly string[]): boolean {
  const words = wordsOf(args);
  const isTesting = (task: string): boolean =>
    /(^|:)((?!compile|clean)\w*[tT]ests?|check|build)$/.test(task);
  return (
    !optionValues(words, EXCLUDING).includes('test') &&
    operands(words, VALUED).some(({ value }) => isTesting(value))
  );
}
