import { Fault } from '../../base/fault';
import { describeProblem, type FileProblem } from '../../base/file-problem';
import { count } from '../../base/text/text';
import type { Budget } from '../../models/meter';
import { withCall } from '../../solve/call';
import type { SolveHost } from '../../solve/host';
import { withSnapshot } from '../../workspace/workspace';
import { catalogueOf, type Catalogue } from './catalogue';
import { ownRecipes } from './ideas/own';
import { mineTasks, MOST_TASKS, type Goal } from './mine';
import type { Ending, SourceYield } from './mining';
import type { TaskCall, TaskPorts } from './ports';
import { splitByTime } from './replay/splits';
import { withoutAnswer, type PracticeTask } from './task';
import { treeFor } from './tested-tree';
import { treeOf, type Tree } from './tree';
import type { Rejection } from './trial';

export interface MineRequest extends Goal {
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

/** Those that fit today's tree, replay tasks first and by date, the others by id. It runs no test. */
export function listTasks(ports: TaskPorts): Promise<PracticeTask[]> {
  return withTree(ports, async (tree) => listed(ports, await catalogueOf(ports, tree, NEVER)));
}

/** Adds validated practice tasks to those already kept. A model only writes replay tasks' requests. */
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
  const catalogue = await catalogueOf(ports, tree, signal);
  const { entries, replays, warnings } = catalogue;
  if (entries.length + replays.length > 0 && !(await ports.tasks.isUnfinished())) {
    for (const problem of warnings) {
      host.emit({ type: 'notice', text: describeProblem(problem) });
    }
    return listed(ports, catalogue);
  }

  // Without the mark, training that was stopped while it mined would go on with a handful of tasks.
  await ports.tasks.setUnfinished(true);
  await mineTasks(call, {});
  signal.throwIfAborted();
  await ports.tasks.setUnfinished(false);
  const mined = await listed(ports, await catalogueOf(ports, tree, signal));
  host.emit({ type: 'progress', progress: { what: `Mined ${count(mined.length, 'task')}.` } });
  return mined;
}

export interface DroppedCommit {
  readonly commit: string;
  readonly date: string;
  readonly subject: string;
  readonly rejection: Rejection;
  readonly detail?: string;
}

/** The commits that were tried and made no replay task, newest first. */
export async function listDropped(ports: TaskPorts): Promise<DroppedCommit[]> {
  return (await ports.tasks.records())
    .filter((record) => 'rejection' in record)
    .flatMap(({ about, rejection, detail }) => (about ? { ...about, rejection, detail } : []))
    .sort((a, b) => b.date.localeCompare(a.date));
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
async function listed(ports: TaskPorts, { entries, replays }: Catalogue): Promise<PracticeTask[]> {
  const { evidence } = await ports.store.library();
  const recipes = entries
    .filter(({ recipe, trial }) => !trial || 'failures' in trial || recipe.targets.length > 0)
    .map(({ recipe }) => recipe);
  const past = splitByTime(
    replays.map(({ replay }) => replay),
    evidence,
  );
  return [...past, ...recipes].map(withoutAnswer);
}

function withTree<Result>(
  ports: TaskPorts,
  work: (tree: Tree) => Promise<Result>,
): Promise<Result> {
  return withSnapshot(ports.workspace, (snapshot) => work(treeOf(snapshot, ports.syntax)));
}
