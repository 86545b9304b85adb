import { posix } from 'node:path';
import { CHARACTERS_PER_TOKEN, decodeText, isBinary, startOf } from '../../base/text/text';
import { exclusionOf } from '../../code/exclusions';
import { linesOf } from '../../code/lines';
import { shareable, type ImportedRule } from '../../library/rule-files/withheld';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { Guide } from './context';
import { costOf } from './selection';

const SHARED_GUIDES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md'];
/** These mostly repeat the above, so they count only in a folder that has none of those. */
const OTHER_GUIDES = ['.github/copilot-instructions.md', 'GEMINI.md'];
const PERSONAL_GUIDES = ['AGENTS.override.md', 'CLAUDE.local.md'];

/** Claude Code's rules: `@path` starts a word, is not in code, and is followed this deep. */
const IMPORT = /(?<=^|\s)@((?:\\ |\S)+)/g;
const CODE = /^ *(`{3,}|~{3,})[^]*?(^ *\1|(?![^]))|(`+).*?\3/gm;
const MOST_HOPS = 5;

/** Less of a guide than this is not worth showing. */
const FEWEST_TOKENS = 40;

/** The guides at the root and above these files, outermost first, each before what it imports. */
export async function readGuides(
  snapshot: Snapshot,
  paths: readonly string[],
  imported: readonly ImportedRule[],
): Promise<Guide[]> {
  const guides: Guide[] = [];
  const seen = new Set<string>();

  /** Tells whether there is a guide at this path. */
  async function take(path: string, hops = 0): Promise<boolean> {
    const file = await snapshot.follow(path);
    if (!file || exclusionOf(file.path) || isBinary(file.bytes)) return false;
    // A rule on trial may have been imported under either name of a linked file.
    const own = shareable({ path: file.path, text: decodeText(file.bytes) }, imported);
    const text = `${shareable({ path, text: own }, imported).trimEnd()}\n`;
    if (!text.trim()) return false;
    if (seen.has(file.path)) return true;

    seen.add(file.path);
    if (!guides.some((guide) => guide.text === text)) guides.push({ path: file.path, text });
    for (const name of hops < MOST_HOPS ? importsIn(text) : []) {
      await take(posix.join(posix.dirname(file.path), name), hops + 1);
    }
    return true;
  }

  async function takeFrom(folder: string, names: readonly string[]): Promise<boolean> {
    const found = [];
    for (const name of names) found.push(await take(posix.join(folder, name)));
    return found.includes(true);
  }

  for (const folder of new Set(['.', ...paths.flatMap(foldersAbove).sort()])) {
    if (!(await takeFrom(folder, SHARED_GUIDES))) await takeFrom(folder, OTHER_GUIDES);
    await takeFrom(folder, PERSONAL_GUIDES);
  }
  return guides;
}

/** Shares the tokens out evenly; what a short guide leaves goes to the longer ones. */
export function fitGuides(guides: readonly Guide[], tokens: number): Guide[] {
  const fitted = new Map<Guide, Guide>();
  let left = tokens;
  guides
    .toSorted((a, b) => a.text.length - b.text.length)
    .forEach((guide, done) => {
      const { path } = guide;
      const share = Math.floor(left / (guides.length - done));
      const fits = costOf(path, guide.text) <= share;
      const text = fits ? guide.text : opening(guide.text, share - costOf(path, ''));
      fitted.set(guide, fits ? guide : { path, text, isCut: true });
      if (text) left -= costOf(path, text);
    });
  return guides.flatMap((guide) => fitted.get(guide) ?? []);
}

/** A path from the home folder or the machine's root is outside the repository. */
function importsIn(text: string): string[] {
  return [...text.replace(CODE, ' ').matchAll(IMPORT)]
    .map(([, path = '']) => path.replaceAll('\\ ', ' ').replace(/#.*|[.,;:!?)]+$/, ''))
    .filter((path) => /^[^~/]/.test(path));
}

function opening(text: string, tokens: number): string {
  if (tokens < FEWEST_TOKENS) return '';
  const start = startOf(text, Math.floor((tokens - 12) * CHARACTERS_PER_TOKEN));
  const whole = start.includes('\n') ? start.slice(0, start.lastIndexOf('\n')) : start;
  return `${whole}\n[… lines ${whole.split('\n').length + 1}-${linesOf(text).length} not shown]\n`;
}

function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' ? [] : [...foldersAbove(folder), folder];
}
