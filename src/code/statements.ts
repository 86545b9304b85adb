/** Cuts code of any language into statements by its indentation, and says what each one defines. */
import { posix } from 'node:path';
import { moduleOf } from './paths';

export interface Statement {
  readonly path: string;
  /** Its first line, decorators apart. */
  readonly head: string;
  /** With the first lines of the classes, objects and groups of tests around it. */
  readonly text: string;
  readonly defines: readonly string[];
}

const COMMENT = /^\s*(#(?!\[)|\/\/|\/?\*)/;
const DECORATOR = /^\s*(@|#\[)/;
const CONTINUATION = /^\s*([)\]{}]|(else|elif|except|catch|finally|end)\b)/;
const CONTROL = /^\s*(if|try|with|for|while)\b/;
const CLASS = /^[\w\s]*?\b(?:class|impl)\s+(\w+)/;
const GROUP = /^\s*((\w+\.)?(describe|context|suite)\b|([\w. ]+(: \w+)? =|export default) \{$)/;
const CONSTRUCTOR = /\b(constructor|__\w+__|initialize|new)\b ?\(/;
const FUNCTION = /\b(?:def|function\*?|fn|fun|func(?: \(.*?\))?)\s+(\w+)/;
const METHOD_OR_KEY = /^[\w\s<>[\]"']*?(\w+)(?:\(.*\{$|["']?:)/;
const IMPORT = /^\s*(import|from)\b/;
const DEFAULT_EXPORT = /^\s*(module\.exports =|export default)(?! \{)/;
const KEYWORDS = new Set(
  'const let var export exports default module static public private final self this'.split(' '),
);

export function statementsOf(path: string, text: string): Statement[] {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() && !COMMENT.test(line));
  return statementsIn(lines, { path, around: [] });
}

function statementsIn(
  lines: readonly string[],
  { path, around, owner }: { path: string; around: readonly string[]; owner?: string },
): Statement[] {
  return blocksOf(lines).flatMap((block) => {
    const start = block.findIndex((line) => opens(line, block));
    const head = block[start] ?? '';
    const className = CLASS.exec(head)?.[1];
    const body = block.slice(start + 1).filter((line) => depthOf(line) > depthOf(head));
    if ((className || GROUP.test(head)) && body.length > 0) {
      const opening = [...around, ...block.slice(0, start + 1)];
      return statementsIn(body, { path, around: opening, owner: className });
    }

    const defines = [
      ...namesDefined(head, block.join('\n')),
      ...(owner && CONSTRUCTOR.test(head) ? [owner] : []),
      ...(DEFAULT_EXPORT.test(head) ? [posix.basename(moduleOf(path))] : []),
    ].filter((name) => !KEYWORDS.has(name));
    return [{ path, head, text: [...around, ...block].join('\n'), defines }];
  });
}

function blocksOf(lines: readonly string[]): string[][] {
  const blocks: string[][] = [];
  for (const line of lines) {
    const block = blocks.at(-1);
    const isOpen = block?.some((earlier) => opens(earlier, block));
    if (!block || (isOpen && startsAnew(line, block))) blocks.push([line]);
    else block.push(line);
  }
  return blocks;
}

function startsAnew(line: string, [first = '']: readonly string[]): boolean {
  return depthOf(line) <= depthOf(first) && !CONTINUATION.test(line);
}

function opens(line: string, block: readonly string[]): boolean {
  return startsAnew(line, block) && !DECORATOR.test(line);
}

function depthOf(line: string): number {
  return line.search(/\S/);
}

function namesDefined(head: string, text: string): string[] {
  if (CONTROL.test(head)) return assignedIn(text);
  if (IMPORT.test(head)) {
    return [...text.matchAll(/(?:\bas|import(?= \w+,? (?:from|\{))) (\w+)/g)].map(firstGroup);
  }
  const line = head.slice(0, 300);
  const assigned = /^([^=(]*?)(?:: [^={}(]+)?=(?![=>])/.exec(line)?.[1]?.match(/\w+/g);
  if (assigned) return [...assigned, ...[...line.matchAll(/[{,] (\w+): /g)].map(firstGroup)];
  const name = FUNCTION.exec(line)?.[1] ?? METHOD_OR_KEY.exec(line)?.[1];
  return name ? [name] : [];
}

function assignedIn(text: string): string[] {
  return [...text.matchAll(/\b(\w+) ?=(?![=>])/g)].map(firstGroup);
}

function firstGroup([, name = '']: RegExpMatchArray): string {
  return name;
}

/** The names that it takes from elsewhere. A path may name a module, and other strings are prose. */
export function namesUsed({ text }: Statement): string[] {
  const code = text.replace(/(?<!\bf)(["'])(.*?)\1/g, (whole, _: string, inner: string) =>
    /^[.@~]\S*\//.test(inner) ? whole : ' ',
  );
  const locals = [...code.matchAll(/(?:^\s+|\b(?:const|let|var) )(\w+) ?=(?![=>])/gm)];
  const own = new Set(locals.map(firstGroup));
  const members = [...code.matchAll(/[./](\w+)/g), ...text.matchAll(/\w\[["'](\w+)/g)].map(
    firstGroup,
  );
  return [...(code.match(/\w+/g) ?? []).filter((word) => !own.has(word)), ...members];
}
