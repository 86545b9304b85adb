import assert from 'node:assert/strict';
import { reportLessons } from '../../src/library/lessons/report';
import { trendOf } from '../../src/library/trend';
import { sampleGroup, sampleLesson } from '../support/store-samples';

const at = (minute: number) => new Date(Date.UTC(2026, 0, 1, 0, minute)).toISOString();

/** Its first candidate fails, and its second passes. */
const group = (minute: number, more = {}) => ({ ...sampleGroup(`${minute}`, at(minute)), ...more });

const lesson = (id: string, more = {}) => ({ ...sampleLesson(id, more), id, file: '' });
const event = (type: string, id: string, minute: number) => ({
  type,
  lesson: id,
  at: at(minute),
  symbols: [],
});

function trend(evidence, lessons = []) {
  return trendOf(evidence, reportLessons({ lessons, evidence }));
}

describe('the trend', () => {
  it('is empty before any task', () => {
    assert.deepEqual(trend([], [lesson('a')]).points, []);
  });

  it('keeps controls apart, and counts only first attempts that passed in full', () => {
    const [, passing] = group(0).candidates;
    const candidates = [
      { ...passing, control: true },
      { ...passing, firstReward: 0.5 },
    ];
    const { points, tokens, practiceGroups } = trend([
      group(1),
      group(2, { candidates, tokens: 3000, batch: 'b' }),
      { type: 'evolution', at: at(3), tokens: 500 },
    ]);

    assert.deepEqual(points[1].withLearned, { attempts: 3, passed: 1 });
    assert.deepEqual(points[1].withoutLearned, { attempts: 1, passed: 1 });
    assert.deepEqual([points[1].tokensPerGroup, tokens, practiceGroups], [2000, 4500, 1]);
  });

  it('thins out a long history, and looks back over a window', () => {
    const groups = Array.from({ length: 1000 }, (_, minute) => group(minute, { tokens: minute }));
    const { points, window } = trend(groups);

    assert.equal(points.length, 24);
    const { groups: seen, withLearned, tokensPerGroup } = points.at(-1);
    assert.deepEqual([seen, withLearned.attempts, tokensPerGroup], [1000, 2 * window, 980]);
  });

  it('follows the library as lessons are learned, reworded and retired', () => {
    const lessons = [
      lesson('written', { status: 'approved' }),
      lesson('first'),
      lesson('second'),
      lesson('reworded', { supersedes: ['first'] }),
      lesson('proposal', { supersedes: ['written'] }),
    ];
    const evidence = [
      group(10),
      event('lesson-learned', 'first', 11),
      group(20),
      event('lesson-learned', 'second', 21),
      group(30),
      event('lesson-learned', 'reworded', 31),
      event('lesson-learned', 'proposal', 32),
      group(40),
      event('lesson-retired', 'second', 41),
    ];
    const sizes = trend(evidence, lessons).points.map(({ librarySize }) => librarySize);
    assert.deepEqual(sizes, [2, 3, 3, 2]);
  });
});
