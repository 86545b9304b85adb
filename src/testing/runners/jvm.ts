/** What Maven and Gradle have in common: compilers' errors, and JUnit reports that name classes. */
import { posix } from 'node:path';
import { folderHolds, type Project } from '../project';
import { loadFailure, type Entry, type Report } from '../runner';
import type { TestResult } from '../test-run';
import { parseJUnit, type JUnitCase } from './formats/junit';

const SOURCE = /\.(java|kt|scala|groovy)$/;

const ERROR_LINES = [
  /^\[(?:ERROR|Error)\] (?:file:\/\/)?(.+?\.(?:java|kt|scala|groovy)): ?[[(]?\d/,
  /^(\S.*?\.java):\d+: error: /,
  /^e: (?:file:\/\/)?(.+?\.kt): ?\(?\d/,
  /^(\S.*?\.groovy): \d+: /,
];

/** Gathers the compilers' errors into one failure for each module. */
export function compilerErrors(moduleOf: (path: string) => string): {
  readonly onLine: (line: string) => void;
  readonly entries: () => Entry[];
} {
  const errors = new Map<string, Set<string>>();
  let latest: Set<string> | undefined;

  return {
    onLine(line) {
      const path = ERROR_LINES.map((pattern) => pattern.exec(line)?.[1]).find(Boolean);
      if (path) {
        const unit = moduleOf(path);
        latest = errors.get(unit) ?? new Set();
        errors.set(unit, latest);
      } else if (!line.startsWith('  ')) {
        latest = undefined;
      }
      if (latest && latest.size < 100) latest.add(line.replace('[ERROR] ', ''));
    },
    entries: () => [...errors].map(([unit, lines]) => loadFailure(unit, [...lines].join('\n'))),
  };
}

/** The simple names of the tests' classes, unless the file of one is not known. */
export function classesOf(tests: readonly TestResult[]): string[] | undefined {
  const classes = tests.map(({ file = '' }) => posix.basename(file).replace(SOURCE, ''));
  return classes.includes('') ? undefined : [...new Set(classes)];
}

export function entriesOf(
  reports: readonly { readonly unit: string; readonly text: string }[],
  project: Project,
): Report {
  const sources = sourcesByName(project);
  const parsed = reports.map(({ unit, text }) => ({ unit, cases: parseJUnit(text) }));
  return {
    complete: parsed.every(({ cases }) => cases),
    entries: parsed.flatMap(({ unit, cases = [] }) =>
      cases.map((test) => entryOf(test, unit, sources)),
    ),
  };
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
