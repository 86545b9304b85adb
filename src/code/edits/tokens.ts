/** A piece of source text. Comments and white space are left out. */
export interface Token {
  readonly kind: 'word' | 'number' | 'string' | 'symbol';
  /** As written, quotes included. */
  readonly text: string;
  /** The lines on which it starts and ends, counting from 0. */
  readonly line: number;
  readonly endLine: number;
}

export type Language = 'javascript' | 'python' | 'go' | 'rust' | 'java';

const EXTENSIONS: Record<Language, RegExp> = {
  javascript: /\.[cm]?[jt]sx?$/,
  python: /\.pyi?$/,
  go: /\.go$/,
  rust: /\.rs$/,
  java: /\.java$/,
};

/** TypeScript counts as JavaScript. */
export function languageOf(path: string): Language | undefined {
  return (Object.keys(EXTENSIONS) as Language[]).find((name) => EXTENSIONS[name].test(path));
}

/** An unclosed string or comment runs to its end, so that no text is ever scanned twice. */
const quoted = (quote: string): string => `${quote}(?:[^${quote}\\\\\\n]+|\\\\[^]?)*${quote}?`;
const long = (quotes: string): string => `${quotes}[^]*?(?:${quotes}|$)`;
const SLASH_COMMENTS = String.raw`//.*|/\*[^]*?(?:\*/|$)`;

const SYNTAXES: Record<Language, { comment: string; strings: string[] }> = {
  javascript: {
    comment: SLASH_COMMENTS,
    strings: [quoted('"'), quoted("'"), '`(?:[^`\\\\]+|\\\\[^]?)*`?'],
  },
  python: {
    comment: '#.*',
    strings: [long('"""'), long("'''"), quoted('"'), quoted("'")].map((s) => `[rbfu]{0,2}${s}`),
  },
  go: { comment: SLASH_COMMENTS, strings: [quoted('"'), quoted("'"), long('`')] },
  rust: {
    comment: SLASH_COMMENTS,
    strings: ['r#"[^]*?(?:"#|$)', String.raw`"(?:[^"\\]+|\\[^]?)*"?`, String.raw`'\\?[^\n]'`],
  },
  java: { comment: SLASH_COMMENTS, strings: [long('"""'), quoted('"'), quoted("'")] },
};

const REGULAR_EXPRESSION = String.raw`(?<=[(,=:!&|?] ?|return )/(?:[^/\\\n[]|\\.|\[[^\]\n]{0,80}\]){1,200}/`;
const NUMBER = String.raw`\d[\w]*(?:\.\d\w*)?`;
const WORD = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const SYMBOL = String.raw`[=!]==?|[<>]=|=>|->|&&|\|\||::|:=|\S`;

/** A rough reading that works on fragments and broken code, where a parser gives up. */
export function tokenize(text: string, language: Language): Token[] {
  const { comment, strings } = SYNTAXES[language];
  const literals = language === 'javascript' ? [...strings, REGULAR_EXPRESSION] : strings;
  const pattern = new RegExp(
    `(\\n|${comment})|(${literals.join('|')})|(${NUMBER})|(${WORD})|${SYMBOL}`,
    'gu',
  );

  const tokens: Token[] = [];
  let line = 0;
  for (const [piece, skipped, string, number, word] of text.matchAll(pattern)) {
    const endLine = skipped || string ? line + piece.split('\n').length - 1 : line;
    const kind = string ? 'string' : number ? 'number' : word ? 'word' : 'symbol';
    if (!skipped) tokens.push({ kind, text: piece, line, endLine });
    line = endLine;
  }
  return tokens;
}

/** 1 for an opening bracket, -1 for a closing one, and 0 for anything else. */
export function nesting({ kind, text }: Token): number {
  if (kind !== 'symbol') return 0;
  return '([{'.includes(text) ? 1 : ')]}'.includes(text) ? -1 : 0;
}
