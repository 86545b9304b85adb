import { Fault } from '../base/fault';

/** What every candidate of one arm of an evaluation is given. */
export interface Arm {
  readonly name: string;
  readonly label: string;
  readonly lessons?: 'learned' | 'irrelevant';
  readonly episodes?: 'similar' | 'random' | 'recent';
  /** How many episodes, in place of the configured number. */
  readonly k?: number;
  /** The leading instruction, in place of the original. */
  readonly evolved?: boolean;
}

/** Each adds one method to the one before. */
const LEARNED: readonly Arm[] = [
  { name: 'lessons', label: 'Lessons', lessons: 'learned' },
  { name: 'episodes', label: 'Lessons and episodes', lessons: 'learned', episodes: 'similar' },
  {
    name: 'all',
    label: 'Everything learned',
    lessons: 'learned',
    episodes: 'similar',
    evolved: true,
  },
];

const ARMS: readonly Arm[] = [
  { name: 'nothing', label: 'Nothing learned' },
  ...LEARNED,
  { name: 'irrelevant', label: 'Irrelevant lessons', lessons: 'irrelevant' },
  { name: 'random', label: 'Lessons and random episodes', lessons: 'learned', episodes: 'random' },
  { name: 'recent', label: 'Lessons and recent episodes', lessons: 'learned', episodes: 'recent' },
];

export const DEFAULT_ARMS = ['nothing', 'lessons', 'episodes', 'all', 'irrelevant'];
export const RETRIEVAL_CONTROLS = ['random', 'recent', 'k=1', 'k=4'];

export function armsNamed(names: readonly string[]): Arm[] {
  const arms = [...new Set(names)].map(armNamed);
  if (arms.length >= 2) return arms;
  throw new Fault('usage', 'An evaluation compares at least two arms.', 'Try nothing,lessons.');
}

function armNamed(name: string): Arm {
  const k = Number(/^k=([1-9]|10)$/.exec(name)?.[1]);
  const label = `Lessons and up to ${k} of the episodes`;
  const arm: Arm | undefined = k
    ? { name, label, lessons: 'learned', episodes: 'similar', k }
    : ARMS.find((one) => one.name === name);
  if (arm) return arm;

  const known = ARMS.map((one) => one.name).join(', ');
  throw new Fault('usage', `There is no arm "${name}".`, `Choose from ${known}, and k=1 to k=10.`);
}

/** The one comparison that the answer is about, fixed before any result is seen. */
export function headlineArm([, ...others]: readonly Arm[]): Arm | undefined {
  return LEARNED.findLast((arm) => others.includes(arm)) ?? others[0];
}
