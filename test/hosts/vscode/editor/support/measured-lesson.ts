import { wordingOf } from '../../../../../src/library/lessons/trials';
import { sampleGroup } from '../../../../support/store-samples';
import { LESSON } from './shop';

export const CENTS = '.grpo/lessons/cents.md';

/** A lesson about the cart, with made-up evidence in which it won each of twelve trials. */
export function measuredLesson({ model = 'scripted' } = {}) {
  const groups = Array.from({ length: 12 }, (_, index) => {
    const group = sampleGroup(`group-${index}`);
    const [loser, winner] = group.candidates;
    return {
      ...group,
      task: `task-${index}`,
      wordings: { cents: wordingOf(LESSON) },
      trials: ['cents'],
      candidates: [loser, { ...winner, lessons: ['cents'] }],
    };
  });
  const learned = {
    id: 'learned',
    at: '2026-02-27T12:00:00.000Z',
    type: 'lesson-learned',
    lesson: 'cents',
    run: 'first',
    task: 'first',
    model,
    commit: null,
    contrast: 'group',
    symbols: ['toCents'],
  };
  const events = [learned, ...groups];
  return {
    [CENTS]: `---\nstatus: trial\npaths: [src/cart.js]\n---\n${LESSON}\n`,
    '.grpo/evidence/2026-03/measured.json': JSON.stringify({ version: 1, events }),
  };
}
