import type { Node } from '@vscode/tree-sitter-wasm';
import type { Range } from '../../lines';
import { field, firstLine, lastLine } from '../grammar';

/** The names that stand before a dot, which is the only way to use a package. */
export function qualifiersIn(root: Node): Set<string> {
  const uses = root.descendantsOfType(['selector_expression', 'qualified_type']);
  const qualifiers = uses.map((use) => field(use, 'operand') ?? field(use, 'package'));
  return new Set(qualifiers.flatMap((name) => (name?.childCount === 0 ? name.text : [])));
}

/** The lines of the imports that were among `usedBefore`, and are not used now. */
export function orphanedImportsIn(root: Node, usedBefore: ReadonlySet<string>): Range[] {
  const used = qualifiersIn(root);
  return root.descendantsOfType('import_spec').flatMap((specification) => {
    const name = specification && nameOf(specification);
    if (!name || used.has(name) || !usedBefore.has(name)) return [];
    return [{ from: firstLine(specification), to: lastLine(specification) }];
  });
}

/** `yaml` for "gopkg.in/yaml.v3", and `redis` for "example.org/go-redis/v9". */
function nameOf(specification: Node): string | undefined {
  const path = field(specification, 'path')?.text.slice(1, -1) ?? '';
  return field(specification, 'name')?.text ?? /\w+$/.exec(path.replace(/[./]v\d+$/, ''))?.[0];
}
