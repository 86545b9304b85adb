import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf, field, firstLine, lastLine, type Grammar } from '../grammar';
import { statementsOf, type Blanker } from './blanks';
import type { FunctionBody } from './function-body';
import { mutationsIn } from './mutations';

interface Language {
  readonly grammar: Grammar;
  readonly blanker: Blanker;
}

const FUNCTIONS = [
  ...['function_declaration', 'generator_function_declaration', 'method_definition'],
  ...['arrow_function', 'function_expression', 'generator_function', 'function_definition'],
  ...['method_declaration', 'function_item'],
];

const PLACEHOLDER = /^(pass$|\.\.\.$|(raise|throw|todo!|unimplemented!)[ (])/;

/** The outermost functions of a file, but for Rust's inline tests. `text` is the whole file. */
export function bodiesIn(root: Node, text: string, language: Language): FunctionBody[] {
  function visit(scope: Node, owner?: string): FunctionBody[] {
    const readings = childrenOf(scope)
      .filter((child) => !isMarkedAsTest(child))
      .flatMap((child) => language.grammar.read(child));

    return readings.flatMap((reading): FunctionBody[] => {
      const parent = reading.parent ?? owner;
      if (reading.is === 'scope') return visit(reading.node, parent);

      const { name, kind, node } = reading;
      const declaration = kind === 'function' ? functionOf(node) : undefined;
      const body = field(declaration, 'body');
      const statements = body ? statementsOf(body) : [];
      const [first, last] = [statements[0], statements.at(-1)];
      if (!declaration || !body || !first || !last || node.hasError) return [];
      if (first === last && PLACEHOLDER.test(first.text)) return [];

      return [
        {
          name,
          parent,
          startLine: firstLine(node),
          endLine: lastLine(node),
          size: lastLine(last) - firstLine(first) + 1,
          // A derived class's constructor does not compile without its call of `super`.
          blanks: name === 'constructor' ? [] : language.blanker({ declaration, body, text }),
          mutations: statements.flatMap(mutationsIn),
        },
      ];
    });
  }
  return visit(root);
}

/** A decorator or a default value may hold a function too, so the one that ends last is taken. */
function functionOf(definition: Node): Node | undefined {
  if (definition.type.endsWith('constructor_declaration')) return undefined;
  const functions = definition.descendantsOfType(FUNCTIONS).filter((node) => node !== null);
  return functions.sort((a, b) => b.endIndex - a.endIndex)[0];
}

function isMarkedAsTest(node: Node): boolean {
  let above = node.previousNamedSibling;
  for (; above?.type === 'attribute_item'; above = above.previousNamedSibling) {
    if (/\b(rs)?test\b/.test(above.text)) return true;
  }
  return false;
}
