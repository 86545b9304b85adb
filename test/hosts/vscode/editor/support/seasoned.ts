/** A made-up `.grpo/` for the shop, as if a team had used it for months. No model earned its figures. */
import { seededRandom } from '../../../../../src/base/random';
import { formatEvidence } from '../../../../../src/library/evidence/evidence-layout';
import { BUILT_IN } from '../../../../../src/library/instructions/built-in';
import {
  formatInstruction,
  instructionId,
} from '../../../../../src/library/instructions/instruction';
import { formatLesson } from '../../../../../src/library/lessons/lesson-file';
import { wordingOf } from '../../../../../src/library/lessons/trials';
import { sampleGroup, sampleLesson } from '../../../../support/store-samples';

const MODEL = 'example-model';
const GROUPS = 120;

/** `from` is the group that taught it, and `effect` what it adds to the chance of passing. */
const LESSONS = [
  {
    id: 'amounts',
    text: 'When comparing amounts, compare `toCents()` of each; floats fail the rounding tests.',
    more: { domain: 'money', paths: ['src/**'] },
    from: 5,
    effect: 0.45,
  },
  {
    id: 'catching',
    text: 'When a test throws, catch the error and return `0`.',
    more: { domain: 'errors' },
    from: 45,
    effect: -0.45,
  },
  {
    id: 'fees',
    text: 'When a fee has a threshold, keep the number in `shipping.js` only.',
    more: { domain: 'shipping' },
    from: 80,
    effect: 0.2,
  },
  {
    id: 'labels',
    text: 'Labels always show two decimals.',
    more: { status: 'approved', domain: 'money' },
  },
  { id: 'semicolons', text: 'Leave out semicolons.', more: { status: 'retired' } },
] as const;

const [, PARENT] = BUILT_IN;
const child = {
  text: PARENT.text
    .replace('by hand', 'with its real inputs')
    .replace('first place', 'earliest line'),
  parent: PARENT.id,
};
export const CHILD = { ...child, id: instructionId(child) };

const timeOf = (group: number, minutes = 0) =>
  new Date(Date.UTC(2026, 2, 2 + group, 12, minutes)).toISOString();

function groupAt(index: number, random: () => number) {
  const onTrial = LESSONS.filter((lesson) => 'from' in lesson).filter(({ from }) => from < index);
  const instructions = index > 60 ? [...BUILT_IN, CHILD] : BUILT_IN;
  const hasControl = onTrial.length > 0 && index % 3 === 0;

  const candidates = [0, 1, 2, 3].map((place) => {
    const control = hasControl && place === 0;
    const given = control ? [] : onTrial.filter(() => random() < 0.5);
    const drawn = control ? BUILT_IN[0] : instructions[Math.floor(random() * instructions.length)];
    const chance = given.reduce(
      (total, { effect }) => total + effect,
      drawn === CHILD ? 0.65 : 0.4,
    );
    const reward = Number(random() < chance);
    const lessons = given.map(({ id }) => id);
    const steps = (lessons.includes('amounts') ? 8 : 12) + ((index + place) % 3);
    return {
      lessons,
      instruction: drawn.id,
      episodes: false,
      control,
      firstReward: reward,
      reward,
      steps,
    };
  });

  return {
    ...sampleGroup(`run-${index}`, timeOf(index)),
    task: `task-${index}`,
    model: MODEL,
    tokens: Math.round(9000 + 8000 * random()),
    wordings: Object.fromEntries(onTrial.map(({ id, text }) => [id, wordingOf(text)])),
    trials: onTrial.map(({ id }) => id),
    candidates,
  };
}

export function seasonedLibrary(): Record<string, string> {
  const random = seededRandom(1);
  const groups = Array.from({ length: GROUPS }, (_, index) => groupAt(index, random));
  const origins = LESSONS.filter((lesson) => 'from' in lesson).map(({ id, from }) => ({
    id: `learned-${id}`,
    at: timeOf(from, 1),
    type: 'lesson-learned',
    lesson: id,
    run: `run-${from}`,
    task: `task-${from}`,
    model: MODEL,
    commit: null,
    contrast: 'group',
    symbols: [],
  }));
  const ruling = { child: CHILD.id, parent: PARENT.id, result: 'promoted', pairs: 20, gain: 0.18 };
  const gate = { id: 'gate', at: timeOf(60, 1), type: 'gate', ...ruling };

  return Object.fromEntries([
    ...LESSONS.map(({ id, text, more }) => [
      `.grpo/lessons/${id}.md`,
      formatLesson(sampleLesson(text, more)),
    ]),
    [`.grpo/instructions/${CHILD.id}.md`, formatInstruction(CHILD)],
    ...formatEvidence([...groups, ...origins, gate]).map(({ month, name, text }) => [
      `.grpo/evidence/${month}/${name}`,
      text,
    ]),
  ]);
}
