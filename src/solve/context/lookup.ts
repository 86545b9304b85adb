import type { Patch } from '../../base/patch';
import { CHARACTERS_PER_TOKEN, clip, count } from '../../base/text/text';
import type { Lookup } from '../../code/reply/commands';
import type { ImportedRule } from '../../library/rule-files/withheld';
import type { Snapshot } from '../../workspace/snapshot/snapshot';
import type { ContextFile } from './context';
import { answerFind } from './find';
import { patchedFiles, type PatchedFiles } from './patched-files';
import { answerRead, type Answer } from './read';

const MOST_LOOKUPS = 10;
/** In characters. With less room than this, an answer would be all heading. */
const LEAST_ROOM = 400;
const SEPARATOR = '\n\n';

/** Answers one reply's READ and FIND requests, within the budget. */
export async function answerLookups(options: {
  snapshot: Snapshot;
  /** The candidate's edits so far, which it must see. */
  patch: Patch;
  lookups: readonly Lookup[];
  budgetTokens: number;
  /** From the statement's context. */
  importedRules?: readonly ImportedRule[];
}): Promise<{
  /** For the model. */
  text: string;
  read: readonly Pick<ContextFile, 'path' | 'extent'>[];
}> {
  const files = patchedFiles(options.snapshot, options.patch, options.importedRules ?? []);
  const room = Math.floor(options.budgetTokens * CHARACTERS_PER_TOKEN);

  const most = Math.min(MOST_LOOKUPS, Math.max(1, Math.floor(room / LEAST_ROOM)));
  const left = options.lookups.length - most;
  const note = left > 0 ? [`No room for ${count(left, 'more request')}. Ask again if needed.`] : [];
  const answers = await shareOut(
    options.lookups.slice(0, most),
    files,
    room - note.join('').length,
  );

  return {
    text: [...answers.map(({ text }) => text), ...note].join(SEPARATOR),
    read: answers.flatMap(({ read }) => read ?? []),
  };
}

/** Short answers go first, so that the room which they leave is shared among the long ones. */
async function shareOut(
  lookups: readonly Lookup[],
  files: PatchedFiles,
  room: number,
): Promise<Answer[]> {
  const drafts = await Promise.all(
    lookups.map(async (lookup) => ({ lookup, answer: await answerOne(lookup, files, room) })),
  );
  const shortestFirst = drafts.toSorted((a, b) => a.answer.text.length - b.answer.text.length);

  let left = room;
  for (const [done, draft] of shortestFirst.entries()) {
    const share = Math.floor(left / (drafts.length - done)) - SEPARATOR.length;
    if (draft.answer.text.length > share)
      draft.answer = await answerOne(draft.lookup, files, share);
    // Only a path or a text of absurd length gets this far.
    if (draft.answer.text.length > share) draft.answer = { text: clip(draft.answer.text, share) };
    left -= draft.answer.text.length + SEPARATOR.length;
  }
  return drafts.map(({ answer }) => answer);
}

async function answerOne(lookup: Lookup, files: PatchedFiles, room: number): Promise<Answer> {
  if (lookup.kind === 'read') return answerRead(lookup, files, room);
  return { text: await answerFind(lookup.text, files, room) };
}
