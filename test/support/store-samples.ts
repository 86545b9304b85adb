import type { PastAttempt, Situation } from '../../src/library/episodes/episode';
import type { GroupEvent } from '../../src/library/evidence/evidence';
import type { LessonContent } from '../../src/library/lessons/lesson';

export function sampleLesson(text: string, more: Partial<LessonContent> = {}): LessonContent {
  return { text, status: 'trial', paths: [], supersedes: [], ...more };
}

export function sampleGroup(id: string, at = '2026-03-01T12:00:00.000Z'): GroupEvent {
  const candidate = { lessons: [], instruction: null, episodes: false, control: false };
  return {
    id,
    at,
    type: 'group',
    task: 'task',
    model: 'model',
    tokens: 1000,
    wordings: {},
    trials: [],
    candidates: [0, 1].map((reward) => ({ ...candidate, firstReward: reward, reward })),
  };
}

/** An attempt that solved its task, unless `more` says otherwise. */
export function sampleStep(
  situation: Partial<Situation>,
  more: Partial<PastAttempt> = {},
): PastAttempt {
  const whole = { task: 'Fix it', targets: [], files: ['src/a.js'], failure: '', ...situation };
  const [file] = whole.files;
  const diff = `--- a/${file}\n+++ b/${file}\n@@ -1 +1 @@\n-old\n+// ${whole.task}\n`;
  return { situation: whole, diff, reward: 1, outcome: '', shown: [], ...more };
}

/** A run of as many candidates as there are lists of attempts. */
export function sampleRun(run: string, ...candidates: PastAttempt[][]) {
  return {
    run,
    task: `task-of-${run}`,
    commit: null,
    model: 'model',
    candidates: candidates.map((attempts) => ({ attempts })),
  };
}
