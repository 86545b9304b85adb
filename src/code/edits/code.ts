import { sameBytes } from '../../base/patch';
import { sum } from '../../base/statistics';
import type { Definition } from '../syntax/definition';
import type { Syntax } from '../syntax/syntax';
import { namesakes, type Sides } from './counterparts';
import { mergeDefinitions } from './definitions';
import type { Editing } from './draft';
import { Refusal, type CodeEdit, type Splice } from './edit';
import { shareKept, trimBlankLines } from './lines';
import { tolerantMatches } from './locate';
import { outlineOf, signatureOf, unreadOpening, type Outline } from './outline';
import { filesMeantBy, missingFile, onlyPath, safePath } from './paths';
import { restoreSecrets } from './redactions';
import { newFileBytes, spliceFile, type TextFile } from './text-file';
import { languageOf } from './tokens';
import { isWholeFile, opensWithDefinition, replaceWholeFile } from './whole-file';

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

/** Matching takes the product of the two counts, and no model writes this many in one fence. */
const MOST_DEFINITIONS = 1000;

/** Fenced code beside a file that it may be meant for. */
interface Comparison {
  readonly lines: readonly string[];
  /** Absent when the file has no definitions that we can read. */
  readonly sides?: Sides;
  readonly seen: 'whole' | 'excerpt';
  /** We began the reply with this definition's head, so only it was asked for. */
  readonly rewriting?: Definition;
}

function placeCode({ lines, sides, seen, rewriting }: Comparison, edit: CodeEdit): Splice[] {
  if (sides && sides.reply.definitions.length > MOST_DEFINITIONS) {
    throw new Refusal(
      `The code holds over ${MOST_DEFINITIONS} definitions. Send those that change.`,
    );
  }
  if (sides && rewriting) return mergeDefinitions(withOwner(sides, rewriting), { started: true });

  const isPart = seen === 'excerpt' && sides && opensWithDefinition(sides.reply);
  const isWhole = !sides || (!isPart && isWholeFile(sides));
  return isWhole
    ? [replaceWholeFile(lines, edit, seen)]
    : mergeDefinitions(sides, { started: false });
}

/** The head alone cannot tell one class's method from another's. */
function withOwner({ file, reply }: Sides, { name, parent }: Definition): Sides {
  const definitions = reply.definitions.map((definition, index) =>
    index === 0 && definition.name === name ? { ...definition, parent } : definition,
  );
  return { file, reply: { ...reply, definitions } };
}

/** How strongly code looks like a new version of something in the file; 0 if it does not. */
function resemblance({ lines, sides }: Comparison, edit: CodeEdit): number {
  if (!sides) return shareKept(lines, edit.lines) >= 0.5 && lines.length > 0 ? 1 : 0;

  const { file, reply } = sides;
  const definitions = reply.definitions.slice(0, MOST_DEFINITIONS);
  const scores = definitions.map((fresh): number => {
    const olds = namesakes(sides, fresh);
    // An example's variables may well be named like the file's.
    const isExample = fresh.kind === 'constant' && /\w\(/.test(signatureOf(reply, fresh));
    if (olds.length === 0 || isExample) return 0;
    return olds.some((old) => signatureOf(file, old) === signatureOf(reply, fresh)) ? 2 : 1;
  });
  return sum(scores);
}
