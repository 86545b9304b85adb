/** The two comments that enclose what an export wrote. */
import { Fault } from '../../base/fault';
import { lineAt } from '../../base/text/saved-text';
import { blanked, tokensOf } from './markdown';

/** Kept in the opening marker, so that a later export or check needs no flags. */
export interface ExportSettings {
  /** In bytes. */
  readonly budget: number;
  readonly instruction: boolean;
  /** Hashes of the lessons left out as stale, for a shallow or partial clone that cannot tell. */
  readonly stale?: readonly string[];
}

export interface Block {
  /** From the start of the opening marker to the end of the closing one. */
  readonly start: number;
  readonly end: number;
  readonly settings: Partial<ExportSettings>;
}

export const OPENING = '<!-- grpo:begin';
export const NOTICE = 'which replaces this block';

const VERSION = 1;
const MARKER = /^ {0,3}<!-- grpo:(begin|end)\b.*/gm;
const BLOCK_OR_REST = /^\uFEFF? {0,3}<!-- grpo:begin\b[^]*?(?:^ {0,3}<!-- grpo:end\b.*|(?![^]))/gm;

export function enclose(body: string, { budget, instruction, stale = [] }: ExportSettings): string {
  const settings = [
    `version=${VERSION} budget=${budget}`,
    ...(instruction ? [] : ['instruction=no']),
    ...(stale.length > 0 ? [`stale=${stale.join(',')}`] : []),
  ];
  return [
    `${OPENING} ${settings.join(' ')} -->`,
    `<!-- Written by \`grpo export\`, ${NOTICE}. Edit .grpo/lessons/ instead. -->`,
    '',
    body,
    '',
    '<!-- grpo:end -->',
  ].join('\n');
}

/** Every line keeps its number. A block that never closes hides the rest, to be safe. */
export function withoutBlocks(text: string): string {
  return text.replace(BLOCK_OR_REST, blanked);
}

/** Throws a `Fault` unless the text has one whole block, or none. */
export function findBlock(text: string, path: string): Block | undefined {
  const [begin, end, extra] = markersIn(text);
  if (!begin) return undefined;

  const damage = (marker: RegExpExecArray, what: string): Fault =>
    new Fault(
      'conflict',
      `${path}:${lineAt(text, marker.index)} has ${what}, so it is unclear which text is ours.`,
      'Leave one "<!-- grpo:begin -->" line and one "<!-- grpo:end -->" line, or delete the block.',
    );
  if (begin[1] !== 'begin') throw damage(begin, 'a closing marker with no opening one');
  if (end?.[1] !== 'end') throw damage(begin, 'an opening marker with no closing one');
  if (extra) throw damage(extra, 'a marker after the block has closed');

  for (const marker of [begin, end]) {
    const isAlone = /^(?:(?!-->).)*-->[ \t]*$/.test(marker[0]);
    if (!isAlone) throw damage(marker, 'a marker that is cut short or shares its line');
  }
  return {
    start: begin.index,
    end: end.index + end[0].length,
    settings: settingsIn(begin[0], path),
  };
}

/** A marker in a fenced example is somebody's documentation. */
function markersIn(text: string): RegExpExecArray[] {
  const markers = [...text.matchAll(MARKER)];
  if (markers.length === 0) return [];

  const lines = text.split('\n');
  const examples = tokensOf(text).flatMap(({ type, map, markup }) => {
    const isClosed = map && map[1] - map[0] > 1 && lines[map[1] - 1]?.trim().startsWith(markup);
    return type === 'fence' && isClosed ? [map] : [];
  });
  return markers.filter(({ index }) => {
    const line = lineAt(text, index);
    return !examples.some(([before, last]) => line > before && line <= last);
  });
}

export function settingsIn(marker: string, path: string): Partial<ExportSettings> {
  const value = (key: string): string | undefined =>
    new RegExp(` ${key}=([\\w,]+)`).exec(marker)?.[1];
  if (Number(value('version')) > VERSION) {
    throw new Fault(
      'conflict',
      `${path} was exported by a newer GRPO Lessons.`,
      'Update, and export again.',
    );
  }
  return {
    budget: Number(value('budget')) || undefined,
    instruction: value('instruction') !== 'no',
    stale: value('stale')?.split(','),
  };
}
