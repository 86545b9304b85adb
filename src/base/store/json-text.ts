import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { lineAt, unreadable, type Reading } from '../text/saved-text';

/** Takes comments and trailing commas, and remembers where each value stands. */
export function parseJsonTree(text: string): Reading<Node> {
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    return unreadable(1, 'The JSON is nested too deeply to read. Fix or delete the file.');
  }

  const [first] = errors;
  if (!first)
    return { value: tree ?? { type: 'object', offset: 0, length: 0, children: [] }, flaws: [] };

  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  const message = `This is not valid JSON: ${cause}. Fix it, or restore the file.`;
  return unreadable(lineAt(text, first.offset), message);
}

/** The built-in parser is many times quicker, and nearly every file passes it. */
export function parseJson(text: string): Reading<unknown> {
  try {
    return { value: JSON.parse(text), flaws: [] };
  } catch {
    const { value: tree, flaws } = parseJsonTree(text);
    return { value: tree && (getNodeValue(tree) as unknown), flaws };
  }
}

/** Finds the lines of values in one text, which it parses only if it is asked. */
export function lineFinder(text: string): (...path: (string | number)[]) => number {
  let tree: Node | undefined;
  return (...path) => {
    tree ??= parseJsonTree(text).value;
    return lineAt(text, (tree && findNodeAtLocation(tree, path)?.offset) ?? 0);
  };
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
