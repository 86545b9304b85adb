import type { Patch } from '../../base/patch';
import { redactSecrets } from '../../base/secrets/secrets';
import { clip } from '../../base/text/text';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import { isBlank } from '../lines';
import type { Definition } from '../syntax/definition';
import type { Syntax } from '../syntax/syntax';
import { placeBlock } from './block';
import { applyCode, applyLooseCode } from './code';
import { damageIn } from './damage';
import { createDraft, type Editing } from './draft';
import { Refusal, type BlockEdit, type CreateEdit, type Edit } from './edit';
import { tolerantMatches } from './locate';
import { filesMeantBy, missingFile, onlyPath, safePath } from './paths';
import { newFileBytes, readTextFile, spliceFile } from './text-file';

export interface EditOptions {
  readonly snapshot: Snapshot;
  readonly syntax: Syntax;
  /** The candidate's patch so far. */
  readonly base: Patch;
  readonly edits: readonly Edit[];
  /** Paths that the model has seen, most relevant first, for an edit with no path or half of one. */
  readonly shown: readonly string[];
  /** Paths that it saw only in part. */
  readonly excerpted: readonly string[];
  /** The definition whose head we began the reply with. Nothing else in the file is replaced. */
  readonly rewriting?: Definition;
}

export type EditResult = { kind: 'applied'; patch: Patch } | { kind: 'refused'; why: string };

/** Makes all of a reply's edits in memory, or none. The patch is whole, against the snapshot. */
export async function applyEdits(options: EditOptions): Promise<EditResult> {
  const { snapshot, base, edits } = options;
  const draft = createDraft(snapshot, base);
  const editing: Editing = {
    syntax: options.syntax,
    excerpted: options.excerpted,
    rewriting: options.rewriting,
    shown: [...new Set([...options.shown, ...base.map(({ path }) => path)])],
    draft,
    original: createDraft(snapshot, base),
    editCount: edits.length,
  };

  let illustrations = 0;
  for (const [index, edit] of edits.entries()) {
    try {
      if ((await applyEdit(editing, edit)) === 'illustration') illustrations++;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const which = edits.length > 1 ? `Edit ${index + 1} of ${edits.length}` : 'The edit';
      const where = edit.path ? ` to ${JSON.stringify(clip(edit.path, 200))}` : '';
      return refused(`${which}${where} was refused, so nothing was changed. ${error.message}`);
    }
  }

  if (illustrations > 0 && illustrations === edits.length) {
    return refused(
      'The code redefines nothing in the files shown. Put the path of its file on the line above it.',
    );
  }

  const patch = await draft.patch();
  const [damage] = await damageIn(patch, options.syntax);
  if (!damage) return { kind: 'applied', patch };
  return refused(
    `The edit to ${JSON.stringify(damage.path)} was refused, so nothing was changed. ${damage.reason}`,
  );
}

function refused(why: string): EditResult {
  return { kind: 'refused', why: redactSecrets(why) };
}

async function applyEdit(editing: Editing, edit: Edit): Promise<'illustration' | void> {
  const { draft } = editing;

  switch (edit.kind) {
    case 'block': {
      const path = await fileOfBlock(editing, edit);
      const file = await draft.open(path);
      return draft.write(path, spliceFile(file, [placeBlock(file.lines, edit)]));
    }
    case 'code':
      return edit.loose || !edit.path ? applyLooseCode(editing, edit) : applyCode(editing, edit);
    case 'create':
      return create(editing, { ...edit, path: safePath(edit.path) });
    case 'move': {
      const [from, to] = [safePath(edit.path), safePath(edit.to)];
      const bytes = await draft.require(from);
      if (await draft.read(to)) throw new Refusal(`${to} exists already.`);
      const executable = draft.isExecutable(from);
      await draft.write(from, null);
      await draft.write(to, bytes);
      return draft.setExecutable(to, executable);
    }
    case 'mode': {
      const path = safePath(edit.path);
      await draft.write(path, await draft.require(path));
      return draft.setExecutable(path, edit.executable);
    }
    case 'delete': {
      const path = safePath(edit.path);
      await draft.require(path);
      return draft.write(path, null);
    }
  }
}

async function create(editing: Editing, { path, lines, overwrites }: CreateEdit): Promise<void> {
  const { draft, original } = editing;
  const bytes = await draft.read(path);
  const file = bytes && readTextFile(bytes);
  if (!file) return draft.write(path, newFileBytes(lines));

  // A repair may write a file again that an earlier attempt created.
  const isOwn = (await original.isNew(path)) && bytes === (await original.read(path));
  if (!overwrites && !isOwn && !file.lines.every(isBlank)) {
    throw new Refusal('The file exists already. Put the lines to replace in the SEARCH part.');
  }
  return draft.write(path, spliceFile(file, [{ start: 0, end: file.lines.length, lines }]));
}

async function fileOfBlock({ draft, shown }: Editing, block: BlockEdit): Promise<string> {
  const path = block.path === undefined ? undefined : safePath(block.path);
  if (path && (await draft.read(path))) return path;

  const files = draft.files();
  const candidates = path ? filesMeantBy(path, { files, shown }) : shown;
  if (path && candidates.length === 0) throw missingFile(path, files);

  const holders: string[] = [];
  for (const candidate of candidates) {
    const file = await draft.openIfText(candidate);
    if (file && tolerantMatches(file.lines, block.search).length > 0) holders.push(candidate);
  }
  return onlyPath(holders.length > 0 ? holders : candidates);
}
