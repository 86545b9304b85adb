import { Fault } from '../../../base/fault';
import { isTestPath } from '../../../base/source-kinds';
import type { PastCommit } from '../../../workspace/history';
import type { TaskCall } from '../ports';
import { commitRequest } from '../requests';
import { commonSplit } from '../splits';
import type { Idea } from '../task';
import { breakFiles, subjectsIn, type Tree } from '../tree';
import { ADDS_INLINE_TEST, undoingCommit } from './undoing';

const LIMITS = { depth: 1000, maxFiles: 8, maxLines: 300 };

/** Small commits that changed both source and tests, and whose source part can still be undone. */
export async function commitIdeas({ ports, host, signal }: TaskCall, tree: Tree): Promise<Idea[]> {
  if (tree.snapshot.commit === null) return [];
  const ideas: Idea[] = [];
  try {
    for await (const commit of ports.history.smallCommits(LIMITS, signal)) {
      const idea = await ideaOf(tree, commit);
      if (idea) ideas.push(idea);
    }
  } catch (error) {
    if (!(error instanceof Fault && error.kind === 'workspace')) throw error;
    host.emit({ type: 'notice', text: `${error.reason} Mining goes on without them.` });
  }
  return ideas;
}

async function ideaOf(tree: Tree, commit: PastCommit): Promise<Idea | undefined> {
  const hasTests = commit.files.some(
    ({ path, diff }) => isTestPath(path) || ADDS_INLINE_TEST.test(diff),
  );
  const setup = hasTests ? await undoingCommit(tree, commit) : undefined;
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
