/**
 * Plants effects in simulated repositories, and counts how often the engine finds them.
 *
 *   simulation [SEEDS] [PART]
 */
import { mean, spread } from '../../src/base/statistics';
import { evaluationOfLesson } from '../support/practice-simulation';
import {
  betterInstruction,
  childAtTheGate,
  groupsToDecide,
  standingsOfUselessLesson,
  twelveLessons,
} from '../support/scenarios';
import { median } from './support/timing';

const seeds = Number(process.argv[2] ?? 200);
const only = process.argv[3];

async function overSeeds(scenario) {
  const results = [];
  for (let seed = 0; seed < seeds; seed++) results.push(await scenario(seed));
  return results;
}

function report(what, values) {
  const numbers = values.map(Number);
  const margin = (1.96 * spread(numbers)) / Math.sqrt(numbers.length);
  console.log(`${what}: ${(100 * mean(numbers)).toFixed(1)}% ± ${(100 * margin).toFixed(1)}`);
}

const parts = {
  async lessons() {
    const libraries = await overSeeds((seed) => twelveLessons(seed));
    report(
      'A helpful lesson outranks a harmful one after 100 tasks',
      libraries.map((one) => one.outranks),
    );
    report(
      'A useless lesson ever reaches "helps" in those',
      libraries.map((one) => one.uselessHelped),
    );
  },

  async standings() {
    const harmful = await overSeeds((seed) => groupsToDecide(seed, { worth: -0.3, most: 100 }));
    const groups = harmful.map((one) => (one.standing === 'hurts' ? one.groups : Infinity));
    console.log(`A lesson worth -30 points is withheld after a median of ${median(groups)} groups`);
    report(
      '  and within 25 groups',
      groups.map((needed) => needed <= 25),
    );

    const useless = await overSeeds((seed) => groupsToDecide(seed, { worth: 0, most: 100 }));
    report(
      'A useless lesson reaches "helps" in 100 trials of its own',
      useless.map((one) => one.standing === 'helps'),
    );
  },

  async effort() {
    for (const saves of [0.25, -0.33]) {
      const lessons = await overSeeds((seed) =>
        groupsToDecide(seed, { worth: 0, saves, rate: 0.8, most: 100 }),
      );
      const wanted = saves > 0 ? 'helps' : 'hurts';
      const groups = lessons.map((one) => (one.standing === wanted ? one.groups : Infinity));
      console.log(
        `A lesson that saves ${100 * saves}% of steps ${wanted} after a median of ${median(groups)} groups`,
      );
    }
  },

  /** The standing's test alone, which is quick enough for many seeds. It is looked at after every group. */
  async alarms() {
    for (const rate of [0.5, 0.8, 1]) {
      const standings = await overSeeds((seed) =>
        standingsOfUselessLesson(seed, { rate, groups: 100 }),
      );
      for (const standing of ['helps', 'hurts']) {
        report(
          `Where ${100 * rate}% pass, a useless lesson ever reaches "${standing}" in 100 trials`,
          standings.map((seen) => seen.has(standing)),
        );
      }
    }
  },

  async instructions() {
    const populations = await overSeeds((seed) => betterInstruction(seed));
    report(
      'An instruction worth +20 points is the most used in tasks 76 to 100',
      populations.map((one) => one.leads),
    );
    report(
      '  its share of those candidates, from 20% at the start',
      populations.map((one) => one.share),
    );
  },

  async evaluation() {
    for (const tasks of [10, 20, 40]) {
      for (const worth of [0, 0.2]) {
        const conclusions = await overSeeds((seed) => evaluationOfLesson(seed, { tasks, worth }));
        const said = worth === 0 ? 'no-measurable-difference' : 'better';
        report(
          `On ${tasks} sealed tasks, a lesson worth ${100 * worth} points is called ${said}`,
          conclusions.map((conclusion) => conclusion === said),
        );
      }
    }
  },

  async 'gate-effort'() {
    for (const saves of [0, 0.25]) {
      const rulings = await overSeeds((seed) =>
        childAtTheGate(seed, { worth: 0, saves, rate: 0.8, history: 35 }),
      );
      report(
        `Where 80% pass, a child that saves ${100 * saves}% of steps is promoted in the end`,
        rulings.map((one) => one.inTheEnd === 'promoted'),
      );
    }
  },

  async gate() {
    for (const history of [35, 5]) {
      for (const worth of [0, 0.2]) {
        const rulings = await overSeeds((seed) => childAtTheGate(seed, { worth, history }));
        const child = `A child worth ${100 * worth} points, after ${history} tasks,`;
        report(
          `${child} is promoted at once`,
          rulings.map((one) => one.atOnce === 'promoted'),
        );
        report(
          '  or later, in daily work',
          rulings.map((one) => one.inTheEnd === 'promoted'),
        );
      }
    }
  },
};

console.log(`Simulation, ${seeds} seeds; ± is the 95% interval.`);
for (const [name, part] of Object.entries(parts)) if (!only || only === name) await part();
