/** The lists of a Markdown file, each with what introduces it. */
import { blanked, frontMatterOf, tokensOf, type Token } from './markdown';
import { withoutBlocks } from './markers';

export interface List {
  /** The headings above it, outermost first. */
  readonly headings: readonly string[];
  /** The paragraph just before it. */
  readonly leadIn: string;
  readonly items: Item[];
}

export interface Item {
  /** Counted from 1. The lines of its children are included. */
  readonly line: number;
  readonly lastLine: number;
  readonly isNumbered: boolean;
  readonly paragraphs: string[];
  readonly children: Item[];
  /** It holds a code block or a table, which one line of text cannot carry. */
  holdsBlock: boolean;
}

const COMMENT = /^[ \t]*<!--[^]*?-->/gm;
const BLOCKS = new Set(['fence', 'code_block', 'table_open']);

/** Front matter, comments and exported lessons hold no rule of the author's, so their lines are blank. */
export function authorsText(text: string): string {
  const head = frontMatterOf(text);
  const body = text.slice(head.length).replace(/^\uFEFF/, '');
  return blanked(head) + withoutBlocks(body).replace(COMMENT, blanked);
}

export function listsIn(text: string): List[] {
  const tokens = tokensOf(authorsText(text));
  const lists: List[] = [];
  const open: Item[] = [];
  let headings: { depth: number; text: string }[] = [];
  let leadIn = '';

  for (const [at, token] of tokens.entries()) {
    const item = open.at(-1);
    const opener = tokens[at - 1];

    if (token.type === 'list_item_open') {
      const child = itemOf(token);
      (item?.children ?? lists.at(-1)?.items)?.push(child);
      open.push(child);
    } else if (token.type === 'list_item_close') {
      open.pop();
    } else if (item) {
      if (BLOCKS.has(token.type)) item.holdsBlock = true;
      if (token.type === 'inline') item.paragraphs.push(token.content);
    } else if (token.type.endsWith('_list_open')) {
      lists.push({ headings: headings.map((heading) => heading.text), leadIn, items: [] });
      leadIn = '';
    } else if (opener?.type === 'heading_open') {
      const depth = Number(opener.tag.slice(1));
      headings = [...headings.filter((one) => one.depth < depth), { depth, text: token.content }];
      leadIn = '';
    } else if (opener?.type === 'paragraph_open') {
      leadIn = token.content;
    } else if (BLOCKS.has(token.type)) {
      leadIn = '';
    }
  }
  return lists;
}

function itemOf({ map, info }: Token): Item {
  const [before, lastLine] = map ?? [0, 0];
  return {
    line: before + 1,
    lastLine,
    isNumbered: info !== '',
    paragraphs: [],
    children: [],
    holdsBlock: false,
  };
}
