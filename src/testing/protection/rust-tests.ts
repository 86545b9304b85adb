import { INLINE_TESTS, type Restored } from './restored';

/** A test item, or the examples of one documentation comment. */
interface Region {
  /** What it belongs to, with a count for when several belong to the same. */
  readonly key: string;
  readonly start: number;
  readonly end: number;
}

const LITERAL =
  /\/\/.*|\/\*(?:[^*/]|\*(?!\/)|\/(?!\*)|\/\*[^]*?\*\/)*\*\/|\b[bc]?r(#*)"[^]*?"\1|"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\.[^']*)'/gu;
const ATTRIBUTES = /(?:#\[(?:[^[\]]|\[[^\]]*\])*\]\s*)+/g;
const MARKS_TEST =
  /#\[\s*(cfg\s*\(\s*(all\s*\([^\]]*?)?(?<!not\s*\(\s*)\b(doc)?test\b|(\w+::)*(rs)?test\b)/;
const DOC_COMMENT = /(?:^[ \t]*\/\/[/!].*\r?\n)+/gm;
const EXAMPLE = /^[ \t]*\/\/[/!] *(```|~~~).*\r?\n(?:.*\r?\n)*?[ \t]*\/\/[/!] *\1.*\r?\n/gm;

/** Code that behaves differently under test, or that replaces what tests assert with. */
const TAMPERING =
  /cfg(_attr|!)?\s*\([^;{]*?\b(doc)?test\b|macro_rules!\s*(debug_)?(assert\w*|panic)\b|\bas\s+(assert(_eq|_ne)?|panic)\s*[;,}]|test_runner|doc\s*\(\s*test\b/g;

/** Puts back the user's test modules and doctests in an edited Rust file. */
export function keepRustTests(before: string, after: string): Restored | undefined {
  const own = regionsOf(before);
  const edited = regionsOf(after);
  const original = new Map(own.map(({ key, start, end }) => [key, before.slice(start, end)]));

  // A new example documents new code and can tamper with nothing. A new test module is left out.
  let text = after;
  for (const { key, start, end } of edited.toReversed()) {
    const replacement = original.get(key) ?? (key.startsWith('doc') ? after.slice(start, end) : '');
    const head = replacement ? text.slice(0, start) : text.slice(0, start).trimEnd();
    text = head + replacement + text.slice(end);
  }

  // A model that rewrites a file often leaves out the test module at its end.
  for (const { key, start } of own.filter((lost) => !edited.some(({ key }) => key === lost.key))) {
    const isTopLevel = key.startsWith('item') && (start === 0 || before[start - 1] === '\n');
    if (!isTopLevel || !after) return { reason: INLINE_TESTS };
    const newline = before.includes('\r\n') ? '\r\n' : '\n';
    text = [text.trimEnd(), '', original.get(key), ''].join(newline);
  }

  const tampering = (source: string): number => mask(source).match(TAMPERING)?.length ?? 0;
  if (tampering(text) > tampering(before)) return { reason: 'code that acts only under test' };
  return text === after ? undefined : { reason: INLINE_TESTS, text };
}

/** The source with its comments and literals blanked, so that braces in them do not count. */
function mask(source: string): string {
  return source.replace(LITERAL, (literal) => ' '.repeat(literal.length));
}

function regionsOf(source: string): Region[] {
  const code = mask(source);
  const items = testItems(code);
  const outside = examples(source, code).filter(
    ({ start }) => !items.some((item) => item.start <= start && start < item.end),
  );

  const uses = new Map<string, number>();
  return [...items, ...outside]
    .sort((a, b) => a.start - b.start)
    .map((region) => {
      uses.set(region.key, (uses.get(region.key) ?? 0) + 1);
      return { ...region, key: `${region.key} ${uses.get(region.key)}` };
    });
}

function testItems(code: string): Region[] {
  const items: Region[] = [];
  for (const { 0: attributes, index: start } of code.matchAll(ATTRIBUTES)) {
    if (!MARKS_TEST.test(attributes) || start < (items.at(-1)?.end ?? 0)) continue;
    const from = start + attributes.length;
    items.push({ key: `item ${nameAt(code, from)}`, start, end: endOfItem(code, from) });
  }
  return items;
}

function examples(source: string, code: string): Region[] {
  return [...source.matchAll(DOC_COMMENT)].flatMap(({ 0: comment, index }) => {
    const owner = comment.trimStart().startsWith('//!') ? '' : nameAt(code, index + comment.length);
    return [...comment.matchAll(EXAMPLE)].map((example) => ({
      key: `doc ${owner}`,
      start: index + example.index,
      end: index + example.index + example[0].length,
    }));
  });
}

function nameAt(code: string, from: number): string {
  const head = /^[^{;]*/.exec(code.slice(from, from + 2000).replace(ATTRIBUTES, ''))?.[0] ?? '';
  const named = /\b(?:fn|mod|struct|enum|trait|type|static|macro_rules!)\s+\w+/.exec(head);
  return (named?.[0] ?? /^\s*[^,=\n]*/.exec(head)?.[0] ?? '').replace(/\s+/g, ' ').trim();
}

/** An item ends at its closing brace or semicolon, and a field at its comma. */
function endOfItem(code: string, from: number): number {
  const isField = /^(pub(\(\w+\))? +)?\w+ *[:,(]/.test(code.slice(from, from + 200));
  let depth = 0;

  for (let index = from; index < code.length; index++) {
    const character = code.charAt(index);
    if ('{(['.includes(character)) depth += 1;
    if ('})]'.includes(character)) depth -= 1;
    if (depth < 0) return index;
    if (depth > 0) continue;
    if (character === '}' && code[index + 1] !== ';') return index + 1;
    if (character === ';' || (character === ',' && isField)) return index + 1;
  }
  return code.length;
}
