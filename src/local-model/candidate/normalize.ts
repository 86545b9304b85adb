/** A small model restyles the code that it copies. Normalizing takes the style away. */
import { align, indentOf } from '../../code/edits/lines';

export function commentMarkIn(path: string): string {
  return path.endsWith('.py') ? '#' : '//';
}

/** Equal for code that differs only in its comments, quotes, final semicolons and blank lines. */
export function normalize(code: string, path: string): string {
  const comment = new RegExp(`(?:^|[ \\t])${commentMarkIn(path)} [^'"\`\\n]*$`, 'gm');
  return code
    .replace(comment, '')
    .replace(/\s+$/gm, '')
    .replace(/(?<!^\s*(?:if|for|while) ?\([^()\n]*\));$/gm, '')
    .replace(/"([^"'\n]*)"/g, "'$1'")
    .trim();
}

/** Elsewhere a semicolon or the kind of a quote has meaning. */
const FREE_STYLED = /\.(?:py|[cm]?[jt]sx?)$/;

/** In JavaScript any other line may go on from the one above, unless that ends in a semicolon. */
const FRESH_START = /^\s*(?:[\w$}]|\/\/|$)/;

/** The rewritten code, with the user's own line wherever the model only restyled it. */
export function withoutRestyling(original: string, rewritten: string, path: string): string {
  if (!FREE_STYLED.test(path)) return rewritten;
  const [before, after] = [original.split('\n'), rewritten.split('\n')];
  const keyOf = (line: string): string => {
    const normalized = normalize(line, path);
    return normalized ? indentOf(line) + normalized : line;
  };

  const lines: string[] = [];
  let passed = 0;
  for (const { kind } of align(before.map(keyOf), after.map(keyOf))) {
    const own = kind === 'added' ? undefined : before[passed++];
    if (kind === 'removed') continue;
    const [written = '', ...rest] = after.slice(lines.length);
    const endsAlike = own?.includes(';') === written.includes(';');
    const isSafe = endsAlike || FRESH_START.test(rest.join('\n'));
    lines.push(own !== undefined && isSafe ? own : written);
  }
  return lines.join('\n');
}
