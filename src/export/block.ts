/** Puts the marked block into a file, and takes it out again. No other byte changes. */
import { Fault } from '../base/fault';
import { BYTE_ORDER_MARK, decode, encode, encodingOf, withoutMark } from '../base/text/encoding';
import { withLineFeeds } from '../base/text/saved-text';
import { isBinary } from '../base/text/text';
import { frontMatterOf, readAlike } from '../library/rule-files/markdown';
import { enclose, findBlock, type Block, type ExportSettings } from '../library/rule-files/markers';
import { newFile, type Page } from './contents';

/** Throws a `Fault` for a file that is not text, or whose markers are damaged. */
export function blockIn(bytes: Uint8Array, path: string): Block | undefined {
  return findBlock(readLosslessly(bytes, path).text, path);
}

/** What a formatter has only rewrapped is left as it is, or the two would take turns for ever. */
export function withBlock(
  bytes: Uint8Array | null,
  page: Page,
  settings: ExportSettings,
): Uint8Array {
  if (!bytes) return Buffer.from(newFile(page, settings));

  const { text, spell, encode } = readLosslessly(bytes, page.path);
  const block = findBlock(text, page.path);
  const ending = block ? lineEndingAt(text, block.start) : lastLineEnding(text);
  const written = spell(enclose(page.body, settings)).replaceAll('\n', ending);

  // The block goes before the last line ending, so that a file without one stays without.
  if (!block) {
    const end = text.endsWith(ending) ? text.length - ending.length : text.length;
    return encode(text.slice(0, end) + ending + ending + written + text.slice(end));
  }
  const old = text.slice(block.start, block.end);
  const before = withFrontMatter(text.slice(0, block.start), page.frontMatter, ending);
  return encode(before + (readAlike(old, written) ? old : written) + text.slice(block.end));
}

/** `null` when the file held nothing else. Front matter is ours in a file of our own. */
export function withoutBlock(
  bytes: Uint8Array,
  { path, isOwn }: { readonly path: string; readonly isOwn: boolean },
): Uint8Array | null {
  const { text, encode } = readLosslessly(bytes, path);
  const block = findBlock(text, path);
  if (!block) return bytes;

  const [before, after] = [text.slice(0, block.start), text.slice(block.end)];
  // A block that was added to a file, even an empty one, has line endings before it.
  const isAlone = isOwn ? before.slice(frontMatterOf(before).length).trim() === '' : before === '';
  if (isAlone && after.trim() === '') return null;

  const gap = `(?:${lineEndingAt(text, block.start)}){1,2}`;
  if (before === '') return encode(after.replace(new RegExp(`^${gap}`), ''));
  return encode(before.replace(new RegExp(`${gap}$`), '') + after);
}

/** Our keys are set right, and those that a person added stay. */
function withFrontMatter(text: string, wanted: string, ending: string): string {
  const old = frontMatterOf(text);
  const linesOf = (head: string): string[] =>
    withLineFeeds(head)
      .replace(/["']/g, '')
      .split('\n')
      .map((line) => line.trim());
  const isIntact = linesOf(wanted).every((line) => linesOf(old).includes(line));
  if (isIntact) return text;

  const keyOf = (entry: string): string => entry.split(':')[0]?.trim() ?? '';
  const ours = entriesOf(wanted);
  const theirs = entriesOf(old).filter((entry) => !ours.map(keyOf).includes(keyOf(entry)));
  const head = ['---', ...ours, ...theirs, '---', ''].join('\n');
  return head.replaceAll('\n', ending) + text.slice(old.length);
}

/** Each key with the lines that belong to it. */
function entriesOf(frontMatter: string): string[] {
  const body = withLineFeeds(frontMatter).trimEnd().split('\n').slice(1, -1).join('\n');
  return body.split(/\n(?=[^\s-])/).filter(Boolean);
}

function lineEndingAt(text: string, offset: number): string {
  return /\r?\n/.exec(text.slice(offset))?.[0] ?? '\n';
}

function lastLineEnding(text: string): string {
  return text[text.lastIndexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
}

/** A file's text, from which `encode` gives back the very same bytes. */
interface LosslessText {
  /** Without the byte order mark. */
  readonly text: string;
  /** New Markdown in characters that this file can hold. */
  readonly spell: (markdown: string) => string;
  readonly encode: (text: string) => Uint8Array;
}

export function readLosslessly(bytes: Uint8Array, path: string): LosslessText {
  const encoding = encodingOf(bytes);
  if (encoding.startsWith('utf-16') ? bytes.length % 2 === 1 : isBinary(bytes)) {
    throw new Fault('conflict', `${path} is not text.`, 'Save it as UTF-8, or move it away.');
  }

  const marked = decode(bytes, encoding);
  const mark = marked.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  return {
    text: withoutMark(marked),
    spell: (markdown) => (encoding === 'windows-1252' ? inAscii(markdown) : markdown),
    encode: (text) => encode(mark + text, encoding),
  };
}

/** Character references mean the same in every legacy encoding. */
function inAscii(markdown: string): string {
  return markdown.replace(/\P{ASCII}/gu, (character) => `&#${character.codePointAt(0)};`);
}
