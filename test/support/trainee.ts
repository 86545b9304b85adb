import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { splitOf } from '../../src/training/tasks/splits';
import { developer } from './cli';
import { attemptAt, bayIn, depot } from './depot';

export const RULE = 'When returning a load, pass it through `labelled` first.';

export const adding = (text: string) => JSON.stringify({ operations: [{ op: 'add', text }] });

export const isConsolidation = ({ text }) => text.includes('# New lessons');

/** A scripted model that follows the convention only when a lesson states it. */
export const PUPIL = {
  candidates: ({ text }) => attemptAt(bayIn(text), { right: text.includes('pass it through') }),
  reflector: (request) => (isConsolidation(request) ? '{ "operations": [] }' : adding(RULE)),
};

const bays = (split) =>
  Array.from({ length: 40 }, (_, index) => index + 1)
    .filter((bay) => splitOf(`loadOfBay${bay}`) === split)
    .slice(0, 4);

const BAYS = [...bays('train'), ...bays('sealed')];

let mined: Promise<string>;

async function mine() {
  const first = await developer(depot(BAYS));
  await first.json('tasks', 'mine', '--source', 'blank');
  return first.root;
}

/** A developer in a fresh copy of the depot, whose tasks were mined once for all tests. */
export async function trainee(cast = PUPIL, config = {}) {
  const root = await (mined ??= mine());
  const user = await developer(depot(BAYS), cast);
  cpSync(join(root, '.grpo/local'), join(user.root, '.grpo/local'), { recursive: true });
  user.configure({ candidates: 2, practice: { validationTasks: 0 }, ...config });
  user.commit();
  return { ...user, bays };
}
