/** A small model restyles the code that it copies. The gist is what is left without the style. */
import { align, indentOf } from './edits/lines';

/** Equal for code that differs only in its comments, quotes, final semicolons and blank lines. */
export function gistOf(code: string): string {
  return code
    .replace(/(?:^|[ \t])(?:#|\/\/) [^'"`\n]*$/gm, '')
    .replace(/;?\s*$/gm, '')
    .replaceAll('"', "'")
    .trim();
}

/** Elsewhere a semicolon or the kind of a quote has meaning. */
const FREE_STYLED = /\.(?:py|[cm]?[jt]sx?)$/;

/** In JavaScript such a line goes on from the one above, unless that ends in a semicolon. */
const CONTINUES = /^\s*[[(`]/;

/** The rewritten code, with the user's own line wherever the model only restyled it. */
export function withoutRestyling(original: string, rewritten: string, path: string): string {
  if (!FREE_STYLED.test(path)) return rewritten;
  const [before, after] = [original.split('\n'), rewritten.split('\n')];
  const keyOf = (line: string): string => (gistOf(line) ? indentOf(line) + gistOf(line) : line);

  const lines: string[] = [];
  let passed = 0;
  for (const { kind } of align(before.map(keyOf), after.map(keyOf))) {
    const own = kind === 'added' ? undefined : before[passed++];
    if (kind === 'removed') continue;
    const [written = '', ...rest] = after.slice(lines.length);
    const needsItsEnd = written.includes(';') && CONTINUES.test(rest.join('\n'));
    lines.push(needsItsEnd ? written : (own ?? written));
  }
  return lines.join('\n');
}
