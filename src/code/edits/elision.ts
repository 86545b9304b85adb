/**
 * A model that tires of copying writes a comment in place of code. What the comment says, and in
 * which language, does not matter here: only that code went, and the comment took its place.
 */
import { diffArrays } from 'diff';
import { codeLinesOf, type CodeLine } from './code-lines';
import { align, wordsOf } from './lines';

/** Lines that went and those that came, between two that stayed. */
interface Gap {
  readonly removed: readonly CodeLine[];
  readonly added: readonly CodeLine[];
}

/** The one way to say that a comment explains a deletion. A refusal teaches it. */
export const DELETION_MARK = 'Removed:';

const ELLIPSIS = String.raw`(?:\.{3}|…)`;
const ELLIPSIS_AT_AN_END = new RegExp(
  String.raw`^[^\p{L}\p{N}]*${ELLIPSIS}|${ELLIPSIS}[^\p{L}\p{N}]*$`,
  'u',
);
/** "... existing code ...", or the marker that an excerpt showed the model. */
const ALWAYS_A_GAP = new RegExp(
  String.raw`^\W{0,8}${ELLIPSIS} .+ ${ELLIPSIS}\W{0,8}$|^\W{1,8}lines \d+-\d+ not shown`,
);

/** A line with this share of another's words is that line, edited. */
const SAME_LINE = 0.6;
const MOST_LINES_PAIRED = 200;

/** The new comment that stands in for code, if the file has one. */
export function findElision(
  path: string,
  text: Record<'before' | 'after', string>,
): string | undefined {
  const [before, after] = [codeLinesOf(path, text.before), codeLinesOf(path, text.after)];
  const gaps = gapsBetween(before, after);
  const textsOn = (side: keyof Gap): Set<string> =>
    new Set(gaps.flatMap((gap) => gap[side].map(textOf)));
  const [went, came] = [textsOn('removed'), textsOn('added')];

  // A line that only moved is neither lost nor new.
  return gaps
    .map(({ removed, added }) => ({
      removed: removed.filter((line) => !came.has(line.text)),
      added: added.filter((line) => line.kind !== 'comment' || !went.has(line.text)),
    }))
    .filter(({ added }) => added.some(isComment))
    .flatMap(withoutEditedLines)
    .map(standInOf)
    .find((comment) => comment !== undefined)?.text;
}

function standInOf({ removed, added }: Gap): CodeLine | undefined {
  const comments = added.filter(isComment);
  const blatant = comments.find(({ text }) => ALWAYS_A_GAP.test(text));
  if (blatant) return blatant;

  const said = comments.map(textOf).join(' ');
  if (said.includes(DELETION_MARK)) return undefined;
  // Code that is commented out is still there to be read.
  const lost = removed.filter((line) => isCode(line) && !said.includes(line.text));
  const written = added.filter(isCode);
  if (lost.length <= written.length) return undefined;

  const dotted = comments.find(({ text }) => ELLIPSIS_AT_AN_END.test(text));
  if (dotted) return dotted;

  const last = added.findLast(({ kind }) => kind !== 'filler');
  if (!last || !isComment(last)) return undefined;
  if (last.endsBlock) return last;
  // Amid other code, a comment that is no shorter than what went has spared its writer nothing.
  const isShortcut = said.length < lost.map(textOf).join(' ').length;
  return written.length === 0 && isShortcut ? comments[0] : undefined;
}

function gapsBetween(before: readonly CodeLine[], after: readonly CodeLine[]): Gap[] {
  return splitAtKept(
    { removed: before, added: after },
    align(before.map(textOf), after.map(textOf)).map(({ kind }) => kind),
  );
}

/** An edited line stayed too, so the comment above it does not stand for it. */
function withoutEditedLines(gap: Gap): Gap[] {
  const options = { comparator: isEdited, maxEditLength: MOST_LINES_PAIRED };
  const parts = diffArrays([...gap.removed], [...gap.added], options);
  const steps = parts?.flatMap(({ added, removed, value }) =>
    value.map(() => (added ? 'added' : removed ? 'removed' : 'kept')),
  );
  return steps ? splitAtKept(gap, steps) : [gap];
}

function splitAtKept(whole: Gap, steps: readonly (keyof Gap | 'kept')[]): Gap[] {
  const gaps: Gap[] = [];
  const start = { removed: 0, added: 0 };
  const end = { removed: 0, added: 0 };

  for (const step of [...steps, 'kept' as const]) {
    if (step !== 'kept') {
      end[step]++;
      continue;
    }
    gaps.push({
      removed: whole.removed.slice(start.removed, end.removed),
      added: whole.added.slice(start.added, end.added),
    });
    start.removed = ++end.removed;
    start.added = ++end.added;
  }
  return gaps;
}

function isEdited(old: CodeLine, fresh: CodeLine): boolean {
  if (old.kind !== fresh.kind) return false;
  const [oldWords, freshWords] = [new Set(wordsOf(old.text)), new Set(wordsOf(fresh.text))];
  const shared = [...oldWords].filter((word) => freshWords.has(word)).length;
  return shared > 0 && 2 * shared >= SAME_LINE * (oldWords.size + freshWords.size);
}

function isComment({ kind }: CodeLine): boolean {
  return kind === 'comment';
}

function isCode({ kind }: CodeLine): boolean {
  return kind === 'code';
}

function textOf({ text }: CodeLine): string {
  return text;
}
