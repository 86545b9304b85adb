/** What a check such as a linter has to say, in a form that two runs can be compared by. */
import { tally } from '../base/collections';
import { clip, count } from '../base/text/text';
import type { TestResult } from './test-run';

const PATH = /[\w@./\\-]*\w\.[a-z]\w*/gi;
const PLACE = /[\w@./\\-]*\w\.[a-z]\w*(?::\[?|\(|", line )\d/i;

/** Quoted source, which changes with any edit near a finding. */
const EXCERPT = /^\s*(?:\[\w+\])?\s*>?\s*\d*\s*[|│]/;
const SUGGESTED_EDIT = /^\s*(?:\d+ +)?[-+~](?: |$)/;
const UNDERLINE = /^\s*[~^]+\s*$/;

/** A tool gives some advice only once, and so at a place that may move. */
const ADVICE = /^\s*(?:\S+: )?(?:= )?(?:note|help|hint):/;

/** Totals, good news, and what make and npm say for themselves. */
const REMARKS = [
  /\b\d+ (?:\w+ )?(?:error|warning|problem|issue|violation|offense|finding|file|fixable)s?\b/i,
  /^\s*\d+ +\S+:\d+$/,
  /\b(?:ok|passed|unchanged\)?)\s*$|^\s*[✓✔]/i,
  /^\s*(?:> |make(?:\[\d+\])?: |npm (?:ERR!|error|warn|notice))/,
];

/**
 * The lines that name a place in a file, each with the heading that it needs in order to stand
 * alone, and those that announce an error. Where no line names a place, any line may be a finding.
 */
export function findingsIn(output: string, isFile: (path: string) => boolean): string[] {
  const lines = withoutExcerpts(output.split('\n')).filter(
    (line) => /\p{L}/u.test(line) && !ADVICE.test(line) && !isRemark(line),
  );
  const namesFile = (line: string): boolean =>
    PLACE.test(line) || (line.match(PATH) ?? []).some(isFile);
  if (!lines.some(namesFile)) return lines.map((line) => line.trim());

  let heading = '';
  return lines.flatMap((line, index) => {
    const [previous = '', text, next = ''] = [lines[index - 1], line.trim(), lines[index + 1]];
    if (isArrow(line)) return [`${text.slice('--> '.length)}: ${previous.trim()}`];
    if (isRow(line)) return [`${heading}:${text}`];
    if (isArrow(next)) return [];
    if (isRow(next)) {
      heading = text;
      return [];
    }
    return namesFile(line) || /^\W*(error|fatal)\b/i.test(text) ? [text] : [];
  });
}

/** As ESLint lists a file's findings beneath its name. */
function isRow(line: string): boolean {
  return /^\s+(?:\S +)?\d+:\d+\s/.test(line);
}

/** As Ruff and Rust give the place beneath the message. */
function isArrow(line: string): boolean {
  return /^\s*--> /.test(line);
}

function withoutExcerpts(lines: readonly string[]): string[] {
  const suggestsEdits = lines.some(isArrow);
  return lines.filter((line, index) => {
    const isUnderlined = UNDERLINE.test(lines[index + 1] ?? '') && !PLACE.test(line);
    return !isUnderlined && !EXCERPT.test(line) && !(suggestsEdits && SUGGESTED_EDIT.test(line));
  });
}

function isRemark(line: string): boolean {
  const hasPlace = isRow(line) || line.trimStart().search(PLACE) === 0;
  return !hasPlace && REMARKS.some((pattern) => pattern.test(line));
}

/** The findings of a check beyond those that it had at baseline. A second of a kind is new. */
export function newFindings(check: TestResult, baseline: readonly TestResult[]): string[] {
  if (!check.findings) return [];
  const before = baseline.find(({ id }) => id === check.id)?.findings ?? [];

  // Those that have not moved are matched first, so that the ones left over are the likelier new.
  const moved = without(check.findings, before, (finding) => finding);
  const unmatched = without(before, check.findings, (finding) => finding);
  return without(moved, unmatched, steadyForm);
}

/** A failed check as the model should see it, when its old findings are not the task. */
export function withoutOldFindings(check: TestResult, baseline: readonly TestResult[]): TestResult {
  const added = newFindings(check, baseline);
  if (added.length === 0 || added.length === check.findings?.length) return check;
  const heading = `Your edits add ${count(added.length, 'finding')}. Leave the older ones alone.`;
  return { ...check, failure: clip([heading, ...added].join('\n'), 4000) };
}

/** The items that are left when each of the others has cancelled one of the same key. */
export function without<Item>(
  items: readonly Item[],
  others: readonly Item[],
  keyOf: (item: Item) => string,
): Item[] {
  const left = tally(others.map(keyOf));
  return items.filter((item) => {
    const matches = left.get(keyOf(item)) ?? 0;
    left.set(keyOf(item), matches - 1);
    return matches <= 0;
  });
}

/** Without what differs between runs: positions, times, temporary names and alignment. */
export function steadyForm(finding: string): string {
  return finding
    .replace(/\S*\/(?:tmp|T)\/\S+/g, '')
    .replace(/\b\d[\d.,:T-]*(?: ?(?:[mµn]?s|m|Z))?\b/g, '0')
    .replace(/\s+/g, ' ');
}
