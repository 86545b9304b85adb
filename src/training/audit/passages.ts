/** A rule file as parts that can each be taken out, and the file without some of them. */
import { shortHash } from '../../base/hash';
import { tokensOf, type Token } from '../../library/rule-files/markdown';
import { authorsText, listsIn, type Item } from '../../library/rule-files/outline';
import { rulesIn, type Rule } from '../../library/rule-files/rules';

/** Both count from 1. */
interface Lines {
  readonly line: number;
  readonly lastLine: number;
}

/** One rule: a bullet, a numbered procedure, or a paragraph with the code or table that follows it. */
export interface Passage extends Lines {
  /** It follows from the words alone, so a rule is known again after it has moved. */
  readonly id: string;
  /** On one line. */
  readonly text: string;
  /** As the file has it. */
  readonly source: string;
}

/** A heading or a lead-in. It goes when all the rules under it have gone. */
interface Frame extends Lines {
  readonly until: number;
}

interface Block extends Lines {
  readonly kind: 'heading' | 'paragraph' | 'list' | 'exhibit';
  readonly depth: number;
}

const KINDS: Partial<Record<string, Block['kind']>> = {
  heading_open: 'heading',
  paragraph_open: 'paragraph',
  blockquote_open: 'paragraph',
  bullet_list_open: 'list',
  ordered_list_open: 'list',
  fence: 'exhibit',
  code_block: 'exhibit',
  table_open: 'exhibit',
};

const LEADS_IN = /:\**$|^\*\*[^*]+(?<!\.)\*\*$/;
/** Tags around the rules, and the import of another file. */
const SAYS_NOTHING = /^(?:(?:<[^<>]+>|@\S+)\s*)+$/;
const SENTENCE = /^\P{Ll}.*[.!]$/u;

export function passagesIn(text: string): Passage[] {
  return layoutOf(text).passages;
}

/** No other line changes, but for the blank ones that a cut would leave doubled. */
export function withoutPassages(text: string, ids: ReadonlySet<string>): string {
  const { passages, frames } = layoutOf(text);
  const isEmptied = ({ line, until }: Frame): boolean => {
    const own = passages.filter((passage) => passage.line > line && passage.line <= until);
    return own.length > 0 && own.every(({ id }) => ids.has(id));
  };
  const cuts = [...passages.filter(({ id }) => ids.has(id)), ...frames.filter(isEmptied)];

  const kept: string[] = [];
  let isAfterCut = false;
  for (const [at, line] of text.split(/(?<=\n)/).entries()) {
    const isCut = cuts.some((cut) => at + 1 >= cut.line && at + 1 <= cut.lastLine);
    const isDoubled: boolean = isAfterCut && !line.trim() && !kept.at(-1)?.trim();
    isAfterCut = isCut || isDoubled;
    if (!isAfterCut) kept.push(line);
  }
  while (isAfterCut && kept.at(-1)?.trim() === '') kept.pop();
  return kept.join('');
}

function layoutOf(whole: string): { passages: Passage[]; frames: Frame[] } {
  const text = authorsText(whole);
  const lines = text.split('\n');
  const sourceOf = ({ line, lastLine }: Lines): string =>
    lines.slice(line - 1, lastLine).join('\n');
  const wordsOf = (part: Lines): string => sourceOf(part).replace(/\s+/g, ' ').trim();

  /** A list's last item takes in the blank lines after it. */
  function passageAt(part: Lines, words = wordsOf(part)): Passage {
    const source = sourceOf(part).trimEnd();
    const lastLine = part.line + source.split('\n').length - 1;
    return { id: shortHash(words, 8), text: words, source, line: part.line, lastLine };
  }

  /** Some files have a rule on each line, and no bullets. */
  function rulesOfParagraph(block: Block): Lines[] {
    const own = lines.slice(block.line - 1, block.lastLine);
    if (!own.every((line) => SENTENCE.test(line.trim()))) return [block];
    return own.map((_, at) => ({ line: block.line + at, lastLine: block.line + at }));
  }

  const blocks = tokensOf(text).flatMap(blockOf);
  const bullets = rulesIn(text);
  const passages: Passage[] = [];
  const frames = listsIn(text).flatMap(({ items }) => labelsIn(items, bullets));

  for (const [at, block] of blocks.entries()) {
    const [before, after] = [blocks[at - 1], blocks.slice(at + 1)];
    const [next] = after;
    const last = passages.at(-1);

    if (block.kind === 'heading') {
      const end = after.find(({ kind, depth }) => kind === 'heading' && depth <= block.depth);
      frames.push({ ...block, until: end ? end.line - 1 : lines.length });
    } else if (block.kind === 'list') {
      const own = bullets.filter(({ line }) => line >= block.line && line <= block.lastLine);
      // Half of a procedure is no rule that anyone wrote.
      if (own.some(({ isStep }) => isStep)) passages.push(passageAt(block));
      else passages.push(...own.map((rule) => passageAt(rule, rule.text)));
    } else if (block.kind === 'exhibit') {
      const isShown = last && last.lastLine === before?.lastLine && before.kind !== 'list';
      if (isShown) passages.pop();
      passages.push(passageAt({ ...block, line: isShown ? last.line : block.line }));
    } else if (next?.kind === 'list' && LEADS_IN.test(wordsOf(block))) {
      frames.push({ ...block, until: next.lastLine });
    } else if (!SAYS_NOTHING.test(wordsOf(block))) {
      passages.push(...rulesOfParagraph(block).map((part) => passageAt(part)));
    }
  }
  return { passages: passages.filter((passage) => passage.text !== ''), frames };
}

function blockOf({ type, level, map, tag }: Token): Block[] {
  const kind = KINDS[type];
  if (!kind || level > 0 || !map) return [];
  const depth = kind === 'heading' ? Number(tag.slice(1)) : 0;
  return [{ kind, depth, line: map[0] + 1, lastLine: map[1] }];
}

/** Bullets such as "Testing:", which only head the rules under them. */
function labelsIn(items: readonly Item[], rules: readonly Rule[]): Frame[] {
  return items.flatMap(({ line, lastLine, children }) => {
    const [first] = children;
    if (!first || rules.some((rule) => rule.line === line)) return [];
    return [{ line, lastLine: first.line - 1, until: lastLine }, ...labelsIn(children, rules)];
  });
}
