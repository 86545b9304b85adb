import assert from 'node:assert/strict';
import { Fault } from '../../src/base/fault';
import { reportPage } from '../../src/training/report/report';
import { evaluationOfLesson, simulatePractice } from '../support/practice-simulation';
import { host } from '../support/simulation';

const LESSON = 'When `unsolved` turns up, rely on the <b>knack</b> of old.';

const withLessonWorth = (worth) => ({
  seed: 3,
  lesson: () => LESSON,
  chance: (_, prompt) => 0.5 + (prompt.includes('knack') ? worth : 0),
});

describe('practice, simulated', () => {
  it('seldom sees a difference when the model ignores lessons', async () => {
    const conclusions = [];
    for (let seed = 0; seed < 40; seed++) {
      conclusions.push(await evaluationOfLesson(seed, { tasks: 10, worth: 0, candidates: 2 }));
    }
    const alarms = conclusions.filter((one) => one !== 'no-measurable-difference');
    assert.ok(alarms.length <= 4, `${alarms.length} of 40`);
  });

  it('tells better from worse', async () => {
    assert.equal(await evaluationOfLesson(1, { tasks: 20, worth: 0.5 }), 'better');
    assert.equal(await evaluationOfLesson(1, { tasks: 20, worth: -0.5 }), 'worse');
  });

  it('rolls back a batch that does harm, and does not learn its lesson again', async () => {
    const { train, store } = simulatePractice(withLessonWorth(-0.5), { train: 6, validation: 8 });
    const { steps } = await train({ epochs: 2, evolve: false });
    assert.deepEqual(
      steps.map(({ rolledBack, learned }) => [rolledBack, learned.length]),
      [
        [true, 1],
        [false, 0],
      ],
    );
    assert.deepEqual((await store.library()).lessons, []);
  });

  it('keeps a batch that helps, and reports its lesson as text', async () => {
    const { train, store, engine } = simulatePractice(withLessonWorth(0.5), {
      train: 6,
      validation: 8,
    });
    const { steps } = await train({ epochs: 1, evolve: false });
    assert.ok(steps[0].validationGain > 0);
    assert.deepEqual(
      (await store.library()).lessons.map(({ text }) => text),
      [LESSON],
    );
    assert.match(reportPage(await engine.practice()), /the &#60;b&#62;knack/);
  });

  it('leaves out a task that the endpoint refuses, and stops when it refuses all', async () => {
    const refusing = (tasks) => ({
      seed: 1,
      chance(base, prompt) {
        if (tasks.test(prompt)) throw new Fault('endpoint', 'Refused.', 'Try later.');
        return base;
      },
    });
    const one = simulatePractice(refusing(/job[15]/), { train: 4, sealed: 4 });
    assert.equal((await one.train({ epochs: 1, evolve: false })).steps[0].tasks, 3);
    assert.ok(
      (await one.evaluate({})).caveats.includes('1 task could not be played, and went unmeasured.'),
    );

    const all = simulatePractice(refusing(/job/), { train: 4 });
    await assert.rejects(all.train({}), /Refused/);
    assert.equal((await all.engine.practice()).training, null);
  });

  it('resumes past refused tasks that were not in a row', async () => {
    for (const [command, split] of [
      ['train', 'train'],
      ['evaluate', 'sealed'],
    ]) {
      const met = [];
      let isSpent = true;
      const world = {
        seed: 1,
        chance(base, prompt) {
          const [job] = /job\d+/.exec(prompt);
          if (!met.includes(job)) met.push(job);
          const place = met.indexOf(job);
          if ([0, 2, 4].includes(place)) throw new Fault('endpoint', 'Refused.', 'Try later.');
          if (place === 6 && isSpent) throw new Fault('budget', 'Spent.', 'Raise it.');
          return base;
        },
      };
      const run = () => practice[command]({ epochs: 1, evolve: false });
      const practice = simulatePractice(world, { [split]: 8 });
      assert.equal((await run()).status, 'unfinished');
      isSpent = false;
      assert.equal((await run()).status, 'finished');
    }
  });

  it('evolves an instruction at the end of an epoch, and gates it on no sealed task', async () => {
    const asked = new Set();
    const world = {
      seed: 1,
      children: () => ['Work with the knack, and check each step twice before going on.'],
      chance(_, prompt) {
        asked.add(Number(/job(\d+)/.exec(prompt)[1]));
        return prompt.includes('knack') ? 0.95 : 0.2;
      },
    };
    const { evaluate, engine } = simulatePractice(world, { train: 8, validation: 8, sealed: 10 });
    const events = [];
    await engine.train({ seed: 1, epochs: 1 }, { ...host, emit: (event) => events.push(event) });
    const { progress } = events.find((event) => /evolving/.test(event.progress?.what));
    assert.equal(progress.secondsLeft, undefined);

    const child = (await engine.library()).instructions.find(({ parent, gate }) => parent && gate);
    assert.deepEqual([child.gate.result, child.gate.pairs], ['promoted', 10]);
    assert.equal(Math.max(...asked), 15);

    const { arms } = await evaluate({ arms: ['nothing', 'lessons', 'all'] });
    assert.equal(arms[1].difference.value, 0);
    assert.ok(arms[2].difference.interval[0] > 0);
  });
});
