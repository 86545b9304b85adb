import { posix } from 'node:path';
import { CHARACTERS_PER_TOKEN, decodeText, isBinary, startOf } from '../../base/text/text';
import { linesOf } from '../../code/lines';
import { shareable, type ImportedRule } from '../../library/rule-files/withheld';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { Context } from './context';
import { costOf } from './selection';

type Guide = Context['guides'][number];

/** In each folder, the first of these that has anything to say. */
const GUIDE_NAMES = ['AGENTS.md', 'CLAUDE.md', '.github/copilot-instructions.md'];

/** Less of a guide than this is not worth its heading. */
const FEWEST_TOKENS = 40;

/** The guides at the root and in the folders above these files, outermost first. */
export async function readGuides(
  snapshot: Snapshot,
  paths: readonly string[],
  imported: readonly ImportedRule[],
): Promise<Guide[]> {
  const folders = [...new Set(['.', ...paths.flatMap(foldersAbove)])].sort();
  const guides = await Promise.all(folders.map((folder) => guideIn(folder, snapshot, imported)));
  return guides.filter((guide) => guide !== undefined);
}

/** Shares the tokens out evenly; what a short guide leaves goes to the longer ones. */
export function fitGuides(guides: readonly Guide[], tokens: number): Guide[] {
  const fitted = new Map<Guide, Guide>();
  let left = tokens;
  guides
    .toSorted((a, b) => a.text.length - b.text.length)
    .forEach((guide, done) => {
      const share = Math.floor(left / (guides.length - done));
      const fits = costOf(guide.path, guide.text) <= share;
      const text = fits ? guide.text : opening(guide.text, share - costOf(guide.path, ''));
      if (text === undefined) return;
      fitted.set(guide, { path: guide.path, text });
      left -= costOf(guide.path, text);
    });
  return guides.flatMap((guide) => fitted.get(guide) ?? []);
}

async function guideIn(
  folder: string,
  snapshot: Snapshot,
  imported: readonly ImportedRule[],
): Promise<Guide | undefined> {
  for (const name of GUIDE_NAMES) {
    const path = posix.join(folder, name);
    const bytes = await snapshot.read(path);
    const text =
      bytes && !isBinary(bytes) ? shareable({ path, text: decodeText(bytes) }, imported) : '';
    if (text.trim()) return { path, text: `${text.trimEnd()}\n` };
  }
  return undefined;
}

function opening(text: string, tokens: number): string | undefined {
  if (tokens < FEWEST_TOKENS) return undefined;
  const start = startOf(text, Math.floor((tokens - 12) * CHARACTERS_PER_TOKEN));
  const whole = start.includes('\n') ? start.slice(0, start.lastIndexOf('\n')) : start;
  return `${whole}\n[… lines ${whole.split('\n').length + 1}-${linesOf(text).length} not shown]\n`;
}

function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' ? [] : [...foldersAbove(folder), folder];
}
