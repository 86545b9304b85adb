import { isBlank } from '../lines';
import type { Splice } from './edit';
import { indentOf, wordsOf } from './lines';
import { outermost, statementsOutside, type Outline, type Statement } from './outline';

const IMPORT =
  /^(?:import (?![(.]\s(?!"|\w+ "))|from [\w. ]+ import |(?:pub )?use [\w:]|(?:const|let|var) [^=]+= require \()/;
const KEYWORDS = new Set(
  'import from as type const let var require pub use static self'.split(' '),
);

/** What a statement brings in. Names are empty when it binds none that we can tell. */
interface Import extends Statement {
  readonly source: string;
  readonly names: readonly string[];
}

export function isImport({ text }: Statement): boolean {
  return IMPORT.test(text);
}

/** The names that an import statement makes available. */
export function importedNames(statement: Statement): readonly string[] {
  const { names, source } = readImport(statement);
  return names.length > 0 ? names : wordsOf(source);
}

/** Adds what the reply imports and the file does not. It never takes an import away. */
export function addImports(file: Outline, reply: Outline, wanted: readonly Statement[]): Splice[] {
  const statements = statementsOutside(file, outermost(file));
  if (file.language === 'go') return addGoImports(file, { statements, wanted });

  const imports = statements.filter(isImport).map(readImport);
  const held = new Set(imports.flatMap(({ names }) => names));
  const splices: Splice[] = [];
  const added: string[] = [];

  for (const one of wanted.map(readImport)) {
    const lines = reply.lines.slice(one.start, one.end);
    const flush = lines.map((line) => line.replace(indentOf(lines[0] ?? ''), ''));
    const missing = one.names.filter((name) => !held.has(name));
    if (one.names.length > 0 ? missing.length === 0 : imports.some(isSameAs(one))) continue;

    const narrower = imports.find(
      ({ source, names, start }) =>
        source === one.source &&
        names.length > 0 &&
        names.every((name) => one.names.includes(name)) &&
        indentOf(file.lines[start] ?? '') === '' &&
        !splices.some((splice) => splice.start === start),
    );
    if (narrower) splices.push({ start: narrower.start, end: narrower.end, lines: flush });
    else added.push(...withoutNames(flush, held));
    for (const name of missing) held.add(name);
  }
  return [...splices, ...insertion(file, statements, added)];
}

function isSameAs(one: Statement): (other: Statement) => boolean {
  return (other) => other.text === one.text;
}

function readImport(statement: Statement): Import {
  const { text } = statement;
  const [, from, list] = /^from (.*?) import (.*)$/.exec(text) ?? [];
  const path = /^(?:pub )?use (.*) :: (\{.*|\w+(?: as \w+)?|\*)$/.exec(text);
  const source = from ?? /"[^"]*"/.exec(text)?.[0] ?? path?.[1] ?? text;

  // `import a.b` in Python and Java is told apart by its whole text.
  const bound = source === text ? '' : (list ?? path?.[2] ?? text.slice(0, text.indexOf(source)));
  const names = wordsOf(bound.replace(/\b[\w$]+ (?:as|:) /g, ''));
  return { ...statement, source, names: names.filter((name) => !KEYWORDS.has(name)) };
}

/** Binding a name twice is an error in JavaScript and Rust. */
function withoutNames(lines: readonly string[], held: ReadonlySet<string>): string[] {
  const [, head, list = '', tail] =
    /^([^{]*\{\s*|from \S+ import (?!\())([^{}#]*[^{}#\s])([^]*)$/.exec(lines.join('\n')) ?? [];
  const items = list.split(',').map((item) => item.trim());
  const fresh = items.filter((item) => !held.has(wordsOf(item).at(-1) ?? ''));
  if (fresh.length === items.length) return [...lines];
  return `${head}${fresh.filter(Boolean).join(', ')}${tail}`.split('\n');
}

function addGoImports(
  file: Outline,
  { statements, wanted }: { statements: readonly Statement[]; wanted: readonly Statement[] },
): Splice[] {
  const packagesIn = (imports: readonly Statement[]): string[] =>
    imports.flatMap(({ text }) => text.slice('import'.length).match(/(?:\b\w+ )?"[^"]*"/g) ?? []);
  const existing = statements.filter(isImport);
  const held = new Set(packagesIn(existing));
  const missing = [...new Set(packagesIn(wanted))].filter((name) => !held.has(name)).sort();

  const group = existing.find(({ start, end }) => end - start > 1);
  if (!group) {
    const lines = missing.map((name) => `import ${name}`);
    return insertion(file, statements, lines);
  }

  // In order within the first run of the group, as gofmt would put them.
  return missing.map((name) => {
    let start = group.start + 1;
    const comesFirst = (line = ''): boolean => !isBlank(line) && line.trim() < name;
    while (start < group.end - 1 && comesFirst(file.lines[start])) start++;
    return { start, end: start, lines: [`\t${name}`] };
  });
}

/** After the imports at the top of the file, or else after whatever must come first. */
function insertion(file: Outline, statements: readonly Statement[], lines: string[]): Splice[] {
  if (lines.length === 0) return [];
  const firstDefinition = (file.definitions[0]?.commentLine ?? Infinity) - 1;
  const head = statements.filter(({ start }) => start < firstDefinition);

  const lastImport = head.findLast(isImport);
  if (lastImport) return [{ start: lastImport.end, end: lastImport.end, lines }];

  const preamble = head.findLast(({ text }) => /^(?:package |[ru]?"|# !)/.test(text));
  if (preamble) return [{ start: preamble.end, end: preamble.end, lines: ['', ...lines] }];

  const isShebang = file.lines[0]?.startsWith('#!') === true;
  const start = Math.max(Number(isShebang), Math.min(firstDefinition, head[0]?.start ?? Infinity));
  const gap = file.language === 'python' && head.length === 0 ? ['', ''] : [''];
  return [{ start, end: start, lines: [...lines, ...gap] }];
}
