/** Drafted tests by their task. They hold code, so they stay in `.grpo/local/`. */
import * as z from 'zod';
import { LIMITS } from '../../base/store/limits';
import { openLocalRecord } from '../../base/store/local-record';
import { versionedFormat } from '../../base/store/versioned';
import { safePath } from '../../code/edits/paths';
import type { KeptDraft } from './drafted-tests';

export interface DraftStore {
  draftFor(task: string): Promise<KeptDraft | undefined>;
  /** `null` forgets the task's draft. */
  keepDraft(task: string, draft: KeptDraft | null): Promise<void>;
}

interface Drafts {
  /** Newest first. */
  readonly drafts: readonly (KeptDraft & { readonly task: string })[];
}

/** Hosts make files of the id and the paths, and a cloned repository can bring this file along. */
const schema = z.object({
  drafts: z.array(
    z.object({
      task: z.string(),
      id: z.string().regex(/^\w+$/),
      files: z.array(
        z.object({
          path: z.string().refine(isPlainPath),
          text: z.string(),
          before: z.string().optional(),
        }),
      ),
      approved: z.boolean(),
    }),
  ),
});

const FORMAT = versionedFormat<Drafts>({
  maxBytes: LIMITS.runBytes,
  read: (file) => schema.safeParse(file).data,
  damaged: 'This is no list of drafted tests. Delete it.',
});

function isPlainPath(path: string): boolean {
  try {
    return safePath(path) === path;
  } catch {
    return false;
  }
}

export function openDrafts(root: string): DraftStore {
  const record = openLocalRecord({ root, name: 'drafts', format: FORMAT, empty: { drafts: [] } });
  return {
    draftFor: async (task) => (await record.read()).drafts.find((one) => one.task === task.trim()),
    keepDraft: (task, draft) =>
      record.update(({ drafts }) => {
        const others = drafts.filter((one) => one.task !== task.trim());
        const kept = draft ? [{ ...draft, task: task.trim() }, ...others] : others;
        return { drafts: kept.slice(0, LIMITS.runs) };
      }),
  };
}
