import { Fault } from '../../../base/fault';
import { isTestPath } from '../../../base/source-kinds';
import type { CommitLimits, PastCommit } from '../../../workspace/history';
import type { TaskCall } from '../ports';
import { commitRequest } from '../requests';
import { commonSplit } from '../splits';
import type { Idea } from '../task';
import { breakFiles, subjectsIn, type Tree } from '../tree';
import { ADDS_INLINE_TEST, undoingCommit } from './undoing';

const LIMITS = { depth: 1000, maxFiles: 8, maxLines: 300 };

/** Small commits that changed both source and tests, and whose source part can still be undone. */
export async function commitIdeas(call: TaskCall, tree: Tree): Promise<Idea[]> {
  const ideas: Idea[] = [];
  for await (const commit of pastCommits(call, { tree, limits: LIMITS })) {
    const idea = await ideaOf(tree, commit);
    if (idea) ideas.push(idea);
  }
  return ideas;
}

/** Newest first. A history that cannot be read is a notice, since there are other sources. */
export async function* pastCommits(
  { ports, host, signal }: TaskCall,
  { tree, limits }: { readonly tree: Tree; readonly limits: CommitLimits },
): AsyncIterable<PastCommit> {
  if (tree.snapshot.commit === null) return;
  try {
    yield* ports.history.smallCommits(limits, signal);
  } catch (error) {
    if (!(error instanceof Fault && error.kind === 'workspace')) throw error;
    host.emit({ type: 'notice', text: `${error.reason} Mining goes on without them.` });
  }
}

export function changesTests({ files }: PastCommit): boolean {
  return files.some(({ path, diff }) => isTestPath(path) || ADDS_INLINE_TEST.test(diff));
}

async function ideaOf(tree: Tree, commit: PastCommit): Promise<Idea | undefined> {
  const setup = changesTests(commit) ? await undoingCommit(tree, commit) : undefined;
  const files = setup && (await breakFiles(tree, setup));
  if (!setup || !files) return undefined;

  const subjects = await subjectsIn(tree, files);
  const split = commonSplit(subjects);
  if (!split) return undefined;
  const request = commitRequest(commit.message, setup);
  const id = `commit-${commit.id.slice(0, 10)}`;
  return {
    id,
    source: 'commit',
    split,
    request,
    targets: [],
    setup,
    subjects,
    origin: commit.id,
    rank: 0,
  };
}
