import { isAbsolute } from 'node:path';
import { inFolder } from '../project';
import type { Entry, LaunchContext, Runner } from '../runner';
import { workspacePaths } from '../slot-paths';
import { parseJUnit, type JUnitCase } from './formats/junit';
import { freshReports } from './report-files';

/** Any command that writes JUnit XML. */
export const junit: Runner = {
  name: 'junit',
  label: 'JUnit XML',

  async launch(context) {
    const readReports = await freshReports(context, context.step.report ?? '');
    return {
      line: context.step.line,
      async read() {
        const reports = (await readReports()).map(({ text }) => parseJUnit(text));
        return {
          complete: reports.length > 0 && !reports.includes(undefined),
          entries: reports.flatMap((cases = []) => cases.map((test) => entryOf(test, context))),
        };
      },
    };
  },
};

function entryOf(test: JUnitCase, { project, step, slot }: LaunchContext): Entry {
  const toRelative = (path: string): string =>
    isAbsolute(path) ? workspacePaths(slot)(path) : inFolder(step.folder, path);
  const file = [test.file ?? '', test.className, ...test.suites]
    .map(toRelative)
    .find((path) => project.has(path));

  const groups = [...new Set([...test.suites, test.className])].filter(
    (group) => group && group !== test.name && toRelative(group) !== file,
  );
  const name = [...groups, test.name].join(' > ');
  const { status, failure } = test;
  return { kind: 'test', name, unit: file ?? step.folder, file, status, failure };
}
