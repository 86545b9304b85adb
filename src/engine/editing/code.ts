import { placeCode, resemblance, type Comparison } from '../../core/edits/code';
import type { CodeEdit } from '../../core/edits/edit';
import { trimBlankLines } from '../../core/edits/lines';
import { tolerantMatches } from '../../core/edits/locate';
import { outlineOf, unreadOpening, type Outline } from '../../core/edits/outline';
import { filesMeantBy, missingFile, onlyPath, safePath } from '../../core/edits/paths';
import { restoreSecrets } from '../../core/edits/redactions';
import { newFileBytes, spliceFile, type TextFile } from '../../core/edits/text-file';
import { languageOf } from '../../core/edits/tokens';
import { sameBytes } from '../../core/patch';
import type { Syntax } from '../ports';
import type { Editing } from './draft';

/** Code under a path: it changes that file, or the one that the path falls short of, or creates it. */
export async function applyCode(editing: Editing, edit: CodeEdit): Promise<void> {
  const { draft, shown } = editing;
  const path = safePath(edit.path ?? '');
  if (await draft.read(path)) return writeCode(editing, path, edit);

  const files = draft.files();
  const meant = filesMeantBy(path, { files, shown });
  const namesakes = shown.filter((file) => file.split('/').at(-1) === path.split('/').at(-1));
  const [repaired, elsewhere] = [
    await closestFiles(editing, meant, edit),
    await closestFiles(editing, namesakes, edit),
  ];

  if (repaired.length > 0) return writeCode(editing, onlyPath(repaired), edit);
  if (meant.length > 0 || elsewhere.length > 0) throw missingFile(path, files);

  // A heading such as "Cart.total" reads as a path too.
  const mayBeName = /^\w+\.\w+$/.test(path) && edit.lines.join().includes(`${path.split('.')[1]}(`);
  const owners = mayBeName ? await closestFiles(editing, shown.filter(languageOf), edit) : [];
  if (owners.length > 0) {
    return writeCode(editing, onlyPath(owners), edit);
  }

  return draft.write(path, newFileBytes(trimBlankLines(edit.lines)));
}

/** Code with no path above it is an edit only if it resembles a file that the model has in mind. */
export async function applyLooseCode(
  editing: Editing,
  edit: CodeEdit,
): Promise<'illustration' | void> {
  const { draft, shown } = editing;
  const isMentioned = (file: string): boolean => `/${file}`.endsWith(`/${edit.path}`);
  const mentioned = edit.path ? draft.files().filter(isMentioned) : [];

  const first = await closestFiles(editing, mentioned, edit);
  const found =
    first.length > 0 ? first : await closestFiles(editing, shown.filter(languageOf), edit);
  if (found.length === 0) return 'illustration';
  return writeCode(editing, onlyPath(found), edit);
}

async function writeCode(editing: Editing, path: string, edit: CodeEdit): Promise<void> {
  const { draft, original } = editing;

  // Quoting the code as it was must not undo an edit earlier in the reply.
  const before = await original.openIfText(path);
  const isEdited = !sameBytes(await draft.read(path), await original.read(path));
  const mayQuote = isEdited || (edit.loose && editing.editCount > 1);
  if (mayQuote && before && tolerantMatches(before.lines, edit.lines).length > 0) return;

  const file = await draft.open(path);
  const restored = { ...edit, lines: restoreSecrets(file.lines, edit.lines) };
  const splices = placeCode(await compare(editing, { path, file }, restored), restored);
  return draft.write(path, spliceFile(file, splices));
}

/** Those of the files that the code resembles most, if it resembles any. */
async function closestFiles(
  editing: Editing,
  paths: readonly string[],
  edit: CodeEdit,
): Promise<string[]> {
  const scores: number[] = [];
  for (const path of paths) {
    const file = await editing.draft.openIfText(path);
    scores.push(file ? resemblance(await compare(editing, { path, file }, edit), edit) : 0);
  }
  const best = Math.max(1, ...scores);
  return paths.filter((_, index) => scores[index] === best);
}

async function compare(
  { syntax, excerpted, rewriting }: Editing,
  { path, file }: { path: string; file: TextFile },
  edit: CodeEdit,
): Promise<Comparison> {
  const old = outlineOf(path, file.lines, await syntax.definitions(path, file.lines.join('\n')));
  const reply = await outlineOfReply(syntax, path, edit.lines);

  return {
    lines: file.lines,
    sides: old && reply && old.definitions.length > 0 ? { file: old, reply } : undefined,
    seen: excerpted.includes(path) ? 'excerpt' : 'whole',
    rewriting,
  };
}

async function outlineOfReply(
  syntax: Syntax,
  path: string,
  lines: readonly string[],
): Promise<Outline | undefined> {
  const outline = outlineOf(path, lines, await syntax.definitions(path, lines.join('\n')));
  const opening = outline && unreadOpening(outline);
  if (!outline || !opening) return outline;

  const first = await syntax.definitions(path, opening.join('\n'));
  const rest = outline.definitions.filter(({ startLine }) => startLine > opening.length);
  return first.length > 0 ? { ...outline, definitions: [...first, ...rest] } : outline;
}
