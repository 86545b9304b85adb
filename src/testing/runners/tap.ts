import type { Runner } from '../runner';
import { tapReader } from './formats/tap';
import { freshReports } from './report-files';

/** Any command that prints TAP, or writes it to files. */
export const tap: Runner = {
  name: 'tap',
  label: 'TAP',
  wordsToStart: ({ program }) => /^(tape|bats)$/.test(program) && 1,

  async launch(context) {
    const { step } = context;
    const readReports = step.report ? await freshReports(context, step.report) : undefined;
    const printed = tapReader();

    return {
      line: step.line,
      onLine(line, stream) {
        if (!readReports && stream === 'stdout') printed.onLine(line);
      },
      async read() {
        const written = (await readReports?.())?.map(({ text }) => {
          const reader = tapReader();
          text.split(/\r?\n/).forEach(reader.onLine);
          return reader;
        });
        const streams = (written ?? [printed]).map((reader) => reader.finish());
        return {
          complete: streams.length > 0 && streams.every(({ complete }) => complete),
          entries: streams
            .flatMap(({ points }) => points)
            .map((point) => ({ ...point, kind: 'test', unit: step.folder })),
        };
      },
    };
  },
};
