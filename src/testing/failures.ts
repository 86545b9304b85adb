import { groupBy } from '../base/collections';
import { clip, startOf } from '../base/text/text';
import type { TestResult } from './test-run';

/** Failures as a model reads them, within about `limit` characters. Equal messages are told once. */
export function describeFailures(failures: readonly TestResult[], limit: number): string {
  const byMessage = groupBy(failures, ({ failure = '' }) => failure);
  const shown = [...byMessage].slice(0, Math.max(1, Math.floor(limit / 500)));
  const parts = shown.map(([message, tests]) => {
    const others = tests.length > 1 ? ` (and ${tests.length - 1} more with the same failure)` : '';
    return `FAILED ${tests[0]?.id}${others}\n${clip(message.trim(), limit / shown.length)}`.trim();
  });

  const left = failures.length - shown.flatMap(([, tests]) => tests).length;
  if (left > 0) parts.push(`${left} more failed.`);
  return parts.join('\n\n');
}

/** Described failures without their test names and stack frames: only what was said. */
export function withoutPlaces(failures: string): string {
  const isPlace = (line: string): boolean =>
    /^FAILED |^These did not fail before |^\s*(?:at |File ")|^\S+:\d+: in /.test(line);
  return failures
    .split('\n')
    .filter((line) => line.trim() && !isPlace(line))
    .join('\n');
}

/** The first line of described failures that says what went wrong. */
export function failureMessage(failures: string): string {
  const lines = withoutPlaces(failures).split('\n');
  // Python shows the failing statement before its error.
  const line =
    lines.find((text) => /^(?:E\s|[\w.]*(?:Error|Exception)\b)/.test(text)) ?? lines[0] ?? '';
  return startOf(line.trim(), 300);
}

/** Equal for failures that differ only in their numbers, strings and places. */
export function failureKind(failures: string): string {
  return failureMessage(failures)
    .replace(/(["'`]).*?\1/g, '""')
    .replace(/\d+/g, '0');
}
