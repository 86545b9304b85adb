/** Simulated repositories with planted effects. The benchmark runs many seeds of each, CI a few. */
import { seededRandom, shuffled } from '../../src/base/random';
import { mean, sum } from '../../src/base/statistics';
import { ORIGINAL } from '../../src/library/instructions/built-in';
import { standingOf } from '../../src/library/lessons/report';
import { thriftDifferencesIn } from '../../src/library/lessons/savings';
import { differencesIn } from '../../src/library/lessons/trials';
import { scattered, simulate } from './simulation';

const TOPICS = 'money dates paths locks cache mail audio fonts tiles queues tokens units'.split(
  ' ',
);

const adviceOn = (topic) => `When handling ${topic}, remember ${topic}Rule.`;

/** A task's own difficulty, around its topics' rate. */
const around = (rate, random) => rate + (random() - 0.5) * 0.4;

/**
 * Twelve lessons worth +11, 0 and -11 points. Each task is about three of them, and the helpful
 * ones belong to hard topics, so that a lesson's raw win rate points the wrong way.
 */
export async function twelveLessons(seed, tasks = 100) {
  const planted = TOPICS.map((topic, index) => {
    const worth = [0.11, 0, -0.11][index % 3];
    return { topic, worth, rate: 0.5 - Math.sign(worth) * 0.15, text: adviceOn(topic) };
  });
  const world = simulate({
    seed,
    chance: (base, prompt) =>
      base + sum(planted.map(({ text, worth }) => (prompt.includes(text) ? worth : 0))),
  });
  for (const { text } of planted) await world.engine.addLesson({ text, status: 'trial' });

  const everHelped = new Set();
  let lessons;
  for (let task = 0; task < tasks; task++) {
    const about = shuffled(planted, world.random).slice(0, 3);
    const rate = mean(about.map((lesson) => lesson.rate));
    await world.solve(about.map(({ topic }) => topic).join(' and '), around(rate, world.random));
    ({ lessons } = await world.engine.library());
    for (const { text, standing } of lessons) if (standing === 'helps') everHelped.add(text);
  }

  const worthy = (sign) => planted.filter(({ worth }) => Math.sign(worth) === sign);
  const utility = ({ text }) => lessons.find((lesson) => lesson.text === text).utility;
  return {
    outranks: mean(
      worthy(1).flatMap((good) => worthy(-1).map((bad) => Number(utility(good) > utility(bad)))),
    ),
    uselessHelped: mean(worthy(0).map(({ text }) => Number(everHelped.has(text)))),
  };
}

const USUAL_STEPS = 16;

/** A share of the steps is saved for the candidates whose prompt has the text. */
const stepsWith = (texts, saves) =>
  saves === undefined
    ? undefined
    : (prompt) => USUAL_STEPS * (texts.some((text) => prompt.includes(text)) ? 1 - saves : 1);

/**
 * How many groups it takes for a lesson to reach a standing; Infinity if `most` do not. It adds
 * `worth` to the chance of passing, and `saves` a share of the steps.
 */
export async function groupsToDecide(seed, { worth, saves = undefined, rate = 0.5, most }) {
  const text = adviceOn('money');
  const world = simulate({
    seed,
    chance: (base, prompt) => base + (prompt.includes(text) ? worth : 0),
    steps: stepsWith([text], saves),
  });
  await world.engine.addLesson({ text, status: 'trial' });

  for (let groups = 1; groups <= most; groups++) {
    await world.solve('money', around(rate - worth / 2, world.random));
    const [{ standing }] = (await world.engine.library()).lessons;
    if (standing !== 'unproven') return { groups, standing, world };
  }
  return { groups: Infinity, standing: 'unproven', world };
}

/** Every standing that a lesson with no effect has, in so many groups of four. */
export function standingsOfUselessLesson(seed, { rate, groups }) {
  const random = seededRandom(seed);
  const [onReward, onThrift, seen] = [[], [], new Set()];
  const had = [true, true, false, false];

  for (let group = 0; group < groups; group++) {
    const rewards = had.map(() => Number(random() < rate));
    const efforts = rewards.map((reward) => {
      const steps = scattered(USUAL_STEPS, random);
      return reward ? { steps, tokens: steps * (steps + 15) } : undefined;
    });
    const experiments = [{ rewards, efforts, arms: [{ subject: 'useless', had }] }];
    onReward.push(...differencesIn(experiments).get('useless'));
    onThrift.push(...(thriftDifferencesIn(experiments).get('useless') ?? []));
    seen.add(standingOf(onReward, onThrift));
  }
  return seen;
}

const CHILD = 'Before editing, list every caller and check what each one passes in.';

/** One more instruction joins the four built-in ones, and is worth 20 points. */
export async function betterInstruction(seed, tasks = 100) {
  const world = simulate({
    seed,
    chance: (base, prompt) => base + (prompt.includes(CHILD) ? 0.2 : 0),
  });
  const { id } = await world.engine.changeInstruction(ORIGINAL.id, { kind: 'edit', text: CHILD });

  const lately = [];
  for (let task = 0; task < tasks; task++) {
    const run = await world.solve('a task', around(0.4, world.random));
    if (task >= tasks - 25) lately.push(...run.candidates.map(({ instruction }) => instruction));
  }
  const shareOf = (variant) => mean(lately.map((instruction) => Number(instruction === variant)));
  return { share: shareOf(id), leads: lately.every((other) => shareOf(other) <= shareOf(id)) };
}

/**
 * The best of six children, each worth `worth`, goes to the gate after `history` tasks. If that is
 * inconclusive, daily work goes on until its pairs decide.
 */
export async function childAtTheGate(seed, { worth, saves = undefined, rate = 0.4, history }) {
  const children = ['callers', 'types', 'errors', 'limits', 'names', 'imports'].map(
    (thing) => `Check ${thing}: ${thing}First, ${thing}Next, ${thing}Again, ${thing}Last.`,
  );
  const world = simulate({
    seed,
    config: { instructions: { evolveEvery: 1000 } },
    chance: (base, prompt) => base + (children.some((text) => prompt.includes(text)) ? worth : 0),
    steps: stepsWith(children, saves),
    children: () => children,
  });
  const work = () => world.solve('a task', around(rate, world.random));
  for (let task = 0; task < history; task++) await work();

  const { child } = await world.evolve(ORIGINAL.id);
  let result = child.result;
  while (result === 'inconclusive') {
    await work();
    const { instructions } = await world.engine.library();
    result = instructions.find(({ id }) => id === child.id).gate.result;
  }
  return { atOnce: child.result, inTheEnd: result };
}
