/** Markdown with front matter, kept as lines so that an edit leaves all other lines as they were. */
import { shortHash } from '../hash';
import { commentsIn, formatValue, parseValue, type FieldValue } from './front-matter-value';
import { nearestKey } from './nearest-key';
import { unreadable, warning, withLineFeeds, type Flaw, type Reading } from './saved-text';

export interface Page<Key extends string> {
  /** The front matter's lines with both fences; none when the file has no front matter. */
  readonly head: readonly string[];
  readonly fields: Partial<Record<Key, Field>>;
  readonly body: string;
}

export interface Field extends Entry {
  readonly value: FieldValue;
}

/** One key and the lines that belong to it. */
interface Entry {
  readonly key: string;
  /** Counted from 1, like `lastLine`. */
  readonly line: number;
  lastLine: number;
}

/** An absent or empty value leaves its key out. */
export type Values<Key extends string> = Partial<Record<Key, FieldValue>>;

interface PageOptions {
  /** Other agents let an unknown key, such as a description, run on over lines that are not YAML. */
  readonly allowsProse?: boolean;
}

const FENCE = /^\s*-{3,}\s*$/;
const KEY = /^\s*["']?([\p{L}\p{N}_$][\p{L}\p{N}_$. -]*)["']?[ \t]*:/u;

/** Only the `known` keys are interpreted, in any letter case. */
export function parsePage<Key extends string>(
  text: string,
  known: readonly Key[],
  { allowsProse = false }: PageOptions = {},
): Reading<Page<Key>> {
  const lines = text.split('\n');
  const opening = lines.findIndex((line) => line.trim() !== '');
  if (!FENCE.test(lines[opening] ?? '')) {
    return { value: { head: [], fields: {}, body: text }, flaws: strayKeys(lines, 0, known) };
  }

  const closing = lines.findIndex((line, at) => at > opening && /^(-{3,}|\.{3})\s*$/.test(line));
  if (closing < 0) {
    return unreadable(opening + 1, 'The front matter never ends. Close it with a line of ---.');
  }

  const head = lines.slice(0, closing + 1);
  const mayRunOn = ({ key }: Entry): boolean =>
    allowsProse && !known.some((name) => name === key.toLowerCase());
  const entries = entriesOf(head, { opening, mayRunOn });
  if (!entries.value) return { flaws: entries.flaws };

  const { value: fields, flaws } = fieldsOf(head, entries.value, known);
  return {
    value: fields && { head, fields, body: lines.slice(head.length).join('\n') },
    flaws: [...flaws, ...strayKeys(lines, head.length, known)],
  };
}

export function formatPage<Key extends string>(values: Values<Key>, text: string): string {
  return editPage({ head: ['---', '---'], fields: {}, body: '' }, values, text);
}

/** Sets the keys that `values` names, and the text if it is given. Comments stay. */
export function editPage<Key extends string>(
  page: Page<Key>,
  values: Values<Key>,
  text?: string,
): string {
  const head: (string | null)[] = page.head.length > 0 ? [...page.head] : ['---', '---'];
  const indent = /^\s*/.exec(head.find((line) => KEY.test(line ?? '')) ?? '')?.[0] ?? '';

  for (const [key, value] of Object.entries<FieldValue | undefined>(values)) {
    const field = page.fields[key as Key];
    const setting = value?.length ? `${indent}${field?.key ?? key}: ${formatValue(value)}` : '';
    if (field) {
      const comments = commentsIn(sourceOf(page.head, field));
      head.fill(null, field.line - 1, field.lastLine);
      head[field.line - 1] = setting + comments.join('\n') || null;
    } else if (setting) {
      head.splice(-1, 0, setting);
    }
  }

  const body = text === undefined ? page.body : `${withLineFeeds(text).trim()}\n`;
  // An empty front matter is needed only where the text would be taken for one.
  const isBare = head.length === 2 && !FENCE.test(body.trimStart().split('\n', 1)[0] ?? '');
  return isBare ? body : [...head.filter((line) => line !== null), body].join('\n');
}

const FILLER = new Set(
  'a an and are as at be by for from if in is it of on or that the this to when with'.split(' '),
);

/** A few words of the text and a hash of the file: lower-case ASCII, so a file name anywhere. */
export function pageId(page: { text: string; file: string; fallback: string }): string {
  const unaccented = page.text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const words = (unaccented.match(/[a-z0-9]+/g) ?? [])
    .filter((word) => !FILLER.has(word))
    .slice(0, 4)
    .map((word) => word.slice(0, 14));
  return `${words.join('-') || page.fallback}-${shortHash(page.file, 8)}`;
}

/** With a fence forgotten or doubled, `status: retired` would quietly become the text. */
function strayKeys(lines: readonly string[], bodyStart: number, known: readonly string[]): Flaw[] {
  const first = lines.findIndex((line, at) => at >= bodyStart && line.trim() !== '');
  const key = KEY.exec(lines[first] ?? '')?.[1]?.toLowerCase() ?? '';
  const message = `"${key}:" counts as text here. Settings go at the top, between two lines of ---.`;
  return known.includes(key) ? [warning(first + 1, message)] : [];
}

/** YAML reads each key by itself, so that one which is not YAML costs no other its value. */
function entriesOf(
  head: readonly string[],
  { opening, mayRunOn }: { readonly opening: number; readonly mayRunOn: (entry: Entry) => boolean },
): Reading<Entry[]> {
  const entries: Entry[] = [];
  let keyIndent: number | undefined;

  for (const [at, line] of head.slice(0, -1).entries()) {
    if (at <= opening || /^\s*(#|$)/.test(line)) continue;

    const indent = line.search(/\S/);
    keyIndent ??= indent;
    const key = KEY.exec(line)?.[1];
    const last = entries.at(-1);

    if (key && indent <= keyIndent) {
      entries.push({ key: key.trim(), line: at + 1, lastLine: at + 1 });
    } else if (last && (indent > keyIndent || /^\s*[-[\]}]/.test(line) || mayRunOn(last))) {
      last.lastLine = at + 1;
    } else {
      const message = 'Front matter holds lines of "key: value". Fix this one, or move it below.';
      return unreadable(at + 1, message);
    }
  }
  return { value: entries, flaws: [] };
}

function fieldsOf<Key extends string>(
  head: readonly string[],
  entries: readonly Entry[],
  known: readonly Key[],
): Reading<Page<Key>['fields']> {
  const fields: Page<Key>['fields'] = {};
  const flaws: Flaw[] = [];

  for (const entry of entries) {
    const key = known.find((name) => name === entry.key.toLowerCase());
    if (!key) {
      const meant = nearestKey(entry.key, known);
      const message = `The key "${entry.key}" has no effect. Did you mean "${meant}"?`;
      if (meant) flaws.push(warning(entry.line, message));
      continue;
    }
    if (fields[key]) return unreadable(entry.line, `"${key}" is set twice. Keep one of them.`);

    const value = parseValue(sourceOf(head, entry));
    if (value === undefined) {
      const message = `The value of "${key}" cannot be read. Check its quotes and brackets.`;
      return unreadable(entry.line, message);
    }
    fields[key] = { ...entry, value };
  }
  return { value: fields, flaws };
}

function sourceOf(head: readonly string[], entry: Entry): string {
  return head
    .slice(entry.line - 1, entry.lastLine)
    .join('\n')
    .replace(KEY, '');
}
