import treeSitter, { type Node, type Parser } from '@vscode/tree-sitter-wasm';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';

// The library has one runtime a process, and cannot unload a language.
let runtime: Promise<void> | undefined;
const parsers = new Map<string, Promise<Parser>>();

/** `name` is that of the grammar's file, which the build must copy. */
export function parserFor(name: string): Promise<Parser> {
  const parser = parsers.get(name) ?? loadParser(name);
  parsers.set(name, parser);
  return parser;
}

/** No node may outlive `read`, since the tree's memory is freed by hand. */
export function withTree<Result>(
  text: string,
  parser: Parser,
  read: (root: Node) => Result,
): Result | undefined {
  const tree = parser.parse(text);
  try {
    return tree ? read(tree.rootNode) : undefined;
  } finally {
    tree?.delete();
  }
}

async function loadParser(name: string): Promise<Parser> {
  await (runtime ??= startRuntime());
  const language = await treeSitter.Language.load(locateFile(`tree-sitter-${name}.wasm`));
  return new treeSitter.Parser().setLanguage(language);
}

function startRuntime(): Promise<void> {
  // V8 would optimise a grammar after a few files, which costs more than parsing hundreds.
  setFlagsFromString('--wasm-tiering-budget=1000000000');
  return treeSitter.Parser.init({ locateFile });
}

/** Beside the bundle once built; in the package when run from source. */
function locateFile(name: string): string {
  const bundled = fileURLToPath(new URL(`grammars/${name}`, import.meta.url));
  if (existsSync(bundled)) return bundled;
  return createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/${name}`);
}
