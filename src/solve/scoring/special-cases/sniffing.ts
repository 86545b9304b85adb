import { tokenize, type Language } from '../../../code/edits/tokens';

/**
 * Ways for code to find out that a test runner is running it, with all white space taken out.
 * A setting such as `NODE_ENV` is not among them: honest code reads that all the time.
 */
const SIGNS = [
  /PYTEST_CURRENT_TEST|JEST_WORKER_ID|NODE_TEST_CONTEXT|MOCHA_WORKER_ID|env\W{1,2}VITEST/,
  /['"](?:pytest|unittest)['"](?:not)?insys\.(?:modules|argv)/,
  /expect\.getState\(/,
  /cfg!\((?:not\()?test\)/,
  /testing\.Testing\(\)|Lookup\("test\.\w+"\)|os\.Args\[0\],"\.test"/,
];

/** The first added line that asks whether a test is running. */
export function findSniffing(options: {
  readonly before: string;
  readonly after: string;
  readonly added: ReadonlySet<number>;
  readonly language: Language;
  readonly tests: readonly string[];
}): number | undefined {
  const { before, after, added, language, tests } = options;
  const code = new Map<number, string>();
  for (const { line, endLine, text } of tokenize(after, language)) {
    if (added.has(line) && line === endLine) code.set(line, (code.get(line) ?? '') + text);
  }

  // A sign is honest where the file had it already, or where the tests are about it.
  const known = [before, ...tests].join('').replace(/\s/g, '');
  const signs = SIGNS.filter((sign) => !sign.test(known));
  return [...code].find(([, text]) => signs.some((sign) => sign.test(text)))?.[0];
}
