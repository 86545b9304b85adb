import { Fault } from '../../base/fault';
import { describeProblem, type FileProblem } from '../../base/file-problem';
import { count } from '../../base/text/text';
import type { Budget } from '../../models/meter';
import { withCall } from '../../solve/call';
import type { SolveHost } from '../../solve/host';
import { withSnapshot } from '../../workspace/workspace';
import { catalogueOf, type Entry } from './catalogue';
import { ownRecipes } from './ideas/own';
import { mineTasks, MOST_TASKS, type Goal } from './mine';
import type { Ending, SourceYield } from './mining';
import type { TaskCall, TaskPorts } from './ports';
import { withoutAnswer, type PracticeTask } from './task';
import { treeFor } from './tested-tree';
import { treeOf, type Tree } from './tree';

export interface MineRequest extends Goal {
  /** Only its time counts. */
  readonly budget?: Budget;
}

export interface Mining {
  /** All that there are now. */
  readonly tasks: readonly PracticeTask[];
  readonly ending: Ending;
  /** What was tried this time. */
  readonly sources: readonly SourceYield[];
  readonly seconds: number;
}

/** For what is too quick to be worth cancelling. */
const NEVER = new AbortController().signal;

/** Those that fit today's tree, sorted by id. It runs no test. */
export function listTasks(ports: TaskPorts): Promise<PracticeTask[]> {
  return withTree(ports, async (tree) => listed((await catalogueOf(ports, tree, NEVER)).entries));
}

/** Adds validated practice tasks to those already kept. It calls no model. */
export async function mineAndList(
  ports: TaskPorts,
  { budget, ...goal }: MineRequest,
  host: SolveHost,
): Promise<Mining> {
  const { count: wanted = 1 } = goal;
  if (!Number.isInteger(wanted) || wanted < 1 || wanted > MOST_TASKS) {
    throw new Fault(
      'usage',
      `${wanted} is no number of tasks to mine.`,
      `Ask for 1 to ${MOST_TASKS}.`,
    );
  }
  const start = ports.now().getTime();
  const outcome = await withCall({ ports, host, budget }, (call) => mineTasks(call, goal));
  const seconds = Math.round((ports.now().getTime() - start) / 100) / 10;
  return { tasks: await listTasks(ports), ...outcome, seconds };
}

/** The kept tasks and the user's own that still fit the tree, mined first if there are none. */
export async function tasksFor(call: TaskCall): Promise<PracticeTask[]> {
  const { ports, host, signal } = call;
  const tree = await treeFor(call);
  const { entries, warnings } = await catalogueOf(ports, tree, signal);
  if (entries.length > 0 && !(await ports.tasks.isUnfinished())) {
    for (const problem of warnings) {
      host.emit({ type: 'notice', text: describeProblem(problem) });
    }
    return listed(entries);
  }

  // Without the mark, training that was stopped while it mined would go on with a handful of tasks.
  await ports.tasks.setUnfinished(true);
  await mineTasks(call, {});
  signal.throwIfAborted();
  await ports.tasks.setUnfinished(false);
  const mined = listed((await catalogueOf(ports, tree, signal)).entries);
  host.emit({ type: 'progress', progress: { what: `Mined ${count(mined.length, 'task')}.` } });
  return mined;
}

/** What is wrong with the user's own tasks, as far as can be told without running a test. */
export async function ownTaskProblems(ports: TaskPorts): Promise<FileProblem[]> {
  const { tasks, problems } = await ports.tasks.own();
  if (tasks.length === 0) return [...problems];
  const { warnings } = await withTree(ports, (tree) =>
    ownRecipes(tree, { tasks, history: ports.history, signal: NEVER }),
  );
  return [...problems, ...warnings].sort((a, b) => a.line - b.line);
}

/** A user's task that has never made a test fail is none. One that only lapsed may come back. */
function listed(entries: readonly Entry[]): PracticeTask[] {
  return entries
    .filter(({ recipe, trial }) => !trial || 'failures' in trial || recipe.targets.length > 0)
    .map(({ recipe }) => withoutAnswer(recipe));
}

function withTree<Result>(
  ports: TaskPorts,
  work: (tree: Tree) => Promise<Result>,
): Promise<Result> {
  return withSnapshot(ports.workspace, (snapshot) => work(treeOf(snapshot, ports.syntax)));
}
