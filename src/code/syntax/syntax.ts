import type { Node, Parser } from '@vscode/tree-sitter-wasm';
import { extname } from 'node:path';
import type { Range } from '../lines';
import {
  blankGo,
  blankJava,
  blankJavaScript,
  blankPython,
  blankRust,
  blankTypeScript,
} from './breaking/blanks';
import { bodiesIn } from './breaking/bodies';
import type { FunctionBody } from './breaking/function-body';
import { orphanedImportsIn, qualifiersIn } from './breaking/go-imports';
import { checksFor, errorAt, type Check } from './data-formats';
import type { Definition } from './definition';
import { definitionsIn } from './definitions';
import { firstLine, type Grammar } from './grammar';
import { go } from './languages/go';
import { java } from './languages/java';
import { javascript } from './languages/javascript';
import { python } from './languages/python';
import { rust } from './languages/rust';
import { parserFor, withTree } from './parsers';

/** `name` is that of the grammar's file, which the build must copy. */
const LANGUAGES = [
  {
    name: 'javascript',
    grammar: javascript,
    blanker: blankJavaScript,
    extensions: ['.js', '.jsx', '.mjs', '.cjs'],
  },
  {
    name: 'typescript',
    grammar: javascript,
    blanker: blankTypeScript,
    extensions: ['.ts', '.mts', '.cts'],
  },
  { name: 'tsx', grammar: javascript, blanker: blankTypeScript, extensions: ['.tsx'] },
  { name: 'python', grammar: python, blanker: blankPython, extensions: ['.py', '.pyi'] },
  { name: 'go', grammar: go, blanker: blankGo, extensions: ['.go'] },
  { name: 'rust', grammar: rust, blanker: blankRust, extensions: ['.rs'] },
  { name: 'java', grammar: java, blanker: blankJava, extensions: ['.java'] },
];

type Language = (typeof LANGUAGES)[number] & { readonly parser: Parser };

/** No person wrote a longer file, and WebAssembly never gives back the memory that it takes. */
const MOST_CHARACTERS = 2_000_000;

export function createSyntax(): Syntax {
  return {
    async definitions(path, text) {
      const language = await languageOf(path, text);
      return language ? definitionsOf(text, language.parser, language.grammar) : [];
    },
    async bodies(path, text) {
      const language = await languageOf(path, text);
      if (!language) return [];
      const read = (root: Node): FunctionBody[] => bodiesIn(root, text, language);
      return withTree(text, language.parser, read) ?? [];
    },
    async parses(path, text) {
      const language = await languageOf(path, text);
      return !!language && withTree(text, language.parser, (root) => !root.hasError) === true;
    },
    async newError(path, { before, after }) {
      if (Math.max(before.length, after.length) > MOST_CHARACTERS) return undefined;
      const language = await languageOf(path, after);
      const checks: readonly Check[] = language
        ? [(text) => withTree(text, language.parser, firstErrorIn)]
        : checksFor(path);
      return checks.find((check) => check(before) === undefined)?.(after);
    },
    async orphanedImports(path, { before, after }) {
      const language = await languageOf(path, before);
      if (language?.name !== 'go') return [];
      const usedBefore = withTree(before, language.parser, qualifiersIn) ?? new Set();
      return withTree(after, language.parser, (root) => orphanedImportsIn(root, usedBefore)) ?? [];
    },
  };
}

async function languageOf(path: string, text: string): Promise<Language | undefined> {
  const language = LANGUAGES.find(({ extensions }) => extensions.includes(extname(path)));
  if (!language || text.length > MOST_CHARACTERS) return undefined;
  return { ...language, parser: await parserFor(language.name) };
}

function firstErrorIn(root: Node): string | undefined {
  if (!root.hasError) return undefined;
  let node = root;
  for (
    let inner: Node | null | undefined = root;
    inner;
    inner = node.children.find((child) => child?.hasError)
  ) {
    node = inner;
  }
  const [line = ''] = node.text.split('\n', 1);
  return errorAt(
    firstLine(node),
    node.isMissing ? `"${node.type}" is missing` : `cannot read "${line}"`,
  );
}

function definitionsOf(text: string, parser: Parser, grammar: Grammar): Definition[] {
  const plain = parse(text, parser, grammar);
  if (plain.isValid) return plain.definitions;

  for (const [opening, closing] of grammar.enclosures ?? []) {
    // The opening shares the first line, so that lines keep their numbers.
    const enclosed = parse(`${opening}${text}\n${closing}`, parser, grammar);
    const [enclosure, ...members] = enclosed.definitions;
    if (!enclosed.isValid || !enclosure) continue;

    return members.map(({ parent, ...member }) => ({
      ...member,
      ...(parent !== enclosure.name && { parent }),
      commentLine: openingCommentLine(text, member),
    }));
  }
  return plain.definitions;
}

/** A comment on a fragment's first line seems to trail the opening that we put there. */
function openingCommentLine(text: string, { commentLine }: Definition): number {
  const above = text.split('\n', commentLine - 1);
  const isComment = above.length > 0 && above.every((line) => /^\s*(\/[/*]|\*)/.test(line));
  return isComment ? 1 : commentLine;
}

function parse(
  text: string,
  parser: Parser,
  grammar: Grammar,
): { definitions: Definition[]; isValid: boolean } {
  const parsed = withTree(text, parser, (root) => ({
    definitions: definitionsIn(root, grammar),
    isValid: !root.hasError,
  }));
  return parsed ?? { definitions: [], isValid: false };
}

export interface Syntax {
  /** In order of position, methods included. None for a language that we cannot parse. */
  definitions(path: string, text: string): Promise<Definition[]>;
  /** The functions that parse and are no tests, with the ways to break each. */
  bodies(path: string, text: string): Promise<FunctionBody[]>;
  parses(path: string, text: string): Promise<boolean>;
  /** The first syntax error after an edit, in a file of code or data that had none before. */
  newError(path: string, edit: { before: string; after: string }): Promise<string | undefined>;
  /** The imports that an edit left unused, in a language where that is an error. */
  orphanedImports(path: string, edit: { before: string; after: string }): Promise<Range[]>;
}
