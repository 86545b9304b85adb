import MarkdownIt from 'markdown-it';

export type Token = ReturnType<MarkdownIt['parse']>[number];

const FRONT_MATTER = /^\uFEFF?---[ \t]*\r?\n(?:[^]*?\n)??---[ \t]*(?:\r?\n|$)/;

let parser: MarkdownIt | undefined;

/** Tags stay text: rules are often wrapped in `<rules>`, and an HTML block would swallow them. */
function markdown(): MarkdownIt {
  return (parser ??= new MarkdownIt({ html: false }));
}

/** Each token's `map` counts lines by their line feeds. */
export function tokensOf(text: string): Token[] {
  return markdown().parse(text.replace(/\r(?!\n)/g, ' '), {});
}

/** Whether two texts differ only as a formatter would make them: wrapping, bullets, escapes. */
export function readAlike(a: string, b: string): boolean {
  const meaning = (text: string): string => markdown().render(text).replace(/\s+/g, ' ');
  return a === b || meaning(a) === meaning(b);
}

/** With its fences and its last line end. Empty when there is none. */
export function frontMatterOf(text: string): string {
  return FRONT_MATTER.exec(text)?.[0] ?? '';
}

/** As many lines, with nothing on them. */
export function blanked(text: string): string {
  return text.replace(/[^\r\n]+/g, '');
}
