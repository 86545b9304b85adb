/** A file in any language as lines of code and of comment, with where each block ends. */
import { indentOf, squeeze } from './lines';

export interface CodeLine {
  /** `filler` only stands where a body must not be empty, as `pass` does. */
  readonly kind: 'code' | 'comment' | 'filler';
  /** With its white space squeezed. */
  readonly text: string;
  /** No code follows it in its block. */
  readonly endsBlock: boolean;
}

const PROSE_FILE = /\.(?:mdx?|markdown|rst|txt|adoc)$/i;
const PROSE_COMMENT = /^(?:<!--|[[(]?(?:\.{3}|…)(?:[ \])]|$))/;
const COMMENT = /^(?:\/\/|\{?\/\*|\*(?: |\/|$)|\{#|(?:#+|--|;;+|%+)(?: |\.{3}|…|$))/;
const TRIPLE_QUOTED = /(^[ \t]*r?)?"""[^]*?"""/gm;
const FILLER = /^(?:pass|raise NotImplementedError\b.*|(?:todo|unimplemented)!\(\);?)$/;

const ONE_LINE_BLOCK = /^(.*?\{) (.+) (\}[;,)]*)$/;
const COMMENT_AFTER_NO_CODE = /^(pass|\.{3}|.*[{[(:]) ((?:\/\/|#) .*)$/;
const ONE_LINE_DEFINITION = /^((?:async )?def .*:) (\.{3}.*|pass\b.*)$/;
const LONGEST_LINE_SPLIT = 400;

/** Blank lines and those of brackets alone are left out, since any of them matches any other. */
export function codeLinesOf(path: string, source: string): CodeLine[] {
  const isProse = PROSE_FILE.test(path);
  const hasDoctests = source.includes('>>> ');
  const kindOf = (text: string): CodeLine['kind'] => {
    if (hasDoctests && /^\.{3} .*[=:(]/.test(text)) return 'code';
    if (PROSE_COMMENT.test(text) || (!isProse && COMMENT.test(text))) return 'comment';
    return FILLER.test(text) ? 'filler' : 'code';
  };

  const parts = withDocstringsAsComments(source)
    .split('\n')
    .flatMap((line) => partsOf(squeeze(line), indentOf(line).length))
    .filter(({ text }) => text !== '');

  let depthOfNextCode = -1;
  const lines: CodeLine[] = [];
  for (const { text, depth } of parts.toReversed()) {
    const kind = kindOf(text);
    const isBrackets = kind === 'code' && !/[\p{L}\p{N}]/u.test(text);
    if (!isBrackets) lines.push({ kind, text, endsBlock: depthOfNextCode < depth });
    if (kind === 'code') depthOfNextCode = depth;
  }
  return lines.reverse();
}

function withDocstringsAsComments(source: string): string {
  return source.replace(TRIPLE_QUOTED, (text, opensLine?: string) =>
    opensLine === undefined ? text : text.replace(/^[ \t]*(?=\S)/gm, '$&# '),
  );
}

/** A block that is written on one line reads as it would on several. */
function partsOf(text: string, depth: number): { text: string; depth: number }[] {
  if (text.length > LONGEST_LINE_SPLIT || COMMENT.test(text)) return [{ text, depth }];
  const [, head, body, end = ''] =
    ONE_LINE_BLOCK.exec(text) ??
    ONE_LINE_DEFINITION.exec(text) ??
    COMMENT_AFTER_NO_CODE.exec(text) ??
    [];
  if (head === undefined || body === undefined) return [{ text, depth }];

  const inner = /[{[(:]$/.test(head) ? depth + 1 : depth;
  return [{ text: head, depth }, ...partsOf(body, inner), { text: end, depth }];
}
