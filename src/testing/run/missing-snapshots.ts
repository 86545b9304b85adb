/**
 * Tells that a failing test compares with a snapshot that is not stored. A runner says so only if the
 * test gets that far, which the bug may prevent, so the test's text is read too.
 */
import { posix } from 'node:path';
import { escapeRegExp } from '../../base/text/text';
import { blockAt, linesOf, textOf } from '../../code/lines';
import { sourceFile } from '../../code/source-file';
import { locate, titlesOf } from '../locate-test';
import { inFolder, type Project } from '../project';
import type { Entry } from '../runner';

/** As Jest, Bun, node:test and syrupy put it. */
const NOT_STORED =
  /snapshot was not written|Snapshot creation is disabled|Missing snapshots can be generated|Snapshot '.*' (not found in|does not exist!)/i;

const STORED_MATCHER = /\.(toMatchSnapshot|toThrowErrorMatchingSnapshot|assert\.snapshot)\(/;
const EMPTY_INLINE_MATCHER = /\.to\w+InlineSnapshot\(\s*\)/;
const FILE_MATCHER = /\.toMatchFileSnapshot\(\s*['"]([^'"]+)['"]/;

export async function lacksSnapshot(project: Project, test: Entry): Promise<boolean> {
  const { kind, file, failure = '' } = test;
  if (kind !== 'test' || !file) return false;
  if (NOT_STORED.test(failure)) return true;

  const text = await project.text(file);
  if (!/snapshot/i.test(text + failure)) return false;
  const lacks = file.endsWith('.py') ? lacksInPython : lacksInJavaScript;
  return lacks(project, { ...test, file, text });
}

type Written = Entry & { readonly file: string; readonly text: string };

async function lacksInJavaScript(project: Project, test: Written): Promise<boolean> {
  const { file, name, failure = '' } = test;
  const body = bodyOf(test);
  const named = FILE_MATCHER.exec(body)?.[1];
  if (named && !project.has(inFolder(file, '..', named))) return true;
  if (EMPTY_INLINE_MATCHER.test(body)) return true;

  if (!STORED_MATCHER.test(body)) return false;

  // Vitest uses the same words for a snapshot that differs and for one that is missing.
  const key = /Snapshot `(.*)` mismatched/.exec(failure)?.[1];
  const plain = (text: string): string => text.replaceAll(' > ', ' ').replaceAll('\\', '');
  const isOnlyKind = !/(Inline|File)Snapshot\(/.test(body);
  const wanted = key && isOnlyKind ? key : name.replace(/^\[.*?\] > /, '');
  const stored = await storedFor(project, file, /\.snap(shot)?$/);
  return !new RegExp(`\`${escapeRegExp(plain(wanted))}(\`| \\d|: )`).test(plain(stored));
}

/** Empty when the test's title is not written out, as in a table of cases. */
function bodyOf(test: Written): string {
  const result = { ...test, id: test.name };
  const file = sourceFile({ path: test.file, text: test.text, definitions: [], isRedacted: false });
  const [found] = locate(result, file, []);
  const isOwn = found && file.lines[found.from - 1]?.includes(titlesOf(result).at(-1) ?? '');
  return isOwn ? textOf(file.lines, found).replace(/^\s*\/\/.*/gm, '') : '';
}

async function lacksInPython(project: Project, { file, name, text }: Written): Promise<boolean> {
  const own = name.replace(/\[.*/s, '').split(' > ').at(-1) ?? '';
  const lines = linesOf(text);
  const bodies = lines.flatMap((line, index) =>
    line.includes(`def ${own}(`) ? [textOf(lines, blockAt(lines, index + 1))] : [],
  );
  const usesFixture = (body: string): boolean =>
    /def \w+\([^)]*\bsnapshot\b/.test(body) && /== snapshot\b|\bsnapshot ==/.test(body);
  if (bodies.length === 0 || !bodies.every(usesFixture)) return false;

  const hasOwnFile = project.files.some((path) => /snapshots/.test(path) && path.includes(own));
  const stored = await storedFor(project, file, /\.ambr$/);
  return !hasOwnFile && !new RegExp(`^# name: .*\\b${escapeRegExp(own)}\\b`, 'm').test(stored);
}

/** A project may keep its snapshots anywhere, but names them after their test files. */
async function storedFor(project: Project, file: string, ending: RegExp): Promise<string> {
  const stem = posix.basename(file).replace(/\..*/, '');
  const paths = project.files.filter(
    (path) => ending.test(path) && posix.basename(path).startsWith(stem),
  );
  return (await Promise.all(paths.map((path) => project.text(path)))).join('\n');
}
