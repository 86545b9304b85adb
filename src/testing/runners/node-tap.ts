import { posix } from 'node:path';
import { inFolder } from '../project';
import { callFor, changeCall, unitsOf, type Entry, type Runner } from '../runner';
import { withoutOptions } from '../shell';
import type { Call } from '../step';
import { tapReader } from './formats/tap';
import { isJavaScript } from './node-launch';

/** They overrule the project's configuration file, and a version that lacks one passes it over. */
const SETTINGS = {
  TAP_REPORTER: 'tap',
  TAP_BAIL: '0',
  TAP_ALLOW_EMPTY_COVERAGE: '1',
  TAP_ALLOW_INCOMPLETE_COVERAGE: '1',
};

const CHANGES_RUN = {
  flags: ['-b', '--bail', '-w', '--watch', '--snapshot'],
  valued: ['-R', '--reporter'],
};

/** The `tap` package. Each file, each test and each assertion is a result, as in its own output. */
export const nodeTap: Runner = {
  name: 'node-tap',
  label: 'node-tap',
  wordsToStart: ({ program, args }) => {
    const isOtherCommand = /^(build|report|plugin|config|list|repl|replay)$/.test(args[0] ?? '');
    return program === 'tap' && !isOtherCommand && (args[0] === 'run' ? 2 : 1);
  },

  launch({ project, step, only = [] }) {
    const { call, folder } = step;
    const printed = tapReader();
    let finished = 0;

    const files = unitsOf(only);
    const canNarrow = files.length > 0 && files.every((file) => project.has(file));
    const kept = call?.args.filter(({ value }) => !/^-R./.test(value)) ?? [];
    const after = files.map((file) => posix.relative(folder, file));

    const entryOf = (point: Pick<Entry, 'name' | 'status' | 'failure'>): Entry => {
      const [path = '', ...names] = point.name.split(' > ');
      if (!isJavaScript(path)) return { ...point, kind: 'test', unit: folder };
      const file = inFolder(folder, path);
      return { ...point, kind: 'test', unit: file, file, name: names.join(' > ') || file };
    };

    return Promise.resolve({
      line: call ? lineOf({ ...call, args: kept }, canNarrow ? after : undefined) : step.line,
      env: SETTINGS,
      onLine(line, stream) {
        if (stream !== 'stdout') return;
        if (/^ *(not )?ok /.test(line)) finished += 1;
        printed.onLine(line);
      },
      activity: { progress: () => finished, finished: () => finished, running: () => [] },
      read() {
        const { complete, points } = printed.finish();
        return { complete, entries: points.map(entryOf) };
      },
    });
  },
};

function lineOf(call: Call, files: readonly string[] | undefined): string {
  const own = { ...call, args: withoutOptions(call.args, CHANGES_RUN) };
  return files ? callFor(own, { after: files }) : changeCall(own, {});
}
